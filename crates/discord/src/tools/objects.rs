//! What several tools read of Discord's objects, and how a model is shown them.

use chrono::{DateTime, SecondsFormat};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use serenity::model::id::{EmojiId, RoleId, UserId};

use crate::{
    body::Names,
    ids::{self, Typed},
    payload::merged,
    wire,
};

/// A message as REST gives it.
#[derive(Deserialize)]
pub(super) struct Posted {
    #[serde(flatten)]
    pub message: wire::Message,
    #[serde(default)]
    pub pinned: bool,
    #[serde(default)]
    pub reactions: Vec<Reaction>,
    #[serde(default)]
    pub components: Vec<IgnoredAny>,
    pub poll: Option<Poll>,
}

#[derive(Deserialize)]
pub(super) struct Reaction {
    pub emoji: Emoji,
    pub count: u32,
    #[serde(default)]
    pub me: bool,
}

#[derive(Default, Deserialize)]
pub(super) struct Emoji {
    /// `None` for a Unicode emoji.
    pub id: Option<EmojiId>,
    pub name: Option<String>,
    #[serde(default)]
    pub animated: bool,
    pub available: Option<bool>,
    /// If there are any, only their holders may use it.
    #[serde(default)]
    pub roles: Vec<RoleId>,
}

#[derive(Deserialize)]
pub(super) struct Poll {
    pub question: PollText,
    pub answers: Vec<PollAnswer>,
    pub expiry: Option<String>,
    #[serde(default)]
    pub allow_multiselect: bool,
    /// Absent while Discord has not counted.
    pub results: Option<PollResults>,
}

#[derive(Deserialize)]
pub(super) struct PollText {
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct PollAnswer {
    pub answer_id: u32,
    pub poll_media: PollText,
}

#[derive(Deserialize)]
pub(super) struct PollResults {
    pub is_finalized: bool,
    pub answer_counts: Vec<PollCount>,
}

#[derive(Deserialize)]
pub(super) struct PollCount {
    pub id: u32,
    pub count: u32,
}

#[derive(Deserialize)]
pub(super) struct Threads {
    pub threads: Vec<wire::Channel>,
}

impl Posted {
    pub(super) fn shown(&self, bot: UserId) -> Value {
        let message = &self.message;
        let at = DateTime::from_timestamp_millis(ids::made_at(message.id.get()));
        merged([json!({
            "id": message.id,
            "author": message.author.id.typed(),
            "name": message.author.shown_name(),
            "at": at.map(|at| at.to_rfc3339_opts(SecondsFormat::Secs, true)),
            // Without the guild, the mention of a hidden channel does not give away its name.
            "text": Names { bot, guild: None, message }.body(),
            "reply_to": message.reply_to(),
            "pinned": self.pinned.then_some(true),
            "poll": self.poll.as_ref().map(|poll| &poll.question.text),
        })])
    }
}

impl Emoji {
    pub(super) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("_")
    }

    /// The form in which Discord's routes take it.
    pub(super) fn code(&self) -> String {
        self.id.map_or_else(|| self.name().to_owned(), |id| format!("{}:{id}", self.name()))
    }

    /// Whether someone with these roles may use it.
    pub(super) fn is_for(&self, roles: &[RoleId]) -> bool {
        self.available != Some(false) && (self.roles.is_empty() || self.roles.iter().any(|role| roles.contains(role)))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        // Discord drops or adds the selector that asks for a coloured glyph.
        let plain = |emoji: &Self| emoji.name().replace('\u{fe0f}', "");
        self.id == other.id && (self.id.is_some() || plain(self) == plain(other))
    }
}
