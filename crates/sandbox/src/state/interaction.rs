//! Presses and submitted forms, which a bot has to answer.

use std::sync::Arc;

use serde_json::Value;

use super::{Message, Room, State, User};
use crate::{Event, clock, queue::BYTES_PER_ITEM, seed::secret};

/// A Discord interaction, or a Telegram callback query.
#[derive(Clone)]
pub struct Interaction {
    pub id: i64,
    pub token: String,
    pub at: i64,
    pub bot: Arc<User>,
    pub person: Arc<User>,
    pub place: String,
    /// The message whose button began it.
    pub source: i64,
    pub is_form: bool,
    pub response: Option<Response>,
    /// The answers that only the person sees.
    pub private: Vec<Message>,
}

/// How a bot first answered.
#[derive(Clone, Copy)]
pub enum Response {
    /// With something that is no message.
    Bare,
    /// It promised a message.
    Deferred { private: bool },
    /// This message counts as the original response.
    Message(i64),
}

/// A Discord modal that someone has open.
#[derive(Clone)]
pub struct Form {
    pub opened_by: Interaction,
    pub custom_id: String,
    pub components: Vec<Value>,
}

impl Interaction {
    pub fn new(person: &Arc<User>, room: &Room, source: &Message) -> Self {
        Self {
            id: clock::snowflake(),
            token: secret(),
            at: clock::now(),
            bot: source.author.clone(),
            person: person.clone(),
            place: room.name.clone(),
            source: source.id,
            is_form: false,
            response: None,
            private: Vec::new(),
        }
    }

    pub fn is_older_than(&self, milliseconds: i64) -> bool {
        clock::now() > self.at + milliseconds
    }
}

impl State {
    pub fn interaction(&self, token: &str) -> Option<&Interaction> {
        self.interactions.iter().rfind(|interaction| interaction.token == token)
    }

    /// Adds an interaction, or replaces its earlier self.
    pub fn save_interaction(&mut self, interaction: Interaction) {
        let earlier = self.interactions.iter().position(|earlier| earlier.id == interaction.id);
        earlier.and_then(|index| self.interactions.remove(index));
        let bytes = BYTES_PER_ITEM * interaction.private.len();
        self.interactions.push(interaction, bytes, self.keep);
    }

    /// Records something that only the person behind an interaction sees.
    pub fn tell(&mut self, interaction: &Interaction, text: &str) {
        let (bot, person) = (interaction.bot.name.clone(), interaction.person.name.clone());
        self.note(Event::Told { bot, person, text: text.to_owned() });
    }
}
