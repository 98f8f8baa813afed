//! A message and its parts.

use serde::Deserialize;
use serenity::model::{
    Timestamp,
    channel::{ChannelType, MessageType},
    id::{ChannelId, GuildId, MessageId, RoleId, StickerId, WebhookId},
};

use super::{Member, User};

#[derive(Deserialize)]
pub(crate) struct Message {
    pub id: MessageId,
    pub channel_id: ChannelId,
    pub channel_type: Option<ChannelType>,
    pub guild_id: Option<GuildId>,
    #[serde(default, rename = "type")]
    pub kind: MessageType,
    pub author: User,
    pub member: Option<Member>,
    pub webhook_id: Option<WebhookId>,
    #[serde(default)]
    pub content: String,
    pub mentions: Option<Vec<User>>,
    pub mention_roles: Option<Vec<RoleId>>,
    pub referenced_message: Option<Quoted>,
    pub message_reference: Option<Reference>,
    pub edited_timestamp: Option<Timestamp>,
    pub attachments: Option<Vec<Attachment>>,
    pub sticker_items: Option<Vec<Sticker>>,
    pub embeds: Option<Vec<Embed>>,
    pub message_snapshots: Option<Vec<Snapshot>>,
}

impl Message {
    /// Forwards and Discord's own notices refer to a message too.
    pub(crate) fn reply_to(&self) -> Option<MessageId> {
        self.message_reference.as_ref().filter(|_| self.kind == MessageType::InlineReply)?.message_id
    }
}

#[derive(Deserialize)]
pub(crate) struct Reference {
    pub message_id: Option<MessageId>,
}

#[derive(Deserialize)]
pub(crate) struct Attachment {
    #[serde(default)]
    pub filename: String,
    pub content_type: Option<String>,
    pub url: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Quoted {
    pub author: Option<User>,
    #[serde(default)]
    pub content: String,
}

#[derive(Deserialize)]
pub(crate) struct Snapshot {
    pub message: Quoted,
}

#[derive(Deserialize)]
pub(crate) struct Sticker {
    pub id: Option<StickerId>,
    #[serde(default)]
    pub name: String,
}

#[derive(Deserialize)]
pub(crate) struct Embed {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
}
