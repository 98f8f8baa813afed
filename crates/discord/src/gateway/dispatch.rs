//! The events that Postern acts on.

use serde::Deserialize;
use serenity::model::id::{GuildId, RoleId};

use crate::wire;

pub(super) enum Dispatch {
    Message(Box<wire::Message>),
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
