//! Typed ids of people and places.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Discord will not hand out a snowflake this high before the year 2082.
const FIRST_MADE_UP_DISCORD_USER: u64 = 9_000_000_000_000_000_000;
/// Telegram promises that its ids fit in 52 bits.
const FIRST_MADE_UP_TELEGRAM_USER: u64 = 1 << 52;

/// A chat platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    Discord,
    Telegram,
}

impl Platform {
    /// The name used in a policy and in the API.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Discord => "discord",
            Self::Telegram => "telegram",
        }
    }
}

/// A person, role or place, written like `discord:user:42`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    DiscordUser(u64),
    DiscordRole(u64),
    DiscordGuild(u64),
    /// A channel or a thread.
    DiscordChannel(u64),
    /// The one chat that all of a bot's group DMs form.
    DiscordGroupDms,
    TelegramUser(u64),
    /// A group or channel; also a sender, when someone posts as that chat.
    TelegramChat(i64),
    TelegramTopic(u64),
}

impl Id {
    /// The platform that the id belongs to.
    pub fn platform(self) -> Platform {
        match self {
            Self::TelegramUser(_) | Self::TelegramChat(_) | Self::TelegramTopic(_) => Platform::Telegram,
            _ => Platform::Discord,
        }
    }

    /// Whether it names a person or a bot.
    pub fn is_user(self) -> bool {
        matches!(self, Self::DiscordUser(_) | Self::TelegramUser(_))
    }

    /// Whether it names a role.
    pub fn is_role(self) -> bool {
        matches!(self, Self::DiscordRole(_))
    }

    /// Whether it names a guild, a group, or a bot's group DMs.
    pub fn is_chat(self) -> bool {
        matches!(self, Self::DiscordGuild(_) | Self::DiscordGroupDms | Self::TelegramChat(_))
    }

    /// Whether it names a channel, thread or topic.
    pub fn is_channel(self) -> bool {
        matches!(self, Self::DiscordChannel(_) | Self::TelegramTopic(_))
    }

    /// Whether this is one of the sandbox's people, whose ids no platform gives to a real person.
    pub fn is_made_up(self) -> bool {
        match self {
            Self::DiscordUser(number) => number >= FIRST_MADE_UP_DISCORD_USER,
            Self::TelegramUser(number) => number >= FIRST_MADE_UP_TELEGRAM_USER,
            _ => false,
        }
    }
}

/// Text that is not an id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an id like `discord:user:123` or `tg:chat:-100123`")]
pub struct IdError(String);

impl FromStr for Id {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        let id = text.rsplit_once(':').and_then(|(kind, number)| match kind {
            "discord" if number == "group-dms" => Some(Self::DiscordGroupDms),
            "discord:user" => number.parse().ok().map(Self::DiscordUser),
            "discord:role" => number.parse().ok().map(Self::DiscordRole),
            "discord:guild" => number.parse().ok().map(Self::DiscordGuild),
            "discord:channel" => number.parse().ok().map(Self::DiscordChannel),
            "tg:user" => number.parse().ok().map(Self::TelegramUser),
            "tg:chat" => number.parse().ok().map(Self::TelegramChat),
            "tg:topic" => number.parse().ok().map(Self::TelegramTopic),
            _ => None,
        });
        id.ok_or_else(|| IdError(text.to_owned()))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DiscordUser(number) => write!(f, "discord:user:{number}"),
            Self::DiscordRole(number) => write!(f, "discord:role:{number}"),
            Self::DiscordGuild(number) => write!(f, "discord:guild:{number}"),
            Self::DiscordChannel(number) => write!(f, "discord:channel:{number}"),
            Self::DiscordGroupDms => f.write_str("discord:group-dms"),
            Self::TelegramUser(number) => write!(f, "tg:user:{number}"),
            Self::TelegramChat(number) => write!(f, "tg:chat:{number}"),
            Self::TelegramTopic(number) => write!(f, "tg:topic:{number}"),
        }
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Id {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "description": "An id such as `discord:role:12` or `tg:user:34`."})
    }
}
