//! What goes to a platform.

use serde::{Deserialize, Serialize};

/// The last line of a message that may already have arrived once.
pub const REPEAT_MARK: &str = "(possible repeat)";

/// A DM, channel, thread or topic, in the platform's own ids. Two people's DMs never share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// A Discord channel or thread, or a Telegram chat.
    pub place: String,
    /// A Telegram topic other than General.
    pub topic: Option<String>,
}

/// One message's worth of rendered text, in a form that only its adapter reads. It is stored in the outbox.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chunk(pub String);

/// One message to send.
#[derive(Clone, Debug)]
pub struct Outgoing {
    pub address: Address,
    pub chunk: Chunk,
    /// The message that this answers. It is sent all the same if that one is gone.
    pub reply_to: Option<String>,
    /// The same on every attempt; at most 25 characters.
    pub nonce: String,
    /// How long ago the first attempt that may have arrived was made. Unless the platform
    /// still knows the nonce, the adapter marks the message as a possible repeat.
    pub unsure_for: Option<std::time::Duration>,
}

/// An answer that is still being written.
#[derive(Clone, Debug)]
pub struct Preview {
    /// Its text so far. The nonce is the same for every preview of one answer.
    pub outgoing: Outgoing,
    /// The message that an earlier preview made.
    pub message: Option<String>,
}
