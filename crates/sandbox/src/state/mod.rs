//! Everything that a world holds. One lock guards it, and is never held across a wait.

mod chat;
mod demo;
mod describe;
mod file;
mod interaction;
mod message;
mod room;
mod whisper;

use std::{collections::HashMap, sync::Arc};

use actix_web::web::Bytes;
pub use chat::{Community, GuildRole};
pub use file::File;
use indexmap::IndexMap;
pub use interaction::{Form, Interaction, Response, Trigger};
pub use message::{Button, Keyboard, Log, Message, Poll};
pub use room::{GENERAL_TOPIC, Overwrite, Room};

use crate::{
    Error, Event, Platform,
    clock::Window,
    discord,
    error::{Result, require},
    fault::Faults,
    model::Scripts,
    queue::Queue,
    record::Record,
    seed::Seed,
    sign_in::Grant,
    telegram,
};

const MAX_VIOLATIONS: usize = 100;

/// A person or a bot. A person has an id on each platform.
pub struct User {
    pub name: String,
    pub label: String,
    pub username: String,
    /// The one platform of a bot.
    pub bot: Option<Platform>,
    pub discord: i64,
    pub telegram: i64,
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.bot.is_some()
    }

    pub fn is_on(&self, platform: Platform) -> bool {
        self.bot.is_none_or(|own| own == platform)
    }

    pub fn id(&self, platform: Platform) -> i64 {
        match platform {
            Platform::Discord => self.discord,
            Platform::Telegram => self.telegram,
        }
    }
}

pub struct State {
    pub seed: Seed,
    /// How many entries each queue keeps.
    pub keep: usize,
    pub users: IndexMap<String, Arc<User>>,
    pub chats: IndexMap<String, Community>,
    pub rooms: IndexMap<String, Room>,
    pub logs: HashMap<String, Log>,
    /// The place and id of each message that is kept, oldest first. It bounds all the logs together.
    arrivals: Queue<(String, i64)>,
    files: Queue<(File, Bytes)>,
    pub interactions: Queue<Interaction>,
    whispers: Queue<whisper::Whisper>,
    /// The bot that each person has connected to their Telegram account.
    pub businesses: HashMap<String, telegram::business::Connection>,
    /// The modal that each person has open.
    pub forms: HashMap<String, Form>,
    /// How many tokens each bot has had revoked.
    pub revocations: HashMap<String, u16>,
    pub discord: HashMap<i64, discord::Account>,
    pub telegram: HashMap<i64, telegram::Account>,
    /// Discord counts these per address. Counting per world keeps one world from getting another banned.
    pub invalid_requests: Window,
    pub grants: Queue<Grant>,
    pub scripts: Scripts,
    pub faults: Faults,
    pub record: Record,
    /// The first few. Unlike in the record, later traffic can't push them out.
    pub violations: Vec<String>,
}

fn unknown(kind: &'static str, name: &str) -> Error {
    Error::Unknown { kind, name: name.to_owned() }
}

/// Checks a name for something new.
pub fn vacant<T>(taken: &IndexMap<String, T>, name: &str) -> Result<()> {
    let plain = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_');
    require(plain && (1..=32).contains(&name.len()), "a name is 1 to 32 lower-case letters, digits, `-` or `_`")?;
    require(!taken.contains_key(name), format!("the name `{name}` is taken"))
}

/// The name of something that a bot made: its label if that will do, or else its kind and id.
pub fn name_for<T>(taken: &IndexMap<String, T>, label: &str, kind: &str, id: i64) -> String {
    let is_reserved =
        label.contains("-dm-") || label.ends_with("-role") || [chat::ADMIN_ROLE, "everyone"].contains(&label);
    if vacant(taken, label).is_ok() && !is_reserved { label.to_owned() } else { format!("{kind}-{id}") }
}

impl State {
    pub fn note(&mut self, event: Event) {
        self.record.push(event, self.keep);
    }

    pub fn note_act(&mut self, bot: &User, operation: &str, room: Option<&Room>, detail: &str) {
        let (bot, place) = (bot.name.clone(), room.map(|room| room.name.clone()));
        self.note(Event::Acted { bot, operation: operation.to_owned(), place, detail: detail.to_owned() });
    }

    pub fn note_violations(&mut self, bot: &User, operation: &str, problems: Vec<String>) {
        for problem in problems {
            if self.violations.len() < MAX_VIOLATIONS {
                self.violations.push(format!("{}, {operation}, {problem}", bot.name));
            }
            self.note(Event::Violation { bot: bot.name.clone(), operation: operation.to_owned(), problem });
        }
    }

    pub fn add_user(&mut self, name: &str, username: &str, bot: Option<Platform>, ordinary: bool) -> Arc<User> {
        let user = Arc::new(User {
            name: name.to_owned(),
            label: if bot.is_some() { username.to_owned() } else { format!("{} Example", capitalized(name)) },
            username: username.replace('-', "_"),
            bot,
            discord: self.seed.user_id(Platform::Discord, name, ordinary),
            telegram: self.seed.user_id(Platform::Telegram, name, ordinary),
        });
        self.users.insert(name.to_owned(), user.clone());
        user
    }

    pub fn user(&self, name: &str) -> Result<Arc<User>> {
        self.users.get(name).cloned().ok_or_else(|| unknown("person or bot", name))
    }

    pub fn person(&self, name: &str) -> Result<Arc<User>> {
        self.users.get(name).filter(|user| !user.is_bot()).cloned().ok_or_else(|| unknown("person", name))
    }

    pub fn bot(&self, name: &str) -> Result<(Arc<User>, Platform)> {
        self.users.get(name).and_then(|user| Some((user.clone(), user.bot?))).ok_or_else(|| unknown("bot", name))
    }

    pub fn people(&self) -> impl Iterator<Item = &Arc<User>> {
        self.users.values().filter(|user| !user.is_bot())
    }

    pub fn user_by_id(&self, platform: Platform, id: i64) -> Option<Arc<User>> {
        self.users.values().find(|user| user.is_on(platform) && user.id(platform) == id).cloned()
    }

    pub fn user_by_username(&self, platform: Platform, username: &str) -> Option<&Arc<User>> {
        self.users.values().find(|user| user.is_on(platform) && user.username.eq_ignore_ascii_case(username))
    }

    pub fn generation(&self, user: &User) -> u16 {
        self.revocations.get(&user.name).copied().unwrap_or_default()
    }

    pub fn revoke(&mut self, bot: &User) {
        self.revocations.insert(bot.name.clone(), self.generation(bot).wrapping_add(1));
        if bot.is_on(Platform::Discord) {
            self.discord_account(bot).disrupt(crate::Disruption::Close(4004));
        } else {
            self.telegram_account(bot).wake();
            telegram::managed::announce(self, bot);
        }
    }

    pub fn discord_account(&mut self, bot: &User) -> &mut discord::Account {
        self.discord.entry(bot.discord).or_default()
    }

    pub fn telegram_account(&mut self, bot: &User) -> &mut telegram::Account {
        self.telegram.entry(bot.telegram).or_default()
    }
}

fn capitalized(name: &str) -> String {
    name.chars().take(1).map(|c| c.to_ascii_uppercase()).chain(name.chars().skip(1)).collect()
}
