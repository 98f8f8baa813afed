//! Chats, their members, and what those may do.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Message, User};

#[derive(Deserialize)]
pub(crate) struct Chat {
    pub id: i64,
    #[serde(default, rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub title: String,
    pub username: Option<String>,
    #[serde(default)]
    pub is_forum: bool,
}

impl Chat {
    /// A private chat has the person's id, and all others are negative.
    pub(crate) fn is_private(&self) -> bool {
        self.id > 0
    }

    pub(crate) fn is_channel(&self) -> bool {
        self.kind == "channel"
    }

    /// A group that has not become a supergroup.
    pub(crate) fn is_basic_group(&self) -> bool {
        self.kind == "group"
    }
}

/// What `getChat` gives.
#[derive(Deserialize)]
pub(crate) struct FullChat {
    #[serde(flatten)]
    pub basics: Chat,
    pub description: Option<String>,
    /// What every member may do.
    #[serde(default)]
    pub permissions: Flags,
    #[serde(default)]
    pub has_hidden_members: bool,
    pub pinned_message: Option<Message>,
    /// Absent if all are allowed.
    available_reactions: Option<Vec<Reaction>>,
}

impl FullChat {
    pub(crate) fn takes_reaction(&self, emoji: &str) -> bool {
        let allowed = self.available_reactions.as_ref();
        allowed.is_none_or(|allowed| allowed.iter().any(|reaction| reaction.emoji.as_deref() == Some(emoji)))
    }
}

#[derive(Deserialize)]
struct Reaction {
    emoji: Option<String>,
}

/// Rights and permissions, by Telegram's names for them.
#[derive(Default, Deserialize)]
pub(crate) struct Flags(HashMap<String, Value>);

impl Flags {
    pub(crate) fn get(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }
}

#[derive(Deserialize)]
pub(crate) struct MemberChange {
    pub chat: Chat,
    pub from: Option<User>,
    pub old_chat_member: Option<Member>,
    pub new_chat_member: Member,
}

#[derive(Deserialize)]
pub(crate) struct Member {
    pub status: String,
    pub user: Option<User>,
    pub custom_title: Option<String>,
    #[serde(default)]
    is_member: bool,
    #[serde(default)]
    until_date: i64,
    #[serde(flatten)]
    pub flags: Flags,
}

impl Member {
    pub(crate) fn is_admin(&self) -> bool {
        matches!(self.status.as_str(), "creator" | "administrator")
    }

    pub(crate) fn is_in(&self) -> bool {
        self.is_admin() || self.status == "member" || (self.is_restricted() && self.is_member)
    }

    pub(crate) fn is_restricted(&self) -> bool {
        self.status == "restricted"
    }

    pub(crate) fn is_banned(&self) -> bool {
        self.status == "kicked"
    }

    /// When this status runs out, in Unix seconds. `None` for never.
    pub(crate) fn ends_at(&self) -> Option<i64> {
        (self.until_date > 0).then_some(self.until_date)
    }
}
