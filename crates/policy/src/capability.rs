//! What tools can do, how much harm each can cause, and which gate switches it.

use std::fmt;

use crate::keyword::keywords;

keywords! {
    /// How much a capability can change.
    Level { Read = "read", Write = "write", Destructive = "destructive" }
}

keywords! {
    /// A bot's switch for a family of platform capabilities.
    Gate {
        Messages = "messages",
        Search = "search",
        Reactions = "reactions",
        Pins = "pins",
        Threads = "threads",
        Polls = "polls",
        Events = "events",
        Stickers = "stickers",
        EmojiUploads = "emoji_uploads",
        StickerUploads = "sticker_uploads",
        MemberInfo = "member_info",
        RoleInfo = "role_info",
        ChannelInfo = "channel_info",
        Permissions = "permissions",
        VoiceStatus = "voice_status",
        Channels = "channels",
        Roles = "roles",
        Moderation = "moderation",
        Presence = "presence",
    }
}

impl Gate {
    /// Whether it is on for a bot that does not set it.
    pub fn on_by_default(self) -> bool {
        !matches!(self, Self::Roles | Self::Moderation | Self::Presence)
    }
}

/// Something that a tool does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capability<'a> {
    /// Written `family:action`.
    pub name: &'a str,
    pub level: Level,
    pub gate: Option<Gate>,
}

macro_rules! built_in {
    ($($gate:expr => $($level:ident: $($name:literal)+),+;)+) => {
        impl Capability<'static> {
            /// The capabilities that every tenant has.
            pub const BUILT_IN: &'static [Self] = &[$($($(Self { name: $name, level: Level::$level, gate: $gate },)+)+)+];

            /// The built-in capability called `name`.
            pub fn built_in(name: &str) -> Option<Self> {
                match name {
                    $($($($name => Some(Self { name: $name, level: Level::$level, gate: $gate }),)+)+)+
                    _ => None,
                }
            }
        }
    };
}

built_in! {
    Some(Gate::Messages) =>
        Read: "messages:read", Write: "messages:send" "messages:edit", Destructive: "messages:delete";
    Some(Gate::Search) => Read: "messages:search";
    Some(Gate::Reactions) => Read: "reactions:read", Write: "reactions:add";
    Some(Gate::Pins) => Read: "pins:read", Write: "pins:edit";
    Some(Gate::Threads) => Read: "threads:read", Write: "threads:create";
    Some(Gate::Polls) => Read: "polls:read", Write: "polls:create";
    Some(Gate::Events) => Read: "events:read", Write: "events:create";
    Some(Gate::Stickers) => Write: "stickers:send";
    Some(Gate::EmojiUploads) => Write: "emojis:upload";
    Some(Gate::StickerUploads) => Write: "stickers:upload";
    Some(Gate::MemberInfo) => Read: "members:read";
    Some(Gate::RoleInfo) => Read: "roles:read";
    Some(Gate::ChannelInfo) => Read: "channels:read";
    Some(Gate::Permissions) => Read: "permissions:read";
    Some(Gate::VoiceStatus) => Read: "voice:read";
    Some(Gate::Channels) => Write: "channels:create", Destructive: "channels:edit" "channels:move" "channels:delete";
    Some(Gate::Roles) => Write: "roles:create", Destructive: "roles:edit" "roles:assign" "roles:delete";
    Some(Gate::Moderation) => Destructive: "moderation:timeout" "moderation:kick" "moderation:ban";
    Some(Gate::Presence) => Write: "presence:set";
    None =>
        Read: "memory:read" "skills:read" "files:read" "schedules:read" "agents:call" "access:read" "audit:read",
        Write: "memory:write" "skills:write" "files:write" "schedules:write" "cards:send" "widgets:open"
            "contexts:bind" "access:update",
        Destructive: "memory:forget" "access:widen";
}

impl Capability<'_> {
    /// The capability that lets an agent open the policy further.
    pub(crate) const WIDEN: &'static str = "access:widen";

    /// Whether no member may use it, whatever the ceiling says.
    pub fn is_for_owners_only(self) -> bool {
        family_of(self.name) == "access" || self.name == "audit:read"
    }
}

/// The part of a capability's name before the colon.
pub(crate) fn family_of(name: &str) -> &str {
    name.split_once(':').map_or(name, |(family, _)| family)
}

/// One capability, a family of them, or all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CapabilityPattern {
    /// `"*"`
    All,
    /// `family:*`
    Family(String),
    Exact(String),
}

impl CapabilityPattern {
    /// Whether it includes the capability called `name`.
    pub fn covers(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Family(family) => family == family_of(name),
            Self::Exact(exact) => exact == name,
        }
    }
}

impl From<&str> for CapabilityPattern {
    fn from(text: &str) -> Self {
        match text.strip_suffix(":*") {
            Some(family) => Self::Family(family.to_owned()),
            None if text == "*" => Self::All,
            None => Self::Exact(text.to_owned()),
        }
    }
}

impl fmt::Display for CapabilityPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("*"),
            Self::Family(family) => write!(f, "{family}:*"),
            Self::Exact(name) => f.write_str(name),
        }
    }
}
