//! Messages, and what they carry.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use indexmap::IndexMap;
use serde_json::Value;

use super::{File, Room, State, User, unknown};
use crate::{Event, Platform, clock, discord::mentions::Pings, error::Result, queue::weigh, transcript::Styled};

#[derive(Default)]
pub struct Log {
    pub messages: VecDeque<Message>,
    /// Until when each bot is typing, by username.
    pub typing: BTreeMap<String, i64>,
}

#[derive(Clone)]
pub struct Message {
    pub id: i64,
    pub author: Arc<User>,
    pub at: i64,
    pub content: Styled,
    pub reply_to: Option<i64>,
    pub nonce: Option<String>,
    pub pings: Pings,
    pub edited_at: Option<i64>,
    pub pinned_at: Option<i64>,
    pub keyboard: Keyboard,
    /// Who reacted with each emoji. A custom one is `name:id`.
    pub reactions: IndexMap<String, Vec<Arc<User>>>,
    pub files: Vec<File>,
    pub poll: Option<Box<Poll>>,
    /// Names and ids.
    pub stickers: Vec<(String, i64)>,
    /// Further fields of the platform's object, which never change.
    pub extra: Value,
}

/// The buttons under a message.
#[derive(Clone, Default)]
pub struct Keyboard {
    /// As the platform hands it back; null if there are no buttons.
    pub markup: Value,
    pub buttons: Vec<Button>,
}

#[derive(Clone)]
pub struct Button {
    pub label: String,
    /// What a press tells the bot. A link or a disabled button tells it nothing.
    pub data: Option<String>,
    /// What it opens instead: a page or a Mini App.
    pub link: Option<String>,
}

#[derive(Clone)]
pub struct Poll {
    pub question: String,
    /// Each with the names of its voters.
    pub answers: Vec<(String, Vec<String>)>,
    pub multiple: bool,
    pub anonymous: bool,
    pub ends_at: Option<i64>,
}

impl Poll {
    pub fn is_over(&self) -> bool {
        self.ends_at.is_some_and(|end| end <= clock::now())
    }
}

impl Message {
    pub fn new(platform: Platform, author: &Arc<User>, content: Styled, reply_to: Option<i64>) -> Self {
        Self {
            id: if platform == Platform::Discord { clock::snowflake() } else { clock::tick() },
            author: author.clone(),
            at: clock::now(),
            content,
            reply_to,
            nonce: None,
            pings: Pings::default(),
            edited_at: None,
            pinned_at: None,
            keyboard: Keyboard::default(),
            reactions: IndexMap::new(),
            files: Vec::new(),
            poll: None,
            stickers: Vec::new(),
            extra: Value::Object(Default::default()),
        }
    }

    pub fn is_by(&self, user: &User) -> bool {
        self.author.name == user.name
    }

    pub fn react(&mut self, user: &Arc<User>, emoji: &str) {
        let users = self.reactions.entry(emoji.to_owned()).or_default();
        if users.iter().all(|known| known.name != user.name) {
            users.push(user.clone());
        }
    }

    /// Takes back someone's reaction with this emoji, or with any.
    pub fn unreact(&mut self, user: &User, emoji: Option<&str>) {
        self.reactions.retain(|used, users| {
            users.retain(|known| known.name != user.name || emoji.is_some_and(|emoji| emoji != used));
            !users.is_empty()
        });
    }

    pub(super) fn bytes(&self) -> usize {
        let Styled { text, entities } = &self.content;
        text.len() + weigh(entities) + size_of_val(entities.as_slice()) + weigh(&self.keyboard.markup)
    }
}

impl State {
    pub fn messages(&self, room: &Room) -> impl DoubleEndedIterator<Item = &Message> + use<'_> {
        self.logs.get(&room.name).into_iter().flat_map(|log| &log.messages)
    }

    pub fn message(&self, room: &Room, id: i64) -> Option<&Message> {
        self.messages(room).rfind(|message| message.id == id)
    }

    /// A message by its id in a transcript.
    pub fn message_named(&self, room: &Room, id: &str) -> Result<Message> {
        id.parse().ok().and_then(|id| self.message(room, id)).cloned().ok_or_else(|| unknown("message", id))
    }

    /// Stores a message, and records it.
    pub fn store(&mut self, room: &Room, message: &Message) {
        let (author, place) = (message.author.name.clone(), room.name.clone());
        let log = self.logs.entry(place.clone()).or_default();
        log.typing.remove(&message.author.username);
        log.messages.push_back(message.clone());
        for (place, oldest) in self.arrivals.push((place.clone(), message.id), message.bytes(), self.keep) {
            if let Some(Log { messages, .. }) = self.logs.get_mut(&place) {
                messages.pop_front_if(|message| message.id == oldest);
                // Or each place would hold on to room for as many messages as it ever had.
                messages.shrink_to(2 * messages.len());
            }
        }
        let (id, text) = (message.id.to_string(), message.content.text.clone());
        self.note(if message.author.is_bot() {
            let (nonce, reply_to) = (message.nonce.clone(), message.reply_to.map(|id| id.to_string()));
            Event::Stored { bot: author, place, message: id, text, nonce, reply_to, pinged: message.pings.names() }
        } else {
            Event::Said { person: author, place, message: id, text }
        });
    }

    /// Puts a message in the place of its earlier self.
    pub fn replace(&mut self, room: &Room, message: &Message) {
        let mut stored = self.logs.get_mut(&room.name).into_iter().flat_map(|log| &mut log.messages);
        if let Some(earlier) = stored.rfind(|earlier| earlier.id == message.id) {
            earlier.clone_from(message);
        }
        self.record.wake();
    }

    /// Stores new text or buttons, and records a bot's.
    pub fn store_edit(&mut self, room: &Room, message: &mut Message) {
        message.edited_at = Some(clock::now());
        self.replace(room, message);
        if message.author.is_bot() {
            self.note(Event::Edited {
                bot: message.author.name.clone(),
                place: room.name.clone(),
                message: message.id.to_string(),
                text: message.content.text.clone(),
                pinged: message.pings.names(),
            });
        }
    }

    pub fn remove_message(&mut self, room: &Room, id: i64) {
        self.logs.entry(room.name.clone()).and_modify(|log| log.messages.retain(|message| message.id != id));
    }

    pub fn show_typing(&mut self, room: &Room, bot: &User, milliseconds: i64) {
        let log = self.logs.entry(room.name.clone()).or_default();
        log.typing.insert(bot.username.clone(), clock::now() + milliseconds);
        self.note(Event::Typing { bot: bot.name.clone(), place: room.name.clone() });
    }
}
