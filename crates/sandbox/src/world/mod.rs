//! The handle by which tests and the control API steer a world.

mod bots;
mod changes;
mod commands;
mod forums;
mod messages;
mod opening;
mod presses;
mod waits;

use std::sync::Arc;

pub use bots::BotSettings;
pub use messages::{Attachment, Say};
use parking_lot::{Mutex, MutexGuard};

use crate::{
    Bot, Chat, Description, Entry, Line, Person, Place, Script, Transcript, clock, error::Result, state::State,
};

/// How long after the last thing happened in it a world counts as in use.
const IN_USE_MS: i64 = 600_000;

/// Bots, made-up people and places, each known by a name.
#[derive(Clone)]
pub struct World(Arc<Mutex<State>>);

impl World {
    pub(crate) fn new(state: State) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock()
    }

    /// When it was last used, unless a test or a connection holds it, or that was a moment ago.
    pub(crate) fn unused_since(&self) -> Option<i64> {
        let last = self.lock().record.last_at();
        (Arc::strong_count(&self.0) == 1 && last + IN_USE_MS < clock::now()).then_some(last)
    }

    /// Everything in the world.
    pub fn describe(&self) -> Description {
        self.lock().describe()
    }

    /// A bot, with its current token.
    pub fn bot(&self, name: &str) -> Result<Bot> {
        let state = self.lock();
        let (bot, platform) = state.bot(name)?;
        Ok(state.describe_bot(&bot, platform))
    }

    /// A person.
    pub fn person(&self, name: &str) -> Result<Person> {
        let state = self.lock();
        Ok(state.describe_person(&*state.person(name)?))
    }

    /// A guild or group.
    pub fn chat(&self, name: &str) -> Result<Chat> {
        Ok(self.lock().chat(name)?.describe())
    }

    /// A place.
    pub fn place(&self, name: &str) -> Result<Place> {
        let mut state = self.lock();
        let room = state.room(name)?;
        Ok(state.describe_room(&room))
    }

    /// The key to the scripted model.
    pub fn api_key(&self) -> String {
        self.lock().seed.api_key()
    }

    /// What was written in a place, and who is typing there.
    pub fn transcript(&self, place: &str) -> Result<Transcript> {
        let mut state = self.lock();
        let room = state.room(place)?;
        let typing = state.logs.get(place).into_iter().flat_map(|log| &log.typing);
        Ok(Transcript {
            messages: state.messages(&room).map(|message| state.describe_message(&room, message)).collect(),
            typing: typing.filter(|(_, until)| **until > clock::now()).map(|(bot, _)| bot.clone()).collect(),
        })
    }

    /// The messages that only this person sees, on either platform, oldest first.
    pub fn whispers(&self, person: &str) -> Result<Vec<Line>> {
        let state = self.lock();
        Ok(state.describe_whispers(&*state.person(person)?))
    }

    /// The whole record.
    pub fn record(&self) -> Vec<Entry> {
        self.record_after(0)
    }

    /// The record's entries after the one numbered `seq`.
    pub fn record_after(&self, seq: u64) -> Vec<Entry> {
        self.lock().record.after(seq).cloned().collect()
    }

    /// Each mismatch with the platforms' API descriptions so far.
    pub fn violations(&self) -> Vec<String> {
        self.lock().violations.clone()
    }

    /// The same, for a test that causes them on purpose: they no longer fail it.
    pub fn take_violations(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().violations)
    }

    /// Sets how many messages, record entries, and updates or events for a bot, are kept.
    pub fn keep(&self, limit: usize) {
        self.lock().keep = limit;
    }

    /// Tells the model how to answer.
    pub fn script(&self, script: Script) {
        self.lock().scripts.add(script);
    }

    /// Lets the model's held answers go, and stops holding later ones.
    pub fn release(&self) {
        self.lock().scripts.release();
    }
}
