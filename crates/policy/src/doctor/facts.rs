use std::collections::BTreeMap;

use crate::Id;

/// What the platforms say of a tenant's bots. The default knows nothing, as when a file is checked offline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LiveFacts {
    /// By the bot's name in the policy.
    pub bots: BTreeMap<String, BotFacts>,
}

/// What is known of one bot. The doctor never warns about what is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BotFacts {
    /// False under Telegram's privacy mode, and without Discord's message-content intent.
    pub hears_everything: Option<bool>,
    /// Whether it is an administrator, for each chat where that is known.
    pub admin_in: BTreeMap<Id, bool>,
}
