//! Guilds and groups, and who is in them.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::{State, User, capitalized, unknown};
use crate::{
    ChatKind, Platform, Standing, clock,
    discord::permissions::{ADMINISTRATOR, EVERYONE},
    error::Result,
    json::flag,
    seed::Seed,
};

pub const ADMIN_ROLE: &str = "admins";
const ADMIN_POSITION: i64 = 5;
pub const BOT_POSITION: i64 = 3;

/// A Discord guild or a Telegram group.
#[derive(Clone)]
pub struct Community {
    pub name: String,
    pub label: String,
    pub kind: ChatKind,
    pub id: i64,
    /// The id that it had before it became a supergroup.
    pub former_id: Option<i64>,
    pub owner: Arc<User>,
    pub members: IndexMap<String, Member>,
    /// Without `@everyone`.
    pub roles: IndexMap<String, GuildRole>,
    pub everyone: GuildRole,
    /// A guild's custom emojis, stickers and scheduled events, as Discord shows them.
    pub emojis: Vec<Value>,
    pub stickers: Vec<Value>,
    pub events: Vec<Value>,
    /// The bots that were added to a guild, oldest first.
    pub additions: Vec<Addition>,
    seed: Seed,
}

/// An entry of the audit log.
#[derive(Clone)]
pub struct Addition {
    pub id: i64,
    pub bot: Arc<User>,
    pub by: Arc<User>,
}

#[derive(Clone)]
pub struct Member {
    pub user: Arc<User>,
    standing: Standing,
    pub roles: Vec<i64>,
    /// When a time-out, a restriction or a ban ends by itself.
    pub until: Option<i64>,
    /// The Telegram permissions of someone who is restricted.
    pub rights: Value,
    pub nick: Option<String>,
    /// The Discord voice channel that they are in.
    pub voice: Option<i64>,
}

#[derive(Clone)]
pub struct GuildRole {
    pub id: i64,
    pub label: String,
    pub permissions: u64,
    /// The bot whose managed role this is.
    pub bot: Option<i64>,
    pub position: i64,
    pub color: i64,
    pub hoist: bool,
    pub mentionable: bool,
}

impl GuildRole {
    /// A role at the bottom of the hierarchy, where Discord puts a new one.
    pub fn new(id: i64, label: &str, permissions: u64) -> Self {
        Self {
            id,
            label: label.to_owned(),
            permissions,
            bot: None,
            position: 1,
            color: 0,
            hoist: false,
            mentionable: false,
        }
    }
}

impl Member {
    pub fn standing(&self) -> Standing {
        match (self.standing, self.until.is_some_and(|until| until <= clock::now())) {
            (Standing::Restricted, true) => Standing::Member,
            (Standing::Kicked, true) => Standing::Left,
            (standing, _) => standing,
        }
    }
}

impl Community {
    pub fn new(seed: Seed, name: &str, kind: ChatKind, owner: Arc<User>) -> Self {
        Self {
            name: name.to_owned(),
            label: format!("Example {}", capitalized(name)),
            kind,
            id: chat_id(seed, name, kind),
            former_id: None,
            owner,
            members: IndexMap::new(),
            roles: IndexMap::new(),
            everyone: GuildRole { position: 0, ..GuildRole::new(chat_id(seed, name, kind), "@everyone", EVERYONE) },
            emojis: Vec::new(),
            stickers: Vec::new(),
            events: Vec::new(),
            additions: Vec::new(),
            seed,
        }
    }

    pub fn upgrade(&mut self) {
        self.kind = ChatKind::Supergroup;
        self.former_id = Some(self.id);
        self.id = chat_id(self.seed, &self.name, self.kind);
    }

    pub fn is_telegram_group(&self) -> bool {
        !matches!(self.kind, ChatKind::Guild | ChatKind::Channel)
    }

    pub fn linked_channel(&self) -> Option<i64> {
        self.is_telegram_group().then(|| chat_id(self.seed, &format!("linked to {}", self.name), ChatKind::Channel))
    }

    /// Changes someone's standing in the name of `by`, and logs it if that adds a bot to a guild.
    pub fn set_standing_by(&mut self, user: &Arc<User>, standing: Standing, by: &Arc<User>) {
        if self.kind == ChatKind::Guild && user.is_bot() && standing.is_in() && !self.standing(user).is_in() {
            self.additions.push(Addition { id: clock::snowflake(), bot: user.clone(), by: by.clone() });
        }
        self.set_standing(user, standing);
    }

    pub fn standing(&self, user: &User) -> Standing {
        self.members.get(&user.name).map_or(Standing::Left, Member::standing)
    }

    pub fn present(&self) -> impl Iterator<Item = &Member> {
        self.members.values().filter(|member| member.standing.is_in())
    }

    pub fn bots(&self) -> Vec<Arc<User>> {
        self.present().filter(|member| member.user.is_bot()).map(|member| member.user.clone()).collect()
    }

    pub fn roles_of(&self, user: &User) -> &[i64] {
        self.members.get(&user.name).map_or(&[], |member| &member.roles)
    }

    /// Whether a Telegram restriction leaves someone this permission.
    pub fn still_may(&self, user: &User, right: &str) -> bool {
        self.members.get(&user.name).is_some_and(|member| flag(&member.rights, &format!("/{right}")) == Some(true))
    }

    pub fn all_roles(&self) -> impl Iterator<Item = &GuildRole> {
        [&self.everyone].into_iter().chain(self.roles.values())
    }

    pub fn replace_role(&mut self, changed: &GuildRole) {
        let roles = [&mut self.everyone].into_iter().chain(self.roles.values_mut());
        roles.filter(|role| role.id == changed.id).for_each(|role| role.clone_from(changed));
    }

    /// The role of this name, made if it is new.
    pub fn role(&mut self, name: &str) -> &mut GuildRole {
        let id = self.seed.snowflake("role", &format!("{} {name}", self.name));
        self.roles.entry(name.to_owned()).or_insert_with(|| match name {
            ADMIN_ROLE => GuildRole { position: ADMIN_POSITION, ..GuildRole::new(id, name, ADMINISTRATOR) },
            _ => GuildRole::new(id, name, 0),
        })
    }

    pub fn set_standing(&mut self, user: &Arc<User>, standing: Standing) {
        self.set_standing_until(user, standing, None);
    }

    pub fn set_standing_until(&mut self, user: &Arc<User>, standing: Standing, until: Option<i64>) {
        let roles = self.roles.iter().filter(|(_, role)| self.roles_of(user).contains(&role.id));
        let kept = roles.filter(|(name, _)| standing.is_in() && *name != ADMIN_ROLE);
        let kept: Vec<String> = kept.map(|(name, _)| name.clone()).collect();
        let nick = self.members.get(&user.name).filter(|_| standing.is_in()).and_then(|member| member.nick.clone());
        let (roles, rights) = (Vec::new(), Value::Null);
        self.members.insert(
            user.name.clone(),
            Member { user: user.clone(), standing, roles, until, rights, nick, voice: None },
        );
        if self.kind == ChatKind::Guild && standing.is_in() {
            self.set_roles(user, kept.iter().map(String::as_str));
        }
    }

    /// Gives exactly these roles, besides those that go with being a bot or an administrator.
    pub fn set_roles<'a>(&mut self, user: &User, names: impl IntoIterator<Item = &'a str>) {
        let admin = (self.standing(user) == Standing::Admin).then_some(ADMIN_ROLE);
        let mut roles: Vec<i64> = names.into_iter().chain(admin).map(|name| self.role(name).id).collect();
        if user.is_bot() {
            let managed = self.role(&format!("{}-role", user.name));
            (managed.label, managed.bot, managed.position) = (user.username.clone(), Some(user.discord), BOT_POSITION);
            roles.push(managed.id);
        }
        roles.sort_unstable();
        roles.dedup();
        if let Some(member) = self.members.get_mut(&user.name) {
            member.roles = roles;
        }
    }
}

fn chat_id(seed: Seed, name: &str, kind: ChatKind) -> i64 {
    match kind {
        ChatKind::Guild => seed.snowflake("guild", name),
        ChatKind::Group => -seed.number("group", name, 1_000_000_000, 8_000_000_000),
        ChatKind::Supergroup | ChatKind::Forum | ChatKind::Channel => {
            -seed.number("supergroup", name, 1_001_000_000_000, 8_000_000_000)
        }
    }
}

impl State {
    pub fn own_channel(&self, person: &User) -> i64 {
        chat_id(self.seed, &format!("owned by {}", person.name), ChatKind::Channel)
    }

    pub fn chat(&self, name: &str) -> Result<&Community> {
        self.chats.get(name).ok_or_else(|| unknown("chat", name))
    }

    pub fn chat_mut(&mut self, name: &str) -> Result<&mut Community> {
        self.chats.get_mut(name).ok_or_else(|| unknown("chat", name))
    }

    pub fn save_chat(&mut self, chat: &Community) {
        self.chats.insert(chat.name.clone(), chat.clone());
    }

    pub fn chats_on(&self, platform: Platform) -> impl Iterator<Item = &Community> {
        self.chats.values().filter(move |chat| chat.kind.platform() == platform)
    }
}
