//! Grants and overrides, keyed so that a decision only meets those that can concern it.

use rustc_hash::FxHashMap;

use crate::{
    CapabilityPattern, Document, Id,
    capability::family_of,
    document::{Grant, Override, Subject, Whom},
};

/// Who a grant or override is filed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Everyone,
    Id(Id),
    /// Whatever names a role is filed here too, for when the sender's roles are unknown.
    AnyRole,
}

impl Holder {
    /// The keys that something naming `id` is filed under.
    pub fn filings(id: Id) -> impl Iterator<Item = Self> {
        [Some(Self::Id(id)), id.is_role().then_some(Self::AnyRole)].into_iter().flatten()
    }
}

/// Things by a bot's position in `bots`, then place, then holder. An absent bot or place stands for all.
#[derive(Debug, Default)]
pub(super) struct Scoped<T>(FxHashMap<(Option<usize>, Option<Id>), FxHashMap<Holder, T>>);

impl<T: Default> Scoped<T> {
    /// What `holders` have with `bot` in exactly `place`.
    pub fn get(
        &self,
        bot: usize,
        place: Option<Id>,
        holders: impl Iterator<Item = Holder> + Clone,
    ) -> impl Iterator<Item = &T> {
        let scopes = [None, Some(bot)].into_iter().filter_map(move |bot| self.0.get(&(bot, place)));
        scopes.flat_map(move |scope| holders.clone().filter_map(|holder| scope.get(&holder)))
    }

    fn entry(&mut self, document: &Document, bot: Option<&String>, place: Option<Id>, holder: Holder) -> &mut T {
        let bot = bot.and_then(|name| document.bots.get_index_of(name));
        self.0.entry((bot, place)).or_default().entry(holder).or_default()
    }
}

/// Positions in `overrides`, by the capability or family that they name; under `""` if they name neither.
#[derive(Debug, Default)]
pub(super) struct Overrides(FxHashMap<String, Vec<usize>>);

impl Overrides {
    /// Those that may cover the capability called `name`.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = usize> {
        [name, family_of(name), ""].into_iter().filter_map(|key| self.0.get(key)).flatten().copied()
    }
}

/// Keeps, of the grants that are alike in level and mode, the one that lasts longest.
pub(super) fn grants(document: &Document) -> Scoped<Vec<usize>> {
    let mut index = Scoped::<Vec<usize>>::default();
    for (position, grant) in document.grants.iter().enumerate() {
        for holder in Holder::filings(grant.to) {
            let kept = index.entry(document, grant.bot.as_ref(), grant.place, holder);
            let alike = kept.iter_mut().find_map(|kept| {
                let other: &Grant = document.grants.get(*kept)?;
                ((other.level, other.mode) == (grant.level, grant.mode)).then_some((kept, other.expires))
            });
            match alike {
                Some((kept, Some(expires))) if grant.holds_at(expires) => *kept = position,
                Some(_) => {}
                None => kept.push(position),
            }
        }
    }
    index
}

/// Keeps the first of the overrides that are alike.
pub(super) fn overrides(document: &Document) -> Scoped<Overrides> {
    let mut index = Scoped::<Overrides>::default();
    for (position, exception) in document.overrides.iter().enumerate() {
        let holders = match exception.to {
            Whom::Everyone => vec![Holder::Everyone],
            Whom::Id(id) => Holder::filings(id).collect(),
        };
        let key = match &exception.subject {
            Subject::Capability(CapabilityPattern::Exact(key) | CapabilityPattern::Family(key)) => key.as_str(),
            _ => "",
        };
        let is_alike = |other: &Override| (other.effect, &other.subject) == (exception.effect, &exception.subject);
        for holder in holders {
            let filed = index.entry(document, exception.bot.as_ref(), exception.place, holder);
            let kept = filed.0.entry(key.to_owned()).or_default();
            if !kept.iter().filter_map(|kept| document.overrides.get(*kept)).any(|other| is_alike(other)) {
                kept.push(position);
            }
        }
    }
    index
}
