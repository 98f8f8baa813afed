//! A Telegram bot's settings and its queue of updates.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use tokio::sync::watch;

use super::{limits::Limits, managed::Management, menus::Reach, webhook::Webhook};
use crate::{BotSettings, clock, queue::Queue};

/// How far past the newest update an offset may lie and still confirm.
const OFFSET_SLACK: i64 = 10;

#[derive(Default)]
pub struct Account {
    pub privacy_mode: bool,
    /// The chats that it was in when privacy mode was turned off, and has not left since.
    pub still_private: HashSet<String>,
    /// Ids and JSON, which as text takes a tenth of the memory.
    pub updates: Queue<(i64, String)>,
    next_update: Option<i64>,
    /// Empty means the default kinds.
    pub allowed_updates: Vec<String>,
    pub webhook: Option<Webhook>,
    /// Numbers the polls and webhooks in turn. Only the newest gets updates.
    pub receiver: u64,
    pub last_conflict: i64,
    /// Each waiting poll, and the webhook's courier, subscribes to this.
    pub changes: watch::Sender<()>,
    pub limits: Limits,
    pub menus: HashMap<Reach, Value>,
    /// Its server is older than ephemeral messages.
    pub lacks_ephemeral: bool,
    pub can_manage_bots: bool,
    pub management: Option<Management>,
}

impl Account {
    pub fn configure(&mut self, settings: BotSettings, joined: HashSet<String>) {
        if self.privacy_mode && settings.privacy_mode == Some(false) {
            self.still_private = joined;
        }
        self.privacy_mode = settings.privacy_mode.unwrap_or(self.privacy_mode);
        self.lacks_ephemeral = settings.ephemeral.map_or(self.lacks_ephemeral, |has| !has);
        self.can_manage_bots = settings.can_manage_bots.unwrap_or(self.can_manage_bots);
        if let Some(url) = settings.foreign_webhook {
            self.webhook = Some(Webhook { url, ..Webhook::default() });
            self.replace_receiver();
        }
    }

    pub fn is_private_in(&self, chat: Option<&String>) -> bool {
        chat.is_some_and(|chat| self.privacy_mode || self.still_private.contains(chat))
    }

    /// The updates that wait, oldest first, with their ids.
    pub fn pending(&self) -> impl Iterator<Item = (i64, Value)> {
        self.updates.iter().map(|(id, update)| (*id, update.parse().unwrap_or_default()))
    }

    pub fn is_connected(&self) -> bool {
        self.changes.receiver_count() > 0
    }

    pub fn wake(&self) {
        self.changes.send_replace(());
    }

    /// Ends the pending poll or the webhook's deliveries, and returns the number of whatever follows.
    pub fn replace_receiver(&mut self) -> u64 {
        self.receiver += 1;
        self.wake();
        self.receiver
    }

    /// Takes the kinds of update from a request that lists them.
    pub fn set_allowed_updates(&mut self, parameters: &Value) {
        if let Some(Value::Array(kinds)) = parameters.get("allowed_updates") {
            self.allowed_updates = kinds.iter().filter_map(Value::as_str).map(str::to_owned).collect();
        }
    }

    pub fn push(&mut self, kind: &str, payload: &Value, keep: usize) {
        let by_default = self.allowed_updates.is_empty() && kind != "chat_member";
        if by_default || self.allowed_updates.iter().any(|allowed| allowed == kind) {
            // Every update takes a tick, so that a new queue starts above all earlier ones.
            let id = self.next_update.unwrap_or(clock::tick());
            self.next_update = Some(id + 1);
            let update = json!({"update_id": id, kind: payload}).to_string();
            let bytes = update.capacity();
            self.updates.push((id, update), bytes, keep);
            self.wake();
        }
    }

    /// Deletes the updates before `offset`. One that lies far ahead, as after the ids restart, deletes nothing.
    pub fn confirm(&mut self, offset: i64) {
        let confirmed = if offset < 0 {
            self.updates.len().saturating_sub(offset.unsigned_abs() as usize)
        } else if let Some(last) = self.updates.iter().position(|(id, _)| id + 1 == offset) {
            last + 1
        } else if self.next_update.is_some_and(|next| offset <= next + OFFSET_SLACK) {
            self.updates.iter().take_while(|(id, _)| *id < offset).count()
        } else {
            0
        };
        self.updates.forget_oldest(confirmed);
    }

    pub fn restart_update_ids(&mut self) {
        self.next_update = Some(self.next_update.unwrap_or_else(clock::tick) / 2 + 1);
    }
}
