//! A world as the control API describes it. Ids are written as in a Postern policy.

use serde::{Deserialize, Serialize};

/// A platform that the sandbox stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    Discord,
    Telegram,
}

/// Everything in a world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub bots: Vec<Bot>,
    pub people: Vec<Person>,
    pub chats: Vec<Chat>,
    pub places: Vec<Place>,
    pub model: Model,
}

/// A bot, which is also a client for signing in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bot {
    pub name: String,
    pub platform: Platform,
    pub id: String,
    pub username: String,
    pub token: String,
    /// The bot's id as a bare number.
    pub client_id: String,
    pub client_secret: String,
}

/// A made-up person, with an account on each platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    pub label: String,
    pub discord_id: String,
    pub telegram_id: String,
    /// The chat id of the Telegram channel that they can post as.
    #[serde(default)]
    pub own_channel: String,
    /// The names of their Discord roles.
    pub roles: Vec<String>,
}

/// What kind of community a chat is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChatKind {
    Guild,
    Group,
    Supergroup,
    Forum,
    /// A Telegram broadcast channel.
    Channel,
}

/// A Discord guild or a Telegram group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chat {
    pub name: String,
    pub label: String,
    pub platform: Platform,
    pub kind: ChatKind,
    pub id: String,
    /// The chat id of the channel whose posts are forwarded to a Telegram group.
    pub linked_channel: Option<String>,
    pub roles: Vec<Role>,
}

/// A role in a guild.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role {
    pub name: String,
    pub id: String,
}

/// How someone stands in a chat. On Discord, `Restricted` is a time-out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Admin,
    Member,
    Restricted,
    Left,
    Kicked,
}

/// What kind of place messages are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlaceKind {
    Dm,
    Channel,
    Thread,
    Group,
    Topic,
}

/// Somewhere to write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub label: String,
    pub platform: Platform,
    pub kind: PlaceKind,
    pub chat: Option<String>,
    /// The Discord channel (for a thread, its parent) or the Telegram topic.
    pub channel: Option<String>,
    pub thread: Option<String>,
    /// The bare Discord channel id or Telegram chat id that a bot sends to.
    pub address: String,
    /// The `message_thread_id` that a bot sends with.
    pub topic: Option<String>,
    /// The names of those who can write here.
    pub people: Vec<String>,
}

/// How to reach the scripted model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Model {
    pub api_key: String,
    pub names: Vec<String>,
}

impl ChatKind {
    pub(crate) fn platform(self) -> Platform {
        if self == Self::Guild { Platform::Discord } else { Platform::Telegram }
    }
}

impl Standing {
    pub(crate) fn is_in(self) -> bool {
        !matches!(self, Self::Left | Self::Kicked)
    }
}
