//! The messages that only one person sees.

use super::{Message, Room, State, User};
use crate::{Event, Line};

pub struct Whisper {
    person: String,
    place: String,
    message: Message,
}

impl State {
    pub fn whisper(&self, person: &User, room: &Room, id: i64) -> Option<&Message> {
        let found = self.whispers.iter().rfind(|whisper| whisper.message.id == id);
        found.filter(|it| it.person == person.name && it.place == room.name).map(|whisper| &whisper.message)
    }

    pub fn describe_whispers(&self, person: &User) -> Vec<Line> {
        let theirs = self.whispers.iter().filter(|whisper| whisper.person == person.name);
        theirs.filter_map(|it| Some(self.describe_message(self.rooms.get(&it.place)?, &it.message))).collect()
    }

    /// Adds one, or replaces its earlier self, and records it.
    pub fn save_whisper(&mut self, person: &User, room: &Room, message: &Message) {
        let earlier = self.whispers.iter_mut().find(|whisper| whisper.message.id == message.id);
        if let Some(earlier) = earlier {
            earlier.message.clone_from(message);
        } else {
            let whisper = Whisper { person: person.name.clone(), place: room.name.clone(), message: message.clone() };
            self.whispers.push(whisper, message.bytes(), self.keep);
        }
        self.tell(&message.author, person, &message.content.text);
    }

    /// Whether there was one with this id.
    pub fn remove_whisper(&mut self, id: i64) -> bool {
        let index = self.whispers.iter().position(|whisper| whisper.message.id == id);
        index.and_then(|index| self.whispers.remove(index)).is_some()
    }

    pub fn tell(&mut self, bot: &User, person: &User, text: &str) {
        self.note(Event::Told { bot: bot.name.clone(), person: person.name.clone(), text: text.to_owned() });
    }
}
