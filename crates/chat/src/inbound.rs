//! What arrives from a platform.

use std::collections::BTreeMap;

use postern_policy::{Event, Id};
use serde::{Deserialize, Serialize};

use crate::{Address, Autocomplete, Handle, Press};

/// Updates in the platform's order, and the cursor that lies just past them.
#[derive(Clone, Debug)]
pub struct Batch {
    pub updates: Vec<Update>,
    pub cursor: String,
    /// The cursor names a new session, so it is worth saving at once.
    pub new_session: bool,
}

/// One thing that happened.
#[derive(Clone, Debug)]
pub enum Update {
    Message(Box<Message>),
    /// Someone changed the text of their message, which now reads like this.
    Edited(Box<Message>),
    /// The messages with these ids are gone. Telegram never says so.
    Deleted {
        /// Its guild, on Discord.
        chat: Option<Id>,
        address: Address,
        messages: Vec<String>,
    },
    Press(Box<Press>),
    Autocomplete(Box<Autocomplete>),
    /// The bot is in this chat: it joined, first heard it, or something about it changed.
    Chat(ChatInfo),
    /// The bot left this chat, or was removed.
    Left(Id),
    /// A Telegram group became a supergroup.
    Moved {
        from: Id,
        to: Id,
    },
    /// Through this manager bot, a person has made a Telegram bot, or changed its token or owner.
    Managed {
        by: Id,
        bot: Id,
    },
    /// An event of this kind could not be read.
    Unreadable(String),
}

/// A message by anyone but the bot itself. It is stored in the inbox as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// The same for a redelivery, and for no other message that any bot receives on this platform.
    pub key: String,
    /// What the policy judges. The gate fills in `bot`, `at`, `facts` and the counts.
    pub event: Event,
    /// The sender as people see them.
    pub display_name: String,
    /// The text for the agent: the bot's own mention removed, others' readable, attachments named.
    pub body: String,
    /// Where an answer goes. It also names the conversation.
    pub address: Address,
    /// The id of the message that it replies to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply_to: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    #[serde(default)]
    pub extras: Extras,
}

/// What only some messages have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// Set for a native command, which must be [acknowledged](crate::Bot::acknowledge). It is never stored.
    #[serde(skip)]
    pub handle: Option<Handle>,
    /// A native command's options. The one called `text` is the message's `body` instead.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub arguments: BTreeMap<String, String>,
    /// The others whom it mentions, replies to or gives a command: typed ids, or else lower-case user names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aimed_at: Vec<String>,
    /// The same for all parts of one Telegram album.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub album: Option<String>,
}

/// A file that came with a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    /// As the message's `body` names it.
    pub name: String,
    /// As the platform gave it, such as `image/png`; empty if it did not.
    pub media_type: String,
    /// What the adapter needs to download it. It holds no token.
    pub source: String,
}

/// A file's content.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

/// What kind of place a chat is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChatKind {
    Guild,
    Group,
    /// A Telegram group with topics.
    Forum,
    /// A Telegram broadcast channel.
    Channel,
}

/// A chat that the bot is in. `None` means not known from this update.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatInfo {
    pub id: Id,
    pub name: String,
    pub kind: ChatKind,
    pub added_by: Option<Id>,
    pub bot_is_admin: Option<bool>,
    pub size: Option<u32>,
    /// All of a guild's text channels.
    pub channels: Option<Vec<ChannelInfo>>,
}

/// A channel of a chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChannelInfo {
    pub id: Id,
    pub name: String,
}
