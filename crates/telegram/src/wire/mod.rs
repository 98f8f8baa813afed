//! The fields that Postern reads of Telegram's objects. teloxide's models refuse a whole message over one that is new
//! or missing.

mod chat;

use std::collections::HashMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

pub(crate) use self::chat::{Chat, FullChat, Member, MemberChange};

/// A forum's first topic, and the topic of a chat that has none.
pub(crate) const GENERAL: u64 = 1;

#[derive(Deserialize)]
pub(crate) struct Update {
    pub update_id: i32,
    #[serde(alias = "channel_post", alias = "business_message")]
    pub message: Option<Message>,
    #[serde(alias = "edited_channel_post", alias = "edited_business_message")]
    pub edited_message: Option<Message>,
    pub callback_query: Option<CallbackQuery>,
    pub my_chat_member: Option<MemberChange>,
    pub deleted_business_messages: Option<BusinessDeletion>,
    pub managed_bot: Option<ManagedBot>,
}

#[derive(Deserialize)]
pub(crate) struct BusinessDeletion {
    pub business_connection_id: String,
    pub chat: Chat,
    pub message_ids: Vec<i64>,
}

#[derive(Deserialize)]
pub(crate) struct ManagedBot {
    pub user: User,
    pub bot: User,
}

#[derive(Deserialize)]
pub(crate) struct CallbackQuery {
    pub id: String,
    pub from: User,
    /// Read apart, so that a press is answered whatever became of its message.
    #[serde(default)]
    pub message: Value,
    #[serde(default)]
    pub data: String,
}

#[derive(Deserialize)]
pub(crate) struct Message {
    /// 0 for an ephemeral message.
    pub message_id: i64,
    pub ephemeral_message_id: Option<i64>,
    pub business_connection_id: Option<String>,
    pub media_group_id: Option<String>,
    pub chat: Chat,
    pub from: Option<User>,
    pub sender_chat: Option<Chat>,
    #[serde(default)]
    pub is_automatic_forward: bool,
    pub forward_origin: Option<IgnoredAny>,
    pub message_thread_id: Option<u64>,
    #[serde(default)]
    pub is_topic_message: bool,
    pub reply_to_message: Option<Quoted>,
    #[serde(alias = "caption")]
    pub text: Option<String>,
    #[serde(alias = "caption_entities")]
    pub entities: Option<Vec<Entity>>,
    pub migrate_to_chat_id: Option<i64>,
    pub migrate_from_chat_id: Option<i64>,
    #[serde(default)]
    pub group_chat_created: bool,
    #[serde(default)]
    pub new_chat_members: Vec<User>,
    pub left_chat_member: Option<User>,
    /// Attachments are among these.
    #[serde(flatten)]
    pub others: HashMap<String, Value>,
}

impl Message {
    /// `None` in General. Plain reply chains have a thread id too.
    pub(crate) fn topic(&self) -> Option<u64> {
        self.message_thread_id.filter(|&topic| self.is_topic_message && topic != GENERAL)
    }
}

#[derive(Deserialize)]
pub(crate) struct Quoted {
    pub message_id: Option<i64>,
    pub from: Option<User>,
    pub sender_chat: Option<Chat>,
    pub forum_topic_created: Option<Topic>,
}

#[derive(Deserialize)]
pub(crate) struct Topic {
    #[serde(default)]
    pub name: String,
}

#[derive(Deserialize)]
pub(crate) struct User {
    pub id: u64,
    #[serde(default)]
    pub is_bot: bool,
    #[serde(default)]
    pub first_name: String,
    pub last_name: Option<String>,
    pub username: Option<String>,
    pub can_join_groups: Option<bool>,
    pub can_read_all_group_messages: Option<bool>,
}

impl User {
    /// Whether it stands for all anonymous administrators, all who post as a channel, or Telegram itself.
    pub(crate) fn is_placeholder(&self) -> bool {
        matches!(self.id, 1_087_968_824 | 136_817_688 | 777_000)
    }

    /// The name that people see.
    pub(crate) fn full_name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name.as_deref().unwrap_or_default()).trim().to_owned()
    }
}

/// Its offset and length are in UTF-16 code units.
#[derive(Deserialize)]
pub(crate) struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
    pub offset: usize,
    pub length: usize,
    pub url: Option<String>,
    pub user: Option<User>,
}

#[derive(Deserialize)]
pub(crate) struct File {
    pub file_size: Option<usize>,
    pub file_path: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct WebhookInfo {
    /// Empty if there is none.
    pub url: String,
    #[serde(default)]
    pub pending_update_count: u32,
    /// In Unix seconds.
    pub last_error_date: Option<i64>,
    pub last_error_message: Option<String>,
}
