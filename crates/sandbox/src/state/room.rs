//! Places, and the messages in them.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use super::{Community, State, User, unknown};
use crate::{
    ChatKind, Event, PlaceKind, Platform, Standing, clock, discord, error::Result, queue::weigh, transcript::Styled,
};

/// The topic of a forum's messages that have none.
pub const GENERAL_TOPIC: i64 = 1;

/// A place to write in.
#[derive(Clone)]
pub struct Room {
    pub name: String,
    pub label: String,
    pub platform: Platform,
    pub kind: PlaceKind,
    /// The Discord channel, the Telegram topic, or the person of a Telegram DM.
    pub id: i64,
    pub chat: Option<String>,
    /// The channel that a thread is in.
    pub parent: Option<String>,
    /// Who opened it.
    pub owner: Arc<User>,
    /// The two sides of a DM, or those who joined a thread.
    pub members: Vec<Arc<User>>,
    pub private: bool,
    /// A locked thread, a closed topic, or a DM whose person blocked the bot.
    pub closed: bool,
    /// A thread that went quiet.
    pub archived: bool,
    pub overwrites: Vec<Overwrite>,
}

#[derive(Clone)]
pub struct Overwrite {
    pub id: i64,
    pub is_member: bool,
    pub allow: u64,
    pub deny: u64,
}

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
    pub pings: discord::mentions::Pings,
    /// Posted as the chat itself.
    pub anonymous: bool,
}

impl Message {
    pub fn new(platform: Platform, author: &Arc<User>, content: Styled, reply_to: Option<i64>) -> Self {
        let id = if platform == Platform::Discord { clock::snowflake() } else { clock::tick() };
        let (author, at) = (author.clone(), clock::now());
        Self { id, author, at, content, reply_to, nonce: None, pings: Default::default(), anonymous: false }
    }
}

impl Room {
    fn new(name: &str, platform: Platform, kind: PlaceKind, id: i64, owner: &Arc<User>) -> Self {
        Self {
            name: name.to_owned(),
            label: name.to_owned(),
            platform,
            kind,
            id,
            chat: None,
            parent: None,
            owner: owner.clone(),
            members: Vec::new(),
            private: false,
            closed: false,
            archived: false,
            overwrites: Vec::new(),
        }
    }

    /// A thread in this channel.
    pub fn thread(&self, name: &str, id: i64, owner: &Arc<User>) -> Self {
        let thread = Self::new(name, self.platform, PlaceKind::Thread, id, owner);
        Self { chat: self.chat.clone(), parent: Some(self.name.clone()), members: vec![owner.clone()], ..thread }
    }

    pub fn has_member(&self, user: &User) -> bool {
        self.members.iter().any(|member| member.name == user.name)
    }

    /// The `message_thread_id` of a topic other than General.
    pub fn topic(&self) -> Option<i64> {
        (self.kind == PlaceKind::Topic && self.id != GENERAL_TOPIC).then_some(self.id)
    }
}

impl State {
    pub fn add_room(&mut self, room: Room) -> Room {
        self.rooms.insert(room.name.clone(), room.clone());
        room
    }

    /// Adds a channel, a topic, or a plain group's one place.
    pub fn add_room_to(&mut self, chat: &Community, name: &str) -> Room {
        let (kind, id) = match chat.kind {
            ChatKind::Guild => (PlaceKind::Channel, self.seed.snowflake("channel", name)),
            ChatKind::Forum => (PlaceKind::Topic, GENERAL_TOPIC + self.rooms_of(chat).count() as i64),
            ChatKind::Group | ChatKind::Supergroup => (PlaceKind::Group, GENERAL_TOPIC),
        };
        let room = Room::new(name, chat.kind.platform(), kind, id, &chat.owner);
        self.add_room(Room { chat: Some(chat.name.clone()), ..room })
    }

    pub fn open_dm(&mut self, platform: Platform, bot: &Arc<User>, person: &Arc<User>) -> Room {
        let name = format!("{}-dm-{}", bot.name, person.name);
        self.rooms.get(&name).cloned().unwrap_or_else(|| {
            let id = if platform == Platform::Discord { self.seed.snowflake("dm", &name) } else { person.telegram };
            let room = Room::new(&name, platform, PlaceKind::Dm, id, person);
            let label = format!("{} and {}", person.label, bot.label);
            self.add_room(Room { label, members: vec![person.clone(), bot.clone()], ..room })
        })
    }

    /// The place of this name. Naming a DM opens it.
    pub fn room(&mut self, name: &str) -> Result<Room> {
        let known = self.rooms.get(name).cloned().or_else(|| {
            let (bot, person) = name.split_once("-dm-")?;
            let ((bot, platform), person) = (self.bot(bot).ok()?, self.person(person).ok()?);
            Some(self.open_dm(platform, &bot, &person))
        });
        known.ok_or_else(|| unknown("place", name))
    }

    /// Bots can open threads without end, so only the newest are kept.
    pub fn forget_old_threads(&mut self) {
        let by_bots = self.rooms.values().filter(|room| room.owner.is_bot());
        if let Some(name) = by_bots.rev().nth(self.keep).map(|room| room.name.clone()) {
            self.rooms.shift_remove(&name);
            self.logs.remove(&name);
        }
    }

    pub fn rooms_of(&self, chat: &Community) -> impl Iterator<Item = &Room> {
        self.rooms.values().filter(|room| room.chat.as_ref() == Some(&chat.name))
    }

    pub fn chat_of(&self, room: &Room) -> Option<&Community> {
        self.chats.get(room.chat.as_ref()?)
    }

    pub fn parent_of(&self, room: &Room) -> Option<&Room> {
        self.rooms.get(room.parent.as_ref()?)
    }

    /// The bots in a place's chat, or the one in a DM.
    pub fn bots_near(&self, room: &Room) -> Vec<Arc<User>> {
        let in_dm = || room.members.iter().filter(|user| user.is_bot()).cloned().collect();
        self.chat_of(room).map_or_else(in_dm, Community::bots)
    }

    pub fn can_write(&self, room: &Room, user: &User) -> bool {
        match (self.chat_of(room), room.platform) {
            (None, _) => room.has_member(user) && !room.closed,
            (Some(_), Platform::Discord) => discord::permissions::to_write(self, room, user).is_ok(),
            (Some(chat), Platform::Telegram) => match chat.standing(user) {
                Standing::Admin => true,
                Standing::Member => !room.closed || chat.owner.name == user.name,
                Standing::Restricted | Standing::Left | Standing::Kicked => false,
            },
        }
    }

    pub fn messages(&self, room: &Room) -> impl DoubleEndedIterator<Item = &Message> + use<'_> {
        self.logs.get(&room.name).into_iter().flat_map(|log| &log.messages)
    }

    pub fn message(&self, room: &Room, id: i64) -> Option<&Message> {
        self.messages(room).rfind(|message| message.id == id)
    }

    /// Stores a message, and records it.
    pub fn store(&mut self, room: &Room, message: &Message) {
        let (author, place) = (message.author.name.clone(), room.name.clone());
        let log = self.logs.entry(place.clone()).or_default();
        log.typing.remove(&message.author.username);
        log.messages.push_back(message.clone());
        let Styled { text, entities } = &message.content;
        let bytes = text.len() + weigh(entities) + size_of_val(entities.as_slice());
        for oldest in self.arrivals.push(place.clone(), bytes, self.keep) {
            if let Some(Log { messages, .. }) = self.logs.get_mut(&oldest) {
                messages.pop_front();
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

    pub fn show_typing(&mut self, room: &Room, bot: &User, milliseconds: i64) {
        let log = self.logs.entry(room.name.clone()).or_default();
        log.typing.insert(bot.username.clone(), clock::now() + milliseconds);
        self.note(Event::Typing { bot: bot.name.clone(), place: room.name.clone() });
    }
}
