//! A guild, its channels and its roles.

use serde::{Deserialize, Deserializer, de::Error};
use serenity::model::{
    Permissions,
    channel::ChannelType,
    id::{ChannelId, GenericId, GuildId, MessageId, RoleId, UserId},
};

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
    pub permission_overwrites: Option<Vec<Overwrite>>,
    pub position: Option<i64>,
    pub topic: Option<String>,
    pub rate_limit_per_user: Option<u32>,
}

impl Channel {
    pub(crate) fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    pub(crate) fn thread_parent(&self) -> Option<ChannelId> {
        self.parent_id.filter(|_| is_thread(self.kind))
    }
}

#[derive(Deserialize)]
pub(crate) struct Overwrite {
    pub id: GenericId,
    #[serde(rename = "type")]
    kind: u8,
    #[serde(deserialize_with = "every_bit")]
    pub allow: Permissions,
    #[serde(deserialize_with = "every_bit")]
    pub deny: Permissions,
}

impl Overwrite {
    pub(crate) fn is_for_role(&self, role: RoleId) -> bool {
        self.kind == 0 && self.id == role.get()
    }

    pub(crate) fn is_for_member(&self, user: UserId) -> bool {
        self.kind == 1 && self.id == user.get()
    }
}

/// serenity drops the permissions that are newer than itself.
fn every_bit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Permissions, D::Error> {
    String::deserialize(deserializer)?.parse().map(Permissions::from_bits_retain).map_err(D::Error::custom)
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
    #[serde(default)]
    pub locked: bool,
}

#[derive(Deserialize)]
pub(crate) struct Role {
    pub id: RoleId,
    #[serde(default)]
    pub name: String,
    #[serde(default, deserialize_with = "every_bit")]
    pub permissions: Permissions,
    #[serde(default)]
    pub position: i64,
    #[serde(default)]
    pub color: u32,
    #[serde(default)]
    pub managed: bool,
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
    /// What REST gives in its place, when asked.
    pub approximate_member_count: Option<u32>,
    #[serde(default)]
    pub roles: Vec<Role>,
    pub channels: Option<Vec<Channel>>,
    #[serde(default)]
    pub threads: Vec<Channel>,
}
