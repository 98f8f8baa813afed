//! Everyone and everywhere that some policies name, and stand-ins for all that they do not.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Mark, Room, Venue};
use crate::{
    Document, Id, Platform,
    document::{Bot, EntryKey, Map, RouteChat, Selectors, Settings, Whom},
};

/// A set that keeps the order of the text.
pub type Set<T> = IndexSet<T, FxBuildHasher>;

/// Stand-ins get the first numbers from here on that no policy uses.
const FIRST_STAND_IN: u32 = 999_999_000;

/// The people and places of one policy, or of the two sides of an edit.
pub struct Census<'a> {
    /// The newest first.
    pub documents: Vec<&'a Document>,
    pub marks: Set<Mark>,
    /// Each chat or DMs of each bot, with the channels that are named for it.
    pub venues: Map<Venue<'a>, Set<EntryKey>>,
    /// The slugs by which chats and channels are named.
    pub place_names: FxHashSet<String>,
    ids: FxHashSet<Id>,
    stand_in: u32,
}

impl<'a> Census<'a> {
    pub fn of(documents: &[&'a Document]) -> Self {
        let (marks, venues, place_names, ids) = Default::default();
        let mut census =
            Self { documents: documents.to_vec(), marks, venues, place_names, ids, stand_in: FIRST_STAND_IN };
        documents.iter().for_each(|document| census.count(document));
        while census.stand_ins().iter().any(|id| census.names(*id)) {
            census.stand_in += 1;
        }
        census
    }

    /// Whether a policy mentions `id`.
    pub fn names(&self, id: Id) -> bool {
        self.ids.contains(&id)
    }

    /// A user that no policy mentions.
    pub fn nobody(&self, platform: Platform) -> Id {
        self.stand_in(platform, Id::DiscordUser, Id::TelegramUser)
    }

    /// A chat that no policy mentions.
    pub fn other_chat(&self, platform: Platform) -> Id {
        self.stand_in(platform, Id::DiscordGuild, |number| Id::TelegramChat(-number.cast_signed()))
    }

    /// A channel that no policy mentions.
    pub fn other_channel(&self, platform: Platform) -> Id {
        self.stand_in(platform, Id::DiscordChannel, Id::TelegramTopic)
    }

    /// A thread that no policy mentions.
    pub fn other_thread(&self) -> Id {
        Id::DiscordChannel(u64::from(self.stand_in) * 10)
    }

    /// A chat that no policy mentions, and that is not [`Self::other_chat`].
    pub fn far_chat(&self, platform: Platform) -> Id {
        let telegram = |number: u64| Id::TelegramChat(-number.cast_signed() * 10);
        self.stand_in(platform, |number| Id::DiscordGuild(number * 10), telegram)
    }

    /// The places of the bot called `bot`, each with the channels that are named for it.
    pub fn venues_of(&self, bot: &str, platform: Platform) -> impl Iterator<Item = (&Venue<'a>, &Set<EntryKey>)> {
        self.venues.iter().filter(move |(venue, _)| venue.bot == bot && venue.platform == platform)
    }

    fn stand_in(&self, platform: Platform, discord: fn(u64) -> Id, telegram: fn(u64) -> Id) -> Id {
        let make = if platform == Platform::Discord { discord } else { telegram };
        make(self.stand_in.into())
    }

    fn stand_ins(&self) -> Vec<Id> {
        let on = |at| [self.nobody(at), self.other_chat(at), self.far_chat(at), self.other_channel(at)];
        [&on(Platform::Discord)[..], &on(Platform::Telegram), &[self.other_thread()]].concat()
    }

    fn count(&mut self, document: &'a Document) {
        document.people.keys().for_each(|id| self.add_mark(Mark::of_id(*id)));
        document.groups.values().for_each(|group| self.add_selectors(group));
        self.add_members([&document.default, &document.dm]);
        document.bots.iter().for_each(|(name, bot)| self.add_bot(name, bot));
        for grant in &document.grants {
            self.add_mark(Mark::of_id(grant.to));
            self.ids.extend(grant.place);
        }
        for exception in &document.overrides {
            if let Whom::Id(id) = exception.to {
                self.add_mark(Mark::of_id(id));
            }
            self.ids.extend(exception.place);
        }
        self.ids.extend(&document.protected);
    }

    fn add_bot(&mut self, name: &'a str, bot: &'a Bot) {
        let venue = |room| Venue { bot: name, platform: bot.platform, room };
        self.add_members([&bot.default, &bot.dm].into_iter().chain(bot.hooks.chat.iter().map(|hook| &hook.set)));
        self.add_venue(venue(Room::Dms), []);
        if bot.platform == Platform::Telegram {
            self.add_venue(venue(Room::Business), []);
        }
        for (key, chat) in &bot.chats {
            self.add_members(chat.channels.values().map(|channel| &channel.value).chain([&chat.settings]));
            self.add_venue(venue(Room::Chat(key.clone())), chat.channels.keys().cloned());
        }
        for route in &bot.routes {
            route.senders.iter().for_each(|senders| self.add_selectors(senders));
            self.ids.extend(route.channel);
            if let Some(RouteChat::Id(chat)) = route.chat {
                self.add_venue(venue(Room::Chat(EntryKey::Id(chat))), route.channel.map(EntryKey::Id));
            }
        }
        self.add_venue(venue(Room::Chat(EntryKey::Any)), []);
        for text in bot.hooks.conditions().flat_map(|(_, condition)| condition.source().split(['"', '\''])) {
            self.ids.extend(text.parse::<Id>());
            Mark::of_quote(text).into_iter().for_each(|mark| self.add_mark(mark));
        }
    }

    fn add_venue(&mut self, venue: Venue<'a>, channels: impl IntoIterator<Item = EntryKey>) {
        let channels: Vec<_> = channels.into_iter().filter(|channel| *channel != EntryKey::Any).collect();
        let chat = if let Room::Chat(chat) = &venue.room { Some(chat) } else { None };
        for key in channels.iter().chain(chat) {
            match key {
                EntryKey::Id(id) => self.ids.extend([*id]),
                EntryKey::Name(slug) => self.place_names.extend([slug.clone()]),
                EntryKey::Any => {}
            }
        }
        self.venues.entry(venue).or_default().extend(channels);
    }

    fn add_members(&mut self, levels: impl IntoIterator<Item = &'a Settings>) {
        levels.into_iter().filter_map(|level| level.members.as_ref()).for_each(|members| self.add_selectors(members));
    }

    fn add_selectors(&mut self, selectors: &Selectors) {
        selectors.list().iter().filter_map(Mark::of_selector).for_each(|mark| self.add_mark(mark));
    }

    fn add_mark(&mut self, mark: Mark) {
        if let Mark::Sender(id) | Mark::Role(id) = mark {
            self.ids.insert(id);
        }
        self.marks.insert(mark);
    }
}
