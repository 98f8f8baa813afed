//! Guilds and groups, and who is in them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{State, User, capitalized, unknown};
use crate::{
    ChatKind, Platform, Standing,
    discord::permissions::{ADMINISTRATOR, EVERYONE},
    error::Result,
    seed::Seed,
};

const ADMIN_ROLE: &str = "admins";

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
    seed: Seed,
}

#[derive(Clone)]
pub struct Member {
    pub user: Arc<User>,
    pub standing: Standing,
    pub roles: Vec<i64>,
}

#[derive(Clone)]
pub struct GuildRole {
    pub id: i64,
    pub label: String,
    pub permissions: u64,
    /// The bot whose managed role this is.
    pub bot: Option<i64>,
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
            seed,
        }
    }

    pub fn upgrade(&mut self) {
        self.kind = ChatKind::Supergroup;
        self.former_id = Some(self.id);
        self.id = chat_id(self.seed, &self.name, self.kind);
    }

    pub fn standing(&self, user: &User) -> Standing {
        self.members.get(&user.name).map_or(Standing::Left, |member| member.standing)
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

    pub fn everyone(&self) -> GuildRole {
        GuildRole { id: self.id, label: "@everyone".to_owned(), permissions: EVERYONE, bot: None }
    }

    /// The role of this name, made if it is new.
    pub fn role(&mut self, name: &str) -> &mut GuildRole {
        let id = self.seed.snowflake("role", &format!("{} {name}", self.name));
        let permissions = if name == ADMIN_ROLE { ADMINISTRATOR } else { 0 };
        self.roles.entry(name.to_owned()).or_insert(GuildRole { id, label: name.to_owned(), permissions, bot: None })
    }

    pub fn set_standing(&mut self, user: &Arc<User>, standing: Standing) {
        let roles = self.roles.iter().filter(|(_, role)| self.roles_of(user).contains(&role.id));
        let kept = roles.filter(|(name, _)| standing.is_in() && *name != ADMIN_ROLE);
        let kept: Vec<String> = kept.map(|(name, _)| name.clone()).collect();
        self.members.insert(user.name.clone(), Member { user: user.clone(), standing, roles: Vec::new() });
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
            (managed.label, managed.bot) = (user.username.clone(), Some(user.discord));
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
        ChatKind::Supergroup | ChatKind::Forum => -seed.number("supergroup", name, 1_001_000_000_000, 8_000_000_000),
    }
}

impl State {
    pub fn chat(&self, name: &str) -> Result<&Community> {
        self.chats.get(name).ok_or_else(|| unknown("chat", name))
    }

    pub fn chat_mut(&mut self, name: &str) -> Result<&mut Community> {
        self.chats.get_mut(name).ok_or_else(|| unknown("chat", name))
    }

    pub fn chats_on(&self, platform: Platform) -> impl Iterator<Item = &Community> {
        self.chats.values().filter(move |chat| chat.kind.platform() == platform)
    }
}
