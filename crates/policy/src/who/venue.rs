//! Places as a policy tells them apart.

use super::Census;
use crate::{
    Channel, Chat, Event, Id, Platform,
    document::{EntryKey, slug},
};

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

impl Spot<'_> {
    /// Whether all of `other` lies in it.
    pub fn contains(&self, other: &Self) -> bool {
        self.venue == other.venue && (self.channel.is_none() || self.channel == other.channel)
    }
}

impl<'a> Venue<'a> {
    /// One of its channels, or all of it.
    pub fn spot(&self, channel: Option<EntryKey>) -> Spot<'a> {
        Spot { venue: self.clone(), channel }
    }
}

impl<'a> Census<'a> {
    /// The narrowest spot that is named for `bot` and that `event` lies in.
    pub fn locate(&self, bot: &'a str, event: &Event) -> Spot<'a> {
        let venue = |room| Venue { bot, platform: event.sender.id.platform(), room };
        let Some(chat) = event.chat.as_ref().filter(|_| !event.business) else {
            return venue(if event.business { Room::Business } else { Room::Dms }).spot(None);
        };
        let mut named =
            [EntryKey::Id(chat.id), EntryKey::Name(slug(&chat.name))].into_iter().map(Room::Chat).map(venue);
        let venue = named.find(|it| self.venues.contains_key(it)).unwrap_or_else(|| venue(Room::Chat(EntryKey::Any)));
        let Some(channels) = self.venues.get(&venue).filter(|channels| !channels.is_empty()) else {
            return venue.spot(None);
        };
        let thread = event.thread.iter().map(|thread| EntryKey::Id(thread.id));
        let channel = event.channel.iter().flat_map(|it| [EntryKey::Id(it.id), EntryKey::Name(slug(&it.name))]);
        venue.spot(Some(thread.chain(channel).find(|key| channels.contains(key)).unwrap_or(EntryKey::Any)))
    }

    /// `event`, moved to `spot`. Names that no entry matches stay, since a hook may look at them.
    pub fn moved(&self, event: &Event, spot: &Spot<'_>) -> Event {
        let mut event = event.clone();
        let Venue { bot, platform, room } = &spot.venue;
        (*bot).clone_into(&mut event.bot);
        event.business = *room == Room::Business;
        event.thread = event.thread.take().filter(|thread| !self.names(thread.id));
        let Room::Chat(key) = room else {
            (event.chat, event.channel, event.thread) = (None, None, None);
            return event;
        };
        let (name, added_by_owner) = event.chat.take().map(|chat| (chat.name, chat.added_by_owner)).unwrap_or_default();
        let (id, name) = self.identify(key, self.other_chat(*platform), name);
        event.chat = Some(Chat { id, name, added_by_owner });
        let name = event.channel.take().map(|channel| channel.name).unwrap_or_default();
        let key = spot.channel.as_ref().unwrap_or(&EntryKey::Any);
        let (id, name) = self.identify(key, self.other_channel(*platform), name);
        event.channel = Some(Channel { id, name });
        event
    }

    /// An id and a name that `key` matches.
    fn identify(&self, key: &EntryKey, stand_in: Id, name: String) -> (Id, String) {
        let name = if name.is_empty() || self.place_names.contains(&slug(&name)) { String::new() } else { name };
        match key {
            EntryKey::Id(id) => (*id, name),
            EntryKey::Name(slug) => (stand_in, slug.clone()),
            EntryKey::Any => (stand_in, name),
        }
    }
}
