//! An agent's tools on a platform, and what an adapter needs to check and run them.

mod action;
mod catalog;

use postern_policy::{Event, Id, Target};

pub use self::{
    action::{Action, ChannelKind, Presence},
    catalog::{Tool, schema_of, variant_of},
};
use crate::{Address, File};

/// An action and its place. What is left out is the requester's own chat or channel.
#[derive(Clone, Debug, PartialEq)]
pub struct Act {
    pub chat: Option<Id>,
    pub channel: Option<Id>,
    pub action: Action,
}

/// Whom an action is for, as the platform's own event said.
#[derive(Clone, Copy, Debug)]
pub struct Requester<'a> {
    pub event: &'a Event,
    /// Where they asked.
    pub address: &'a Address,
}

/// What an action would touch, now that the requester's own permissions are known to cover it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Every channel, thread, role and person, each with its real chat, and a thread with its parent.
    pub targets: Vec<Target>,
    /// The guild or group that it acts in; `None` in a DM and for the bot itself.
    pub chat: Option<Id>,
    /// Where it posts or reads, if that is one channel, thread, topic or DM.
    pub address: Option<Address>,
    /// The targets by name, for whoever approves: `#general in Example Guild`.
    pub subject: String,
    /// Everyone in `chat` can read the channel or thread that it acts in. Only Discord tells.
    pub is_open: bool,
}

/// One run of an action.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// Unique to the run; at most 25 characters.
    pub nonce: String,
    /// When it began, in Unix milliseconds.
    pub started_at: i64,
    /// What [`Action::image`] named, or the file that is sent.
    pub image: Option<File>,
}

/// Why an action has no result. The model reads it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ActionError {
    /// The requester could not do this themselves.
    #[error("{0}")]
    Forbidden(String),
    /// It certainly did not happen.
    #[error("{0}")]
    Failed(String),
    /// It may have happened.
    #[error("{0}")]
    Unknown(String),
}
