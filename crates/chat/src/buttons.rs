//! Buttons under a message, and presses on them.

use postern_policy::Event;

use crate::{Address, Chunk};

/// One button. A message has at most ten.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Button {
    /// At most 80 characters.
    pub label: String,
    /// Comes back in a [`Press`]; at most 64 bytes.
    pub data: String,
    pub tone: Tone,
}

/// How a button looks, where the platform has colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Yes,
    No,
    Neutral,
    /// It opens the URL that is its `data`, and gives no press.
    Link,
    /// The same as a Telegram Mini App, which works only in the bot's own DM.
    App,
}

/// A button was pressed or a form sent. Only `event.sender` is vouched for: `data` may be anything.
#[derive(Clone)]
pub struct Press {
    /// The same for a redelivery, and for no other press.
    pub key: String,
    /// With `press` set, and the id of the message that has the button, if the platform gave it.
    pub event: Event,
    pub display_name: String,
    pub address: Address,
    pub data: String,
    /// What was typed into a form.
    pub text: Option<String>,
    /// Whether [`PressReply::Form`] can be shown.
    pub takes_forms: bool,
    /// What the adapter needs to answer it. It may be a secret.
    pub handle: String,
}

impl std::fmt::Debug for Press {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Press").field("event", &self.event).field("data", &self.data).finish_non_exhaustive()
    }
}

/// The answer to a press, which only the person who pressed sees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PressReply {
    /// Plain text of at most 200 characters.
    Note(String),
    /// A form with one text box. Sending it gives a press with this `data`.
    Form { title: String, data: String },
    /// The private message that has the button now reads like this.
    Page { chunk: Chunk, buttons: Vec<Button> },
}
