//! Telegram's flood limits. It reports none, so these stay a little under the published ones.

use std::time::Duration;

use postern_chat::kit::gate;
use postern_cluster::{Budget, Rate};

const PER_CHAT: Rate = Rate::Steady { burst: 3, every: Duration::from_millis(1050) };
const PER_GROUP: Rate = Rate::Window { limit: 20, per: Duration::from_secs(61) };
const SENDS_PER_BOT: Rate = Rate::Window { limit: 24, per: Duration::from_millis(1050) };
const TYPING_PER_BOT: Rate = Rate::Window { limit: 5, per: Duration::from_millis(1050) };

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

    pub(crate) fn send(&self, chat: i64) -> Vec<Budget> {
        let mut budgets =
            vec![self.pause(chat), self.budget("sends", SENDS_PER_BOT), self.budget(&format!("chat:{chat}"), PER_CHAT)];
        if chat < 0 {
            budgets.push(self.budget(&format!("group:{chat}"), PER_GROUP));
        }
        budgets
    }

    pub(crate) fn typing(&self) -> Budget {
        self.budget("typing", TYPING_PER_BOT)
    }

    fn budget(&self, name: &str, rate: Rate) -> Budget {
        Budget { key: format!("{}:{name}", self.prefix), rate }
    }
}
