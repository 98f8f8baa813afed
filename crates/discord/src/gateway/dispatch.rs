//! The events that Postern acts on.

use serde::{Deserialize, de::IgnoredAny};
use serenity::model::id::{ChannelId, GuildId, MessageId, RoleId};

use crate::{interaction::Interaction, wire};

pub(super) enum Dispatch {
    Message(Box<wire::Message>),
    Edit(Box<wire::Message>),
    Deletion(Deletion),
    Interaction(Box<Interaction>),
    GuildCreate(Box<wire::Guild>),
    GuildUpdate(Box<wire::Guild>),
    GuildDelete(Box<wire::Guild>),
    /// A channel or thread was made or changed.
    Channel(Box<wire::Channel>),
    ChannelDelete(Box<wire::Channel>),
    Role(Box<RoleChange>),
    Unreadable(String),
    Other,
}

/// Discord also reports link previews and pins as updates, some without the text.
#[derive(Deserialize)]
struct Revision {
    content: Option<IgnoredAny>,
    edited_timestamp: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(super) struct Deletion {
    pub guild_id: Option<serenity::model::id::GuildId>,
    pub channel_id: ChannelId,
    pub id: Option<MessageId>,
    #[serde(default)]
    pub ids: Vec<MessageId>,
}

#[derive(Deserialize)]
pub(super) struct RoleChange {
    pub guild_id: GuildId,
    /// The role as it now is.
    pub role: Option<wire::Role>,
    /// The role that was deleted.
    pub role_id: Option<RoleId>,
}

#[derive(Deserialize)]
pub(super) struct Ready {
    pub session_id: String,
    pub resume_gateway_url: Option<String>,
    #[serde(default)]
    pub guilds: Vec<wire::Guild>,
}

impl Dispatch {
    pub(super) fn parse(name: &str, data: &str) -> Self {
        let parsed = match name {
            "MESSAGE_CREATE" => serde_json::from_str(data).map(Self::Message),
            "MESSAGE_UPDATE" => serde_json::from_str(data).and_then(|revision| match revision {
                Revision { content: Some(_), edited_timestamp: Some(_) } => serde_json::from_str(data).map(Self::Edit),
                _ => Ok(Self::Other),
            }),
            "MESSAGE_DELETE" | "MESSAGE_DELETE_BULK" => serde_json::from_str(data).map(Self::Deletion),
            "INTERACTION_CREATE" => serde_json::from_str(data).map(Self::Interaction),
            "GUILD_CREATE" => serde_json::from_str(data).map(Self::GuildCreate),
            "GUILD_UPDATE" => serde_json::from_str(data).map(Self::GuildUpdate),
            "GUILD_DELETE" => serde_json::from_str(data).map(Self::GuildDelete),
            "CHANNEL_CREATE" | "CHANNEL_UPDATE" | "THREAD_CREATE" | "THREAD_UPDATE" => {
                serde_json::from_str(data).map(Self::Channel)
            }
            "CHANNEL_DELETE" | "THREAD_DELETE" => serde_json::from_str(data).map(Self::ChannelDelete),
            "GUILD_ROLE_CREATE" | "GUILD_ROLE_UPDATE" | "GUILD_ROLE_DELETE" => {
                serde_json::from_str(data).map(Self::Role)
            }
            _ => Ok(Self::Other),
        };
        parsed.unwrap_or_else(|_| Self::Unreadable(name.to_owned()))
    }
}
