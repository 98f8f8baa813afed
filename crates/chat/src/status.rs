//! How a connection is doing, and what its tenant can do about it.

use serde::{Deserialize, Serialize};

/// A named condition of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Connecting,
    /// The platform has confirmed the session or answered a poll.
    Connected,
    /// Several attempts in a row failed: the platform is away, sockets go silent, or resumes loop.
    Degraded,
    /// Another program polls with the same token.
    Conflict,
    /// The updates go to a webhook that is not ours.
    ForeignWebhook,
    /// Only the reserve of Discord's daily identifies is left.
    IdentifiesSpent,
    TokenRevoked,
    /// The platform refuses the bot's intents, shards or version.
    Rejected,
}

impl State {
    /// Whether trying again is useless until someone changes something.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::TokenRevoked | Self::Rejected)
    }
}

/// A connection's condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub state: State,
    /// What is wrong, unless all is well.
    pub finding: Option<Finding>,
    /// The last heartbeat's round trip.
    pub latency_ms: Option<u32>,
}

impl Status {
    /// A state with nothing more to say.
    pub fn new(state: State) -> Self {
        Self { state, finding: None, latency_ms: None }
    }

    /// A state, and what is wrong.
    pub fn because(state: State, finding: Finding) -> Self {
        Self { finding: Some(finding), ..Self::new(state) }
    }
}

/// Something wrong with a bot, and its fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A stable name, such as `privacy_mode`.
    pub code: String,
    pub message: String,
    pub fix: String,
}

impl Finding {
    /// A finding from its three parts.
    pub fn new(code: &str, message: impl Into<String>, fix: &str) -> Self {
        Self { code: code.to_owned(), message: message.into(), fix: fix.to_owned() }
    }
}
