//! Where a shard's next holder picks up.

use postern_chat::{Shard, kit::now_ms};
use serde::{Deserialize, Serialize};
use serenity::model::id::MessageId;

use crate::{account::Account, ids};

/// Messages in different channels can arrive out of order, so a gap starts this long before the newest one seen.
const DISORDER_MS: i64 = 2000;
const MOST_RECENT: usize = 16;

/// What it takes to resume.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Session {
    pub id: String,
    pub sequence: u64,
    pub resume_url: String,
    /// Whether it was started with the Message Content intent.
    pub reads_content: bool,
}

/// Stored as JSON.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cursor {
    origin: String,
    bot: String,
    shard: (u32, u32),
    pub session: Option<Session>,
    /// In Unix milliseconds: everything written before this was handed over.
    seen: Option<i64>,
    /// The newest messages that were handed over, which catching up would otherwise bring again.
    pub recent: Vec<MessageId>,
}

impl Cursor {
    /// Another bot's cursor says nothing about this one. Another shard's says only since when messages are missing.
    pub(super) fn read(stored: Option<&str>, bot: &Account, shard: Shard) -> Self {
        let fresh = Self {
            origin: bot.rest.shared.transport.origin.to_string(),
            bot: bot.id.to_string(),
            shard: (shard.index, shard.total),
            ..Self::default()
        };
        match stored.and_then(|stored| serde_json::from_str::<Self>(stored).ok()) {
            Some(stored) if stored.bot == fresh.bot => {
                let is_same_slot = stored.origin == fresh.origin && stored.shard == fresh.shard;
                Self {
                    session: stored.session.filter(|_| is_same_slot),
                    seen: stored.seen,
                    recent: stored.recent,
                    ..fresh
                }
            }
            _ => fresh,
        }
    }

    pub(super) fn write(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Since when messages would be missing if the session were lost now. `None` before the first session.
    pub(super) fn gap_start(&self) -> Option<i64> {
        self.seen
    }

    /// Moves to a session that began at this time.
    pub(super) fn start(&mut self, session: Session, at: i64) {
        self.session = Some(session);
        self.seen = Some(at - DISORDER_MS);
    }

    /// Goes by when a message was written: a replay or a backlog delivers it much later.
    pub(super) fn pass(&mut self, message: MessageId) {
        self.seen = self.seen.max(Some(ids::written_at(message).min(now_ms()) - DISORDER_MS));
        self.recent.retain(|&recent| Some(ids::written_at(recent)) >= self.seen);
        if self.recent.len() == MOST_RECENT {
            self.recent.remove(0);
        }
        self.recent.push(message);
    }
}
