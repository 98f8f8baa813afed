//! Places, and who can use them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Community, Message, State, User, unknown};
use crate::{
    ChatKind, PlaceKind, Platform, Standing, discord,
    error::{Result, require},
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
    /// The person whose business chat with `owner` this is.
    pub business: Option<Arc<User>>,
    /// The two sides of a DM, or those who joined a thread.
    pub members: Vec<Arc<User>>,
    pub private: bool,
    /// A locked thread, a closed topic, or a DM whose person blocked the bot.
    pub closed: bool,
    /// A thread that went quiet.
    pub archived: bool,
    pub overwrites: Vec<Overwrite>,
    /// The fields of a Discord channel that are not at their defaults, such as `type` and `position`.
    pub settings: Value,
}

#[derive(Clone)]
pub struct Overwrite {
    pub id: i64,
    pub is_member: bool,
    pub allow: u64,
    pub deny: u64,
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
            business: None,
            members: Vec::new(),
            private: false,
            closed: false,
            archived: false,
            overwrites: Vec::new(),
            settings: Value::Null,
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
        self.add_room(self.new_room_in(chat, name))
    }

    pub fn new_room_in(&self, chat: &Community, name: &str) -> Room {
        // A bot's topics have ids from the clock.
        let last_topic = self.rooms_of(chat).filter(|room| !room.owner.is_bot()).map(|room| room.id).max();
        let (kind, id) = match chat.kind {
            ChatKind::Guild => (PlaceKind::Channel, self.seed.snowflake("channel", name)),
            ChatKind::Forum => (PlaceKind::Topic, last_topic.map_or(GENERAL_TOPIC, |last| last + 1)),
            ChatKind::Group | ChatKind::Supergroup | ChatKind::Channel => (PlaceKind::Group, GENERAL_TOPIC),
        };
        let room = Room::new(name, chat.kind.platform(), kind, id, &chat.owner);
        Room { chat: Some(chat.name.clone()), settings: json!({"position": self.rooms_of(chat).count()}), ..room }
    }

    /// Removes a place with its messages and threads.
    pub fn remove_room(&mut self, name: &str) {
        self.rooms.retain(|_, room| room.name != name && room.parent.as_deref() != Some(name));
        self.logs.retain(|place, _| self.rooms.contains_key(place));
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

    /// Opens `business-<owner>-<counterpart>`. Either name may hold a hyphen.
    fn open_business_chat(&mut self, name: &str) -> Option<Room> {
        let both = name.strip_prefix("business-")?;
        let (business, counterpart) = self.businesses.keys().find_map(|owner| {
            let counterpart = both.strip_prefix(owner.as_str())?.strip_prefix('-').filter(|it| it != owner)?;
            self.person(owner).ok().zip(self.person(counterpart).ok())
        })?;
        let room = Room::new(name, Platform::Telegram, PlaceKind::Dm, counterpart.telegram, &counterpart);
        let label = format!("{} and {}", counterpart.label, business.label);
        Some(self.add_room(Room {
            label,
            members: vec![counterpart, business.clone()],
            business: Some(business),
            ..room
        }))
    }

    /// The place of this name. Naming a DM or a business chat opens it.
    pub fn room(&mut self, name: &str) -> Result<Room> {
        let known = self.rooms.get(name).cloned().or_else(|| {
            let (bot, person) = name.split_once("-dm-")?;
            let ((bot, platform), person) = (self.bot(bot).ok()?, self.person(person).ok()?);
            Some(self.open_dm(platform, &bot, &person))
        });
        known.or_else(|| self.open_business_chat(name)).ok_or_else(|| unknown("place", name))
    }

    /// Bots can open threads and topics without end, so only the newest are kept.
    pub fn forget_old_threads(&mut self) {
        let by_bots = self.rooms.values().filter(|room| room.owner.is_bot());
        if let Some(name) = by_bots.rev().nth(self.keep).map(|room| room.name.clone()) {
            self.remove_room(&name);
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
                Standing::Member | Standing::Restricted if chat.kind == ChatKind::Channel => {
                    chat.owner.name == user.name
                }
                Standing::Member => !room.closed || chat.owner.name == user.name,
                Standing::Restricted => !room.closed && chat.still_may(user, "can_send_messages"),
                Standing::Left | Standing::Kicked => false,
            },
        }
    }

    /// A person and a place, if they can see it.
    pub fn visit(&mut self, person: &str, place: &str) -> Result<(Arc<User>, Room)> {
        let (user, room) = (self.person(person)?, self.room(place)?);
        let sees = match (self.chat_of(&room), room.platform) {
            (Some(chat), Platform::Telegram) => chat.standing(&user).is_in(),
            (Some(_), Platform::Discord) => discord::permissions::in_room(self, &room, &user) != 0,
            (None, _) => room.has_member(&user),
        };
        require(sees, format!("`{person}` cannot see `{place}`"))?;
        Ok((user, room))
    }

    /// A message that a person acts on, if they can see it.
    pub fn seen_by(&mut self, person: &str, place: &str, message: &str) -> Result<(Arc<User>, Room, Message)> {
        let (user, room) = self.visit(person, place)?;
        let private = message.parse().ok().and_then(|id| self.whisper(&user, &room, id)).cloned();
        let message = private.map_or_else(|| self.message_named(&room, message), Ok)?;
        Ok((user, room, message))
    }
}
