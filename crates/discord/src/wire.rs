//! The fields that Postern reads of Discord's objects. serenity's models refuse a whole event over one that is new or
//! missing, and keep far more than a bot needs.

use serde::Deserialize;
use serenity::model::{
    Permissions, Timestamp,
    channel::{ChannelType, MessageType, PermissionOverwrite},
    id::{ApplicationId, ChannelId, GuildId, MessageId, RoleId, UserId, WebhookId},
};

/// Any object of which only the id matters.
#[derive(Deserialize)]
pub(crate) struct Identified<T> {
    pub id: T,
}

#[derive(Clone, Deserialize)]
pub(crate) struct User {
    pub id: UserId,
    #[serde(default)]
    pub username: String,
    pub global_name: Option<String>,
    #[serde(default)]
    pub bot: bool,
    #[serde(default)]
    pub system: bool,
}

impl User {
    pub(crate) fn shown_name(&self) -> &str {
        self.global_name.as_deref().unwrap_or(&self.username)
    }
}

#[derive(Clone, Default, Deserialize)]
pub(crate) struct Member {
    pub user: Option<User>,
    pub nick: Option<String>,
    pub roles: Option<Vec<RoleId>>,
    pub communication_disabled_until: Option<Timestamp>,
}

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
    pub sticker_items: Option<Vec<Named>>,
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
pub(crate) struct Named {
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

#[derive(Deserialize)]
pub(crate) struct Channel {
    pub id: ChannelId,
    #[serde(rename = "type")]
    pub kind: ChannelType,
    pub guild_id: Option<GuildId>,
    pub name: Option<String>,
    /// A thread's channel, or a channel's category.
    pub parent_id: Option<ChannelId>,
    pub owner_id: Option<UserId>,
    /// Null means that it never had a message; absent, that it may have had any.
    #[serde(default = "any_message")]
    pub last_message_id: Option<MessageId>,
    pub thread_metadata: Option<ThreadMetadata>,
    pub permission_overwrites: Option<Vec<PermissionOverwrite>>,
}

fn any_message() -> Option<MessageId> {
    Some(MessageId::new(u64::MAX))
}

pub(crate) fn is_thread(kind: ChannelType) -> bool {
    matches!(kind, ChannelType::NewsThread | ChannelType::PublicThread | ChannelType::PrivateThread)
}

#[derive(Deserialize)]
pub(crate) struct ThreadMetadata {
    #[serde(default)]
    pub archived: bool,
}

#[derive(Deserialize)]
pub(crate) struct Role {
    pub id: RoleId,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub permissions: Permissions,
    pub tags: Option<RoleTags>,
}

#[derive(Deserialize)]
pub(crate) struct RoleTags {
    pub bot_id: Option<UserId>,
}

#[derive(Deserialize)]
pub(crate) struct Guild {
    pub id: GuildId,
    #[serde(default)]
    pub name: String,
    /// Discord has an outage there; the bot is still a member.
    #[serde(default)]
    pub unavailable: bool,
    pub owner_id: Option<UserId>,
    pub member_count: Option<u32>,
    #[serde(default)]
    pub roles: Vec<Role>,
    pub channels: Option<Vec<Channel>>,
    #[serde(default)]
    pub threads: Vec<Channel>,
}

#[derive(Deserialize)]
pub(crate) struct Application {
    pub id: Option<ApplicationId>,
    flags: Option<u64>,
    pub interactions_endpoint_url: Option<String>,
}

impl Application {
    /// Whether the Message Content intent is on, after a review or without one.
    pub(crate) fn reads_content(&self) -> Option<bool> {
        self.flags.map(|flags| flags & (1 << 18 | 1 << 19) != 0)
    }
}

#[derive(Deserialize)]
pub(crate) struct Gateway {
    pub url: String,
    pub shards: Option<u32>,
    #[serde(default)]
    pub session_start_limit: IdentifyLimit,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub(crate) struct IdentifyLimit {
    pub total: u32,
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
    pub max_concurrency: u32,
}

impl Default for IdentifyLimit {
    fn default() -> Self {
        Self { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 }
    }
}
