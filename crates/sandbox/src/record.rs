//! What happened in a world, in order.

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use crate::{
    Scope, Turn, clock,
    queue::{Queue, weigh},
};

/// One line of the record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Counts from 1, without gaps.
    pub seq: u64,
    /// Unix milliseconds.
    pub at: i64,
    #[serde(flatten)]
    pub event: Event,
}

/// Something that happened. People, bots and places go by their names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// A person wrote.
    Said { person: String, place: String, message: String, text: String },
    /// A bot's message was stored, whether or not the bot learnt of it.
    Stored {
        bot: String,
        place: String,
        message: String,
        text: String,
        nonce: Option<String>,
        reply_to: Option<String>,
        pinged: Vec<String>,
    },
    /// A bot changed the text or the buttons of its message.
    Edited { bot: String, place: String, message: String, text: String, pinged: Vec<String> },
    /// A Telegram bot showed a preview of a message.
    Draft { bot: String, place: String, text: String },
    /// A bot showed, or changed, something that only this person sees.
    Told { bot: String, person: String, text: String },
    /// A bot offered values for an option that a person is typing.
    Choices { bot: String, person: String, values: Vec<String> },
    /// A bot replaced its commands: on Discord in the scope `global`, on Telegram in one of that type.
    Commands { bot: String, scope: String, names: Vec<String> },
    /// A bot opened a Discord modal.
    Form { bot: String, person: String, title: String },
    /// A bot did something other than to write or edit text. `detail` names what it acted on.
    Acted { bot: String, operation: String, place: Option<String>, detail: String },
    /// A bot showed that it is typing.
    Typing { bot: String, place: String },
    /// A bot's HTTP request was answered.
    Request {
        bot: String,
        operation: String,
        place: Option<String>,
        status: u16,
        /// Seconds.
        retry_after: Option<f64>,
        scope: Option<Scope>,
        /// A fault shaped the answer.
        injected: bool,
    },
    /// A bot asked for a new Discord session.
    Identify { bot: String, shard: u32, shards: u32, intents: u64, accepted: bool },
    /// A bot asked to go on with a Discord session after the sequence number `from`.
    Resume { bot: String, from: u64, accepted: bool },
    /// A gateway socket ended.
    Closed { bot: String, code: Option<u16>, by_bot: bool },
    /// A `getUpdates` call began.
    Poll { bot: String, offset: Option<i64> },
    /// An update was posted to a webhook. There is no status if nothing answered.
    Webhook { bot: String, update: i64, status: Option<u16> },
    /// The model was asked.
    Model {
        model: String,
        messages: Vec<Turn>,
        tools: Vec<String>,
        #[serde(default)]
        images: usize,
        status: u16,
    },
    /// A request or a reply does not match the platform's API description.
    Violation { bot: String, operation: String, problem: String },
}

#[derive(Default)]
pub(crate) struct Record {
    entries: Queue<Entry>,
    /// Waiters watch the newest sequence number.
    pub newest: watch::Sender<u64>,
}

impl Record {
    pub fn push(&mut self, event: Event, keep: usize) {
        let seq = *self.newest.borrow() + 1;
        let bytes = weigh(&event);
        self.entries.push(Entry { seq, at: clock::now(), event }, bytes, keep);
        self.newest.send_replace(seq);
    }

    /// Has waiters look again, after a change that leaves no entry.
    pub fn wake(&self) {
        self.newest.send_modify(|_| {});
    }

    pub fn after(&self, seq: u64) -> impl Iterator<Item = &Entry> {
        self.entries.newest(self.newest.borrow().saturating_sub(seq) as usize)
    }

    /// When the last thing happened, or 0.
    pub fn last_at(&self) -> i64 {
        self.entries.iter().next_back().map_or(0, |entry| entry.at)
    }
}
