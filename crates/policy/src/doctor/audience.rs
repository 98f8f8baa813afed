//! Whom the policy's lists of selectors can match.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    Document, Tier,
    document::{Bot, Located, Selector, SelectorIndex, Selectors, Settings},
};

/// Ordered so that a list's audience is the widest of its selectors'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Audience {
    #[default]
    Owners,
    /// Some people who are no owners.
    Chosen,
    /// Among them, whoever holds a grant.
    Listed,
    Everyone,
}

/// The audience of each list, worked out once however many places inherit it.
pub(super) struct Audiences(FxHashMap<*const SelectorIndex, Audience>);

impl Audiences {
    pub fn new(document: &Document) -> Self {
        let mut known = Self(FxHashMap::default());
        for (_, list) in all_lists(document) {
            let widest = list.list().iter().map(|selector| known.of_selector(document, selector)).max();
            known.0.insert(Arc::as_ptr(&list.index), widest.unwrap_or_default());
        }
        known
    }

    pub fn of(&self, list: &Selectors) -> Audience {
        // The engine's own lists are not the policy's.
        let engine = if list.index.everyone { Audience::Everyone } else { Audience::Owners };
        self.0.get(&Arc::as_ptr(&list.index)).copied().unwrap_or(engine)
    }

    fn of_selector(&self, document: &Document, selector: &Selector) -> Audience {
        match selector {
            Selector::Owners => Audience::Owners,
            Selector::Id(id) if document.tier_of(*id).is_some_and(|tier| tier != Tier::Member) => Audience::Owners,
            Selector::Id(_) | Selector::LookUp(_) | Selector::Name(_) => Audience::Chosen,
            Selector::Listed => Audience::Listed,
            Selector::Everyone => Audience::Everyone,
            Selector::Group(name) => document.groups.get(name).map_or(Audience::Owners, |group| self.of(group)),
        }
    }
}

/// A list of selectors, with its line.
pub(super) type List<'p> = (u32, &'p Selectors);

/// Every list in the policy, the groups first.
pub(super) fn all_lists(document: &Document) -> impl Iterator<Item = List<'_>> {
    let groups = document.groups.values().map(with_line);
    groups.chain(shared_lists(document)).chain(document.bots.values().flat_map(|bot| own_lists(bot)))
}

/// The `members` that every bot starts from.
pub(super) fn shared_lists(document: &Document) -> impl Iterator<Item = List<'_>> {
    [&document.default, &document.dm].into_iter().filter_map(members)
}

/// A bot's `members` at every level, and the `for` of its routes.
pub(super) fn own_lists(bot: &Bot) -> impl Iterator<Item = List<'_>> {
    let routes = bot.routes.iter().filter_map(|route| Some((route.line, route.senders.as_ref()?)));
    own_members(bot).chain(routes)
}

pub(super) fn own_members(bot: &Bot) -> impl Iterator<Item = List<'_>> {
    let entries = bot
        .chats
        .values()
        .flat_map(|chat| std::iter::once(&chat.settings).chain(chat.channels.values().map(|channel| &channel.value)));
    let hooks = bot.hooks.chat.iter().map(|hook| &hook.set);
    [&bot.default, &bot.dm].into_iter().chain(entries).chain(hooks).filter_map(members)
}

fn members(level: &Settings) -> Option<List<'_>> {
    level.members.as_ref().map(with_line)
}

fn with_line(list: &Located<Selectors>) -> List<'_> {
    (list.line, &list.value)
}
