//! Places as a policy tells them apart.

use super::Census;
use crate::{Channel, Chat, Event, Id, Platform, document::EntryKey};

/// One bot's DMs, or one of its chats.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Venue<'a> {
    pub bot: &'a str,
    pub platform: Platform,
    pub room: Room,
}

/// Which of a bot's places a [`Venue`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Room {
    Dms,
    Business,
    /// [`EntryKey::Any`] stands for the chats that are not named.
    Chat(EntryKey),
}

/// A venue, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot<'a> {
    pub venue: Venue<'a>,
    /// `None` for all of it; [`EntryKey::Any`] for the channels that are not named.
    pub channel: Option<EntryKey>,
}

impl<'a> Venue<'a> {
    /// One of its channels, or all of it.
    pub fn spot(&self, channel: Option<EntryKey>) -> Spot<'a> {
        Spot { venue: self.clone(), channel }
    }

    /// Moves `event` to one of its channels.
    pub fn enter(&self, channel: &EntryKey, event: &mut Event, census: &Census<'_>) {
        self.bot.clone_into(&mut event.bot);
        event.business = self.room == Room::Business;
        event.thread = event.thread.take().filter(|thread| !census.names(thread.id));
        let Room::Chat(chat) = &self.room else {
            (event.chat, event.channel, event.thread) = (None, None, None);
            return;
        };
        let (id, name) = identify(chat, census.other_chat(self.platform));
        event.chat = Some(Chat { id, name, added_by_owner: event.chat.as_ref().is_some_and(|old| old.added_by_owner) });
        let (id, name) = identify(channel, census.other_channel(self.platform));
        event.channel = Some(Channel { id, name });
    }
}

/// An id and a name that `key` matches.
fn identify(key: &EntryKey, stand_in: Id) -> (Id, String) {
    match key {
        EntryKey::Id(id) => (*id, String::new()),
        EntryKey::Name(slug) => (stand_in, slug.clone()),
        EntryKey::Any => (stand_in, String::new()),
    }
}
