//! Commands, presses and submitted forms, which a bot has to answer.

use std::sync::Arc;

use serde_json::Value;

use super::{Room, State, User};
use crate::{clock, seed::secret};

/// A Discord interaction, or a Telegram callback query.
#[derive(Clone)]
pub struct Interaction {
    pub id: i64,
    pub token: String,
    pub at: i64,
    pub bot: Arc<User>,
    pub person: Arc<User>,
    pub place: String,
    pub trigger: Trigger,
    /// The message whose button began it.
    pub source: Option<i64>,
    pub response: Option<Response>,
}

/// What the person did, numbered as Discord's types of interaction.
#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    Command = 2,
    Press = 3,
    Autocomplete = 4,
    Form = 5,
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
    pub fn new(trigger: Trigger, bot: &Arc<User>, person: &Arc<User>, room: &Room, source: Option<i64>) -> Self {
        Self {
            id: clock::snowflake(),
            token: secret(),
            at: clock::now(),
            bot: bot.clone(),
            person: person.clone(),
            place: room.name.clone(),
            trigger,
            source,
            response: None,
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
        self.interactions.push(interaction, 0, self.keep);
    }
}
