//! The questions and answers of "who can?".

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Event, Id, Tier, Verdict};

/// Somewhere that a bot can be spoken to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// The bot's name in the policy.
    pub bot: String,
    /// The chat; none means the bot's DMs.
    pub chat: Option<Id>,
    /// The chat's name, for entries and hooks that match by name.
    pub chat_name: String,
    /// The channel or topic; none means any that the policy does not name.
    pub channel: Option<Id>,
    /// The channel's name, for entries and hooks that match by name.
    pub channel_name: String,
    /// A thread of the channel.
    pub thread: Option<Id>,
    /// Whether this is a Telegram business chat.
    pub business: bool,
}

/// Someone to ask about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Person {
    /// A user, or a chat that posts as itself.
    pub id: Id,
    /// The user name, for selectors that match by name.
    #[serde(default)]
    pub name: String,
    /// The roles that they hold, in whichever guild.
    #[serde(default)]
    pub roles: Vec<Id>,
    /// The look-ups that hold for them, keyed as in an event.
    #[serde(default)]
    pub facts: BTreeMap<String, bool>,
}

/// What someone is admitted to in one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    /// The person or kind of person, in plain words.
    pub who: String,
    /// The place, in plain words.
    pub place: String,
    /// How they count there.
    pub tier: Tier,
    /// The agent that answers their messages; none if only commands work.
    pub agent: Option<String>,
    /// The commands that they may run.
    pub commands: Vec<String>,
    /// Each capability that is not denied to them, for a call that stays in this place.
    pub capabilities: BTreeMap<String, Verdict>,
    /// A message from them there, to try or explain.
    pub example: Event,
}

/// The answer to "who can?".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Admissions {
    /// One entry for each person or place that is admitted.
    pub admitted: Vec<Access>,
    /// Whether the list was cut at its limit.
    pub truncated: bool,
}
