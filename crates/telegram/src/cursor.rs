//! Where a bot's next holder picks up.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Stored as JSON.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cursor {
    bot: u64,
    /// The newest update that was handed over.
    pub last: Option<Mark>,
    /// The webhooks that Postern set, or was about to.
    pub webhooks: Vec<String>,
}

impl Cursor {
    /// Another bot's cursor says nothing about this one.
    pub(crate) fn read(stored: Option<&str>, bot: u64) -> Self {
        let cursor = stored.and_then(|stored| serde_json::from_str::<Self>(stored).ok());
        cursor.filter(|cursor| cursor.bot == bot).unwrap_or(Self { bot, ..Self::default() })
    }

    pub(crate) fn write(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// Names one update. Its id alone does not, since ids start over after a quiet week.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub update: i32,
    chat: Option<i64>,
    message: Option<i64>,
}

impl Mark {
    pub(crate) fn of(update: &Value) -> Option<Self> {
        let number = |path| update.as_object()?.values().find_map(|content| content.pointer(path)?.as_i64());
        Some(Self {
            update: update.get("update_id")?.as_i64()?.try_into().ok()?,
            chat: number("/chat/id"),
            message: number("/message_id"),
        })
    }
}
