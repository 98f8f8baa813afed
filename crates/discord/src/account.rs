//! What a bot's handle and its connections share.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use postern_chat::Identity;
use secrecy::SecretString;
use serde_json::Value;
use serenity::model::id::{ApplicationId, GuildId, MessageId, UserId};
use tokio::sync::watch;

use crate::{adapter::Shared, directory::Guild, ids::Typed, look_up::Refusals, rest::Rest};

/// One bot.
pub(crate) struct Account {
    pub id: UserId,
    pub username: String,
    pub rest: Rest,
    pub guilds: Mutex<HashMap<GuildId, Guild>>,
    pub refusals: Refusals,
    /// For each shard, the last messages that it handed over before its latest gap.
    pub before_gap: Mutex<HashMap<u32, Vec<MessageId>>>,
    /// The status that a tool has set, as a socket sends it. Each of this handle's shards watches it.
    pub presence: watch::Sender<Option<Value>>,
}

impl Account {
    pub(crate) fn new(shared: Arc<Shared>, identity: Identity, token: &SecretString) -> Self {
        let id = UserId::from_typed(identity.id).unwrap_or_default();
        Self {
            id,
            username: identity.username,
            rest: Rest::new(shared, &id.to_string(), token),
            guilds: Mutex::default(),
            refusals: Refusals::default(),
            before_gap: Mutex::default(),
            presence: watch::Sender::new(None),
        }
    }

    /// All but the oldest applications have their bot's id.
    pub(crate) fn usual_application(&self) -> ApplicationId {
        ApplicationId::new(self.id.get())
    }
}
