//! What a policy decides on: one message, command, press or tool call.

use std::{collections::BTreeMap, fmt};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{Id, keyword::keywords};

/// Something that a person did where a bot could see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The bot's name in the policy.
    pub bot: String,
    /// When it happened; absent means now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<DateTime<Utc>>,
    /// The guild or group; absent in a DM.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chat: Option<Chat>,
    /// The channel or topic. In a thread, the thread's parent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Option<Channel>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub thread: Option<Thread>,
    pub sender: Sender,
    /// The answers to look-ups, keyed as [`LookUp`] displays them. A missing one has failed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: BTreeMap<String, bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: String,
    /// It mentions the bot or the bot's own managed role.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mentions_bot: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub replies_to_bot: bool,
    /// It is aimed at another user, role or bot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mentions_others: bool,
    /// The command's name, without a slash.
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Option<String>,
    /// A button was pressed or a form sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub press: bool,
    /// It came through a Telegram business connection that an owner made.
    #[serde(default, skip_serializing_if = "is_default")]
    pub business: bool,
    /// The turns that the sender has had in this chat and clock hour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns_this_hour: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub over_budget: bool,
    /// A tool call made on the sender's behalf.
    #[serde(default, skip_serializing_if = "is_default")]
    pub call: Option<Call>,
    /// The platform's id of the message, for hooks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message_id: String,
    /// The names of the tenant's bots in this chat, for hooks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roster: Vec<String>,
}

impl Event {
    /// An empty DM from `sender` to `bot`.
    pub fn new(bot: impl Into<String>, sender: Id) -> Self {
        Self {
            bot: bot.into(),
            at: None,
            chat: None,
            channel: None,
            thread: None,
            sender: Sender::new(sender),
            facts: BTreeMap::new(),
            text: String::new(),
            mentions_bot: false,
            replies_to_bot: false,
            mentions_others: false,
            command: None,
            press: false,
            business: false,
            turns_this_hour: 0,
            over_budget: false,
            call: None,
            message_id: String::new(),
            roster: Vec::new(),
        }
    }

    /// Whether it takes the DM ladder, as a business chat does too.
    pub fn is_dm(&self) -> bool {
        self.business || self.chat.is_none()
    }
}

/// A Discord guild or a Telegram group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// An owner brought the bot here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub added_by_owner: bool,
}

impl Chat {
    /// A chat of which only the id is known.
    pub fn new(id: Id) -> Self {
        Self { id, name: String::new(), added_by_owner: false }
    }
}

/// A Discord channel or a Telegram topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
}

impl Channel {
    /// A channel of which only the id is known.
    pub fn new(id: Id) -> Self {
        Self { id, name: String::new() }
    }
}

/// A Discord thread.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub opened_by_bot: bool,
}

/// Who sent an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sender {
    pub id: Id,
    /// The user name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bot: bool,
    /// The roles held in this guild; `None` if they could not be found out.
    #[serde(default = "no_roles")]
    pub roles: Option<Vec<Id>>,
    /// The standing in the chat, such as `administrator`; `None` until it is looked up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Option<String>,
    /// Set when the sender posts as a chat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_behalf_of: Option<OnBehalfOf>,
}

impl Sender {
    /// A person with no name and no roles.
    pub fn new(id: Id) -> Self {
        Self { id, name: String::new(), bot: false, roles: no_roles(), status: None, on_behalf_of: None }
    }
}

keywords! {
    /// Which chat a sender posts as.
    OnBehalfOf {
        /// The group itself, as an anonymous administrator does.
        Itself = "self",
        /// The channel that is linked to the group.
        Linked = "linked",
        Other = "other",
    }
}

/// A tool call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub capability: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub task_mode: TaskMode,
    /// Capabilities that another agent has lent for this task.
    #[serde(default, skip_serializing_if = "is_default")]
    pub loans: Vec<String>,
}

/// Something that a tool call touches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub id: Id,
    /// Absent means the conversation's chat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub chat: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Option<Id>,
}

keywords! {
    /// Whether a task asks before every change.
    #[derive(Default)]
    TaskMode { #[default] Inherit = "inherit", Ask = "ask" }
}

/// A question about the sender that only a platform or the tenant's lists can answer.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LookUp {
    MemberOf(Id),
    CanView(Id),
    List(String),
    /// Answered in [`Sender::status`]; the others are answered in [`Event::facts`].
    SenderStatus,
}

impl fmt::Display for LookUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MemberOf(chat) => write!(f, "member-of:{chat}"),
            Self::CanView(channel) => write!(f, "can-view:{channel}"),
            Self::List(name) => write!(f, "list:{name}"),
            Self::SenderStatus => f.write_str("sender.status"),
        }
    }
}

fn no_roles() -> Option<Vec<Id>> {
    Some(Vec::new())
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
