//! Whether a list of selectors matches the sender.

use super::{Case, index::Holder};
use crate::{
    Id, LookUp, Tier,
    document::{Grant, Located, SelectorIndex, Selectors, slug},
};

/// Ordered so that the best of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    No,
    /// It might have matched, had a look-up or the roles not failed.
    Unknown,
    Yes,
}

impl<'p> Case<'p, '_> {
    pub(super) fn matches(&self, selectors: &Selectors) -> Match {
        let mut best = Match::No;
        for index in self.with_groups(selectors) {
            best = best.max(self.matches_directly(index));
            if best == Match::Yes {
                break;
            }
        }
        best
    }

    /// The look-ups that could still make `selectors` match.
    pub(super) fn open_look_ups(&self, selectors: &'p Selectors) -> impl Iterator<Item = &'p LookUp> {
        let look_ups = self.with_groups(selectors).flat_map(|index| &index.look_ups);
        look_ups.filter(|(look_up, key)| self.looked_up(look_up, key) == Match::Unknown).map(|(look_up, _)| look_up)
    }

    /// The roles that can admit or grant here: none in a DM, and none that are unknown.
    pub(super) fn roles(&self) -> &[Id] {
        self.event.sender.roles.as_deref().filter(|_| !self.event.is_dm()).unwrap_or_default()
    }

    pub(super) fn roles_failed(&self) -> bool {
        self.event.sender.roles.is_none() && matches!(self.place.chat, Some(Id::DiscordGuild(_)))
    }

    /// The sender and their roles.
    pub(super) fn holders(&self) -> impl Iterator<Item = Holder> + Clone {
        std::iter::once(&self.event.sender.id).chain(self.roles()).map(|id| Holder::Id(*id))
    }

    /// The unexpired grants of `holders` whose place the conversation lies in.
    pub(super) fn grants(
        &self,
        holders: impl Iterator<Item = Holder> + Clone,
    ) -> impl Iterator<Item = &'p Located<Grant>> {
        let places = std::iter::once(None).chain(self.place.ids().map(Some));
        let filed = places.flat_map(move |place| self.index.grants.get(self.bot_position, place, holders.clone()));
        filed
            .flatten()
            .filter_map(|position| self.document.grants.get(*position))
            .filter(|grant| grant.holds_at(self.now))
    }

    fn with_groups<'s>(&self, selectors: &'s Selectors) -> impl Iterator<Item = &'s SelectorIndex> + use<'s, 'p>
    where
        'p: 's,
    {
        let document = self.document;
        let groups = selectors.index.groups.iter().filter_map(|name| document.groups.get(name));
        std::iter::once(&*selectors.index).chain(groups.map(|group| &*group.index))
    }

    fn matches_directly(&self, index: &SelectorIndex) -> Match {
        let sender = &self.event.sender;
        let matches = index.everyone
            || index.owners && self.listed_as == Some(Tier::Owner)
            || index.ids.contains(&sender.id)
            || index.has_roles && self.roles().iter().any(|role| index.ids.contains(role))
            || index.listed && (self.listed_as == Some(Tier::Member) || self.grants(self.holders()).next().is_some())
            || !index.names.is_empty() && index.names.contains(&slug(&sender.name));
        if matches {
            return Match::Yes;
        }
        let hangs_on_roles = self.roles_failed()
            && (index.has_roles || index.listed && self.grants(std::iter::once(Holder::AnyRole)).next().is_some());
        let by_roles = if hangs_on_roles { Match::Unknown } else { Match::No };
        index.look_ups.iter().map(|(look_up, key)| self.looked_up(look_up, key)).fold(by_roles, Match::max)
    }

    fn looked_up(&self, look_up: &LookUp, key: &str) -> Match {
        let sender = self.event.sender.id;
        let place = match look_up {
            LookUp::MemberOf(place) | LookUp::CanView(place) => Some(place),
            _ => None,
        };
        match self.event.facts.get(key) {
            _ if place.is_some() && sender.is_chat() => Match::No,
            Some(true) => Match::Yes,
            Some(false) => Match::No,
            // A group may mix platforms, and nobody can be looked up on the other one.
            None if place.is_some_and(|place| place.platform() != sender.platform()) => Match::No,
            None => Match::Unknown,
        }
    }
}
