use std::fmt;

use serde::Serialize;

use super::{AgentChoice, Budget, Hooks, Located, Map, Selectors, Settings};
use crate::{Gate, Id, Platform, keyword::keywords};

/// One bot and the places that it serves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bot {
    pub platform: Platform,
    /// Answers the owners' own DMs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Located<AgentChoice>>,
    /// The gates that it sets; see [`Bot::gate_is_on`].
    pub gates: Map<Gate, Located<bool>>,
    pub default: Settings,
    pub dm: Settings,
    pub chats: Entries<ChatEntry>,
    pub routes: Vec<Located<Route>>,
    pub hooks: Hooks,
    pub budget: Budget,
    pub unknown_chats: UnknownChats,
    /// Absent means the DM of the owner with the lowest user id on the bot's platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approvals_chat: Option<Id>,
    pub native_commands: bool,
    pub match_names: bool,
}

impl Bot {
    /// Whether `gate` is on for this bot.
    pub fn gate_is_on(&self, gate: Gate) -> bool {
        self.gates.get(&gate).map_or(gate.on_by_default(), |on| on.value)
    }
}

keywords! {
    /// What a bot does when it finds itself in a chat that has no entry.
    UnknownChats { Ask = "ask", Ignore = "ignore", Leave = "leave" }
}

/// A bot's `chats`, or a chat's `channels`.
pub type Entries<T> = Map<EntryKey, Located<T>>;

/// A key of `chats` or `channels`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntryKey {
    Id(Id),
    /// The [`slug`](super::slug) of a name.
    Name(String),
    /// `"*"`
    Any,
}

impl fmt::Display for EntryKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(slug) => write!(f, "name:{slug}"),
            Self::Any => f.write_str("*"),
        }
    }
}

/// How a bot serves one chat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ChatEntry {
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(skip_serializing_if = "Budget::is_unlimited")]
    pub budget: Budget,
    /// With any entry, an allow-list.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub channels: Entries<Settings>,
}

/// Sends some messages to another agent. All that it names must match.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Route {
    pub agent: AgentChoice,
    /// Absent means every chat, but no DM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<RouteChat>,
    /// A channel, topic or thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<Id>,
    #[serde(rename = "for", skip_serializing_if = "Option::is_none")]
    pub senders: Option<Selectors>,
}

/// A route's `chat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RouteChat {
    Dm,
    Business,
    Id(Id),
}

impl fmt::Display for RouteChat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dm => f.write_str("dm"),
            Self::Business => f.write_str("business"),
            Self::Id(id) => id.fmt(f),
        }
    }
}
