//! Bounds work by counting it, so that a result never depends on the machine.

use std::cell::Cell;

use crate::{Document, document::Selectors};

/// An allowance of steps.
#[derive(Debug)]
pub struct Meter(Cell<usize>);

impl Meter {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub fn charge(&self, steps: usize) {
        self.0.set(self.0.get().saturating_sub(steps));
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

/// The most that one decision for `bot` can cost, in plain decisions.
pub fn decision_cost(document: &Document, bot: &str) -> usize {
    const HOOK_STEPS: u64 = 100;
    const SELECTORS: usize = 16;
    let Some(bot) = document.bots.get(bot) else { return 1 };
    let own = |selectors: &Selectors| 1 + selectors.index.look_ups.len();
    let scanned = |selectors: &Selectors| {
        let groups = selectors.index.groups.iter().filter_map(|name| document.groups.get(name));
        own(selectors) + groups.map(|group| own(group)).sum::<usize>()
    };
    let entries =
        bot.chats.values().flat_map(|chat| chat.channels.values().map(|it| &it.value).chain([&chat.settings]));
    let levels = entries.chain([&document.default, &document.dm, &bot.default, &bot.dm]);
    let members = levels.filter_map(|level| level.members.as_deref()).map(scanned).max().unwrap_or_default();
    let routes: usize = bot.routes.iter().filter_map(|route| route.senders.as_ref()).map(|it| scanned(it) - 1).sum();
    let hooks: u64 = bot.hooks.conditions().map(|(_, condition)| condition.cost()).sum();
    1 + (members + routes) / SELECTORS + usize::try_from(hooks / HOOK_STEPS).unwrap_or_default()
}
