//! Who the sender is to one policy: their entry in `people`, their grants, and the selectors that match them.

use super::Unknowns;
use crate::{
    Document, Id, LookUp, Tier,
    diff::logic::{Bit, Choice},
    document::{Grant, Map, Selector, Selectors},
    who::Mark,
};

/// How a selector fares.
#[derive(Clone, Copy)]
pub struct Match {
    pub yes: Bit,
    /// It hangs on a look-up, or on roles, that failed.
    pub might: Bit,
}

/// The sender, as one policy sees them.
pub struct Senders<'a> {
    pub event: &'a Unknowns<'a>,
    /// By their tier in `people`.
    listed_as: [Bit; 4],
    /// Each grant for this bot, with when it is the sender's, unexpired, and about the conversation's place.
    pub grants: Vec<(Bit, &'a Grant)>,
    roles_failed: Bit,
    listed: Match,
    groups: Map<&'a str, Match>,
}

impl<'a> Senders<'a> {
    pub fn new(event: &'a Unknowns<'a>, document: &'a Document) -> Self {
        let circuit = event.circuit;
        let listed_as = [Tier::Blocked, Tier::Stranger, Tier::Member, Tier::Owner].map(|tier| {
            let people = document.people.iter().filter(|(_, person)| person.tier == tier);
            circuit.any(people.map(|(id, _)| event.bears(&Mark::Sender(*id))))
        });
        let roles_failed = circuit.all([event.roles_unknown, event.in_chat, !event.chat_is(Id::DiscordGroupDms)]);
        circuit.charge(document.grants.len() + document.overrides.len());
        let (mut grants, mut of_roles) = (Vec::new(), Vec::new());
        for grant in document.grants.iter().filter(|grant| grant.bot.as_ref().is_none_or(|bot| bot == event.bot)) {
            let unexpired = grant.expires.map_or(Bit::TRUE, |expires| !event.time.reaches(expires));
            let applies = circuit.all([unexpired, grant.place.map_or(Bit::TRUE, |place| event.lies_in(place))]);
            of_roles.extend(grant.to.is_role().then_some(applies));
            grants.push((circuit.all([applies, holds(event, grant.to)]), &grant.value));
        }
        let [_, _, member, _] = listed_as;
        let listed = Match {
            yes: circuit.any([member, circuit.any(grants.iter().map(|(bit, _)| *bit))]),
            might: circuit.all([roles_failed, circuit.any(of_roles)]),
        };
        let mut senders = Self { event, listed_as, grants, roles_failed, listed, groups: Map::default() };
        senders.groups = document.groups.iter().map(|(name, group)| (name.as_str(), senders.matches(group))).collect();
        senders
    }

    /// Whether `people` gives them `tier`.
    pub fn is_listed_as(&self, tier: Tier) -> Bit {
        self.listed_as.get(tier as usize).copied().unwrap_or(Bit::FALSE)
    }

    pub fn matches(&self, selectors: &Selectors) -> Match {
        let circuit = self.event.circuit;
        let (yes, might): (Vec<_>, Vec<_>) =
            selectors.list().iter().map(|selector| self.matches_one(selector)).map(|it| (it.yes, it.might)).unzip();
        Match { yes: circuit.any(yes), might: circuit.any(might) }
    }

    /// Whether they match the list that holds here.
    pub fn match_chosen(&self, lists: &Choice<Option<&'a Selectors>>) -> Bit {
        // Sorted by selector, a group that a thousand places admit is one term, and so is a change to it.
        let mut places = Map::<&Selector, Vec<Bit>>::default();
        for (list, here) in lists.cases() {
            list.into_iter()
                .flat_map(Selectors::list)
                .for_each(|selector| places.entry(selector).or_default().push(here));
        }
        let circuit = self.event.circuit;
        circuit.any(
            places.into_iter().map(|(selector, here)| circuit.all([self.matches_one(selector).yes, circuit.any(here)])),
        )
    }

    fn matches_one(&self, selector: &Selector) -> Match {
        let event = self.event;
        let surely = |yes| Match { yes, might: Bit::FALSE };
        match selector {
            Selector::Owners => surely(self.is_listed_as(Tier::Owner)),
            Selector::Everyone => surely(Bit::TRUE),
            Selector::Listed => self.listed,
            Selector::Id(id) if id.is_role() => Match { yes: holds(event, *id), might: self.roles_failed },
            Selector::Id(id) => surely(holds(event, *id)),
            Selector::Group(name) => self.groups.get(name.as_str()).copied().unwrap_or(surely(Bit::FALSE)),
            Selector::Name(slug) => surely(event.bears(&Mark::Name(slug.clone()))),
            Selector::LookUp(look_up) => {
                let yes = event.bears(&Mark::Fact(look_up.clone()));
                if yes == Bit::FALSE {
                    return surely(yes);
                }
                let can_ask = if matches!(look_up, LookUp::List(_)) { Bit::TRUE } else { !event.posts_as_chat };
                let [yes, might] = [yes, event.failed.is(look_up.clone())].map(|bit| event.circuit.all([bit, can_ask]));
                Match { yes, might }
            }
        }
    }
}

/// Whether the sender is the user `id`, or holds the role `id` where roles count.
pub fn holds(event: &Unknowns<'_>, id: Id) -> Bit {
    let bears = event.bears(&Mark::of_id(id));
    if id.is_role() { event.circuit.all([bears, event.in_chat]) } else { bears }
}
