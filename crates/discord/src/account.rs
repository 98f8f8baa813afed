//! What a bot's handle and its connections share.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use postern_chat::Identity;
use postern_policy::Id;
use secrecy::SecretString;
use serenity::model::id::{GuildId, MessageId, UserId};

use crate::{adapter::Shared, directory::Guild, ids::snowflake, look_up::Refusals, rest::Rest};

/// One bot.
pub(crate) struct Account {
    pub id: UserId,
    pub username: String,
    pub rest: Rest,
    pub guilds: Mutex<HashMap<GuildId, Guild>>,
    pub refusals: Refusals,
    /// For each shard, the last messages that it handed over before its latest gap.
    pub before_gap: Mutex<HashMap<u32, Vec<MessageId>>>,
}

impl Account {
    pub(crate) fn new(shared: Arc<Shared>, identity: Identity, token: &SecretString) -> Self {
        let id: UserId = if let Id::DiscordUser(id) = identity.id { snowflake(id) } else { None }.unwrap_or_default();
        Self {
            id,
            username: identity.username,
            rest: Rest::new(shared, &id.to_string(), token),
            guilds: Mutex::default(),
            refusals: Refusals::default(),
            before_gap: Mutex::default(),
        }
    }
}
