//! What an edit cannot have touched, and so need not be modelled.

use rustc_hash::FxHashSet;

use crate::{
    Document, Id,
    document::{Bot, EntryKey},
};

/// Tells how far an edit reaches.
pub struct Reach<'a> {
    old: &'a Document,
    new: &'a Document,
    /// Nothing outside `bots` that a decision depends on has changed.
    stays_in_bots: bool,
}

impl<'a> Reach<'a> {
    pub fn of(old: &'a Document, new: &'a Document) -> Self {
        Self { old, new, stays_in_bots: outside_bots(old) == outside_bots(new) }
    }

    pub fn spares_bot(&self, bot: &str) -> bool {
        self.stays_in_bots && self.old.bots.get(bot) == self.new.bots.get(bot)
    }

    /// The chats of `bot` where every event is decided as before.
    pub fn spared_chats(&self, bot: &str) -> FxHashSet<Id> {
        let both = self.old.bots.get(bot).zip(self.new.bots.get(bot));
        let Some((old, new)) = both.filter(|(old, new)| self.stays_in_bots && outside_chats(old) == outside_chats(new))
        else {
            return FxHashSet::default();
        };
        let same = new.chats.iter().filter(|(key, entry)| old.chats.get(*key) == Some(entry));
        same.filter_map(|(key, _)| if let EntryKey::Id(id) = key { Some(*id) } else { None }).collect()
    }
}

// These two name every field, so that a new one cannot be overlooked.

fn outside_bots(document: &Document) -> impl PartialEq {
    let Document {
        people,
        groups,
        capabilities,
        agents,
        default,
        dm,
        grants,
        overrides,
        protected,
        bots: _,
        budget: _,
        tests: _,
    } = document;
    (people, groups, capabilities, agents, default, dm, grants, overrides, protected)
}

fn outside_chats(bot: &Bot) -> impl PartialEq {
    let Bot {
        platform,
        agent,
        gates,
        default,
        dm,
        routes,
        hooks,
        match_names,
        chats: _,
        budget: _,
        unknown_chats: _,
        approvals_chat: _,
        native_commands: _,
    } = bot;
    (platform, agent, gates, default, dm, routes, hooks, match_names)
}
