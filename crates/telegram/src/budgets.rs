//! Telegram's flood limits. It reports none, so these stay a little under the published ones.

use std::time::Duration;

use postern_chat::kit::gate;
use postern_cluster::{Budget, Rate};

const SECOND: Duration = Duration::from_millis(1050);
const MINUTE: Duration = Duration::from_secs(61);

/// How many messages may go out at once.
struct Allowance {
    per_chat: u32,
    per_group_minute: u32,
    per_bot_second: u32,
}

const MESSAGES: Allowance = Allowance { per_chat: 3, per_group_minute: 20, per_bot_second: 24 };
/// Previews count in the same budgets but stop short of their ends, which leaves room for finished answers.
const PREVIEWS: Allowance = Allowance { per_chat: 2, per_group_minute: 16, per_bot_second: 16 };
/// At most seven in a minute.
const PREVIEWS_PER_GROUP: Rate = Rate::Steady { burst: 3, every: Duration::from_secs(15) };
const MANAGING_PER_CHAT: Rate = Rate::Steady { burst: 5, every: SECOND };
const MENUS_PER_BOT: Rate = Rate::Window { limit: 10, per: SECOND };
const TYPING_PER_BOT: Rate = Rate::Window { limit: 5, per: SECOND };

/// The budgets of one bot at one origin.
pub(crate) struct Budgets {
    prefix: String,
}

impl Budgets {
    pub(crate) fn new(origin: &str, bot: u64) -> Self {
        Self { prefix: format!("telegram:{origin}:{bot}") }
    }

    /// What a 429 closes: a chat, or a method that belongs to none.
    pub(crate) fn pause(&self, scope: impl std::fmt::Display) -> Budget {
        gate(format!("{}:pause:{scope}", self.prefix))
    }

    /// For a message or an edit.
    pub(crate) fn send(&self, chat: i64) -> Vec<Budget> {
        self.messages(chat, &MESSAGES)
    }

    pub(crate) fn preview(&self, chat: i64) -> Vec<Budget> {
        let mut budgets = self.messages(chat, &PREVIEWS);
        budgets.extend((chat < 0).then(|| self.budget(&format!("previews:{chat}"), PREVIEWS_PER_GROUP)));
        budgets
    }

    /// For a change that writes no message, and so takes none of those that the chat's answers need.
    pub(crate) fn manage(&self, chat: i64) -> Vec<Budget> {
        vec![self.pause(chat), self.per_bot(&MESSAGES), self.budget(&format!("manage:{chat}"), MANAGING_PER_CHAT)]
    }

    pub(crate) fn menus(&self) -> Budget {
        self.budget("menus", MENUS_PER_BOT)
    }

    pub(crate) fn typing(&self) -> Budget {
        self.budget("typing", TYPING_PER_BOT)
    }

    fn messages(&self, chat: i64, allowance: &Allowance) -> Vec<Budget> {
        let mut budgets = vec![
            self.pause(chat),
            self.per_bot(allowance),
            self.budget(&format!("chat:{chat}"), Rate::Steady { burst: allowance.per_chat, every: SECOND }),
        ];
        let per_group = Rate::Window { limit: allowance.per_group_minute, per: MINUTE };
        budgets.extend((chat < 0).then(|| self.budget(&format!("group:{chat}"), per_group)));
        budgets
    }

    fn per_bot(&self, allowance: &Allowance) -> Budget {
        self.budget("sends", Rate::Window { limit: allowance.per_bot_second, per: SECOND })
    }

    fn budget(&self, name: &str, rate: Rate) -> Budget {
        Budget { key: format!("{}:{name}", self.prefix), rate }
    }
}
