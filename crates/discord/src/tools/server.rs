//! A guild as it is now, and where the requester and the bot stand in it.

use std::{cmp::Reverse, sync::Arc};

use postern_chat::tools::{ActionError, Plan};
use postern_policy::{Id, Target};
use serenity::model::{
    Permissions,
    id::{GuildId, RoleId, UserId},
};

use super::{
    Call, Outcome,
    arguments::{self, failed},
};
use crate::{ids::Typed, look_up::unless_unknown, permissions, rest::unless_refused, wire};

pub(super) struct Server {
    pub guild: wire::Guild,
    pub requester: Person,
    pub bot: Person,
}

pub(super) struct Person {
    pub id: UserId,
    pub member: wire::Member,
}

/// What the requester and the bot may do somewhere.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub requester: Permissions,
    pub bot: Permissions,
}

/// The one answer for what is hidden and for what does not exist.
pub(super) fn unseen() -> ActionError {
    ActionError::Forbidden("there is no such server or channel, or the requester can't see it".into())
}

/// Of two roles at one position, the older is the higher.
pub(super) fn rank(role: &wire::Role) -> (i64, Reverse<RoleId>) {
    (role.position, Reverse(role.id))
}

impl Call<'_> {
    /// The guild that the call names, or else the requester's own.
    pub(super) async fn server(self) -> Outcome<Arc<Server>> {
        let in_no_guild = || failed("this is not a server, so name one with `chat`");
        if self.act.channel.is_some() {
            return self.place().await?.server.ok_or_else(in_no_guild);
        }
        let own = self.requester.event.chat.as_ref().map(|chat| chat.id).filter(|&id| id != Id::DiscordGroupDms);
        self.server_at(arguments::id(self.act.chat.or(own).ok_or_else(in_no_guild)?)?).await
    }

    pub(super) async fn server_at(self, id: GuildId) -> Outcome<Arc<Server>> {
        let guild = unless_refused(self.get(format!("guilds/{id}")).await)?.ok_or_else(unseen)?;
        let (requester, bot) = tokio::try_join!(self.person(id, self.user), self.person(id, self.bot.id))?;
        Ok(Arc::new(Server { guild, requester: requester.ok_or_else(unseen)?, bot: bot.ok_or_else(unseen)? }))
    }

    /// `None` for someone who is not a member.
    pub(super) async fn person(self, guild: GuildId, id: UserId) -> Outcome<Option<Person>> {
        match unless_unknown::<wire::Member>(self.get(format!("guilds/{guild}/members/{id}")).await)? {
            // A role can take permissions away, so nothing follows from a member without them.
            Some(wire::Member { roles: None, .. }) => Err(failed("Discord did not give the member's roles")),
            member => Ok(member.map(|member| Person { id, member })),
        }
    }

    pub(super) async fn member(self, server: &Server, user: Id) -> Outcome<Person> {
        let person = self.person(server.guild.id, arguments::id(user)?).await?;
        person.ok_or_else(|| failed(format!("`{user}` is not a member of this server")))
    }
}

impl Held {
    /// The bot is checked too, since each of Discord's refusals counts towards a ban.
    pub(super) fn require(self, needed: Permissions) -> Outcome<()> {
        self.require_of_requester(needed)?;
        self.require_of_bot(needed)
    }

    pub(super) fn require_of_bot(self, needed: Permissions) -> Outcome<()> {
        lack("the bot", self.bot, needed).map_err(ActionError::Failed)
    }

    pub(super) fn require_of_requester(self, needed: Permissions) -> Outcome<()> {
        lack("the requester", self.requester, needed).map_err(ActionError::Forbidden)
    }
}

fn lack(who: &str, held: Permissions, needed: Permissions) -> Result<(), String> {
    let names = permissions::names(needed.difference(held)).join(", ");
    match names.as_str() {
        _ if held.contains(needed) => Ok(()),
        "" => Err(format!("{who} lacks a permission for that")),
        _ => Err(format!("{who} lacks {names} there")),
    }
}

impl Person {
    pub(super) fn roles(&self) -> &[RoleId] {
        self.member.roles.as_deref().unwrap_or_default()
    }

    pub(super) fn name(&self) -> String {
        self.member.user.as_ref().map_or_else(|| self.id.typed().to_string(), |user| format!("@{}", user.username))
    }
}

impl Server {
    /// A path under the guild's.
    pub(super) fn path(&self, rest: &str) -> String {
        format!("guilds/{}/{rest}", self.guild.id)
    }

    pub(super) fn member_path(&self, user: UserId) -> String {
        self.path(&format!("members/{user}"))
    }

    pub(super) fn permissions_of(&self, person: &Person) -> Permissions {
        permissions::of_member(&self.guild, person.id, &person.member, &[])
    }

    /// Before any channel's overwrites.
    pub(super) fn held(&self) -> Held {
        Held { requester: self.permissions_of(&self.requester), bot: self.permissions_of(&self.bot) }
    }

    pub(super) fn role(&self, id: Id) -> Outcome<&wire::Role> {
        let role = self.guild.roles.iter().find(|role| role.id.typed() == id);
        role.ok_or_else(|| failed(format!("`{id}` is not a role of this server")))
    }

    pub(super) fn require_above_role(&self, role: &wire::Role) -> Outcome<()> {
        let is_above = |person: &Person| self.owns(person) || self.top(person) > Some(rank(role));
        self.require_rank(is_above, &format!("the role {}", role.name))
    }

    pub(super) fn require_above_member(&self, other: &Person) -> Outcome<()> {
        self.require_rank(|person| self.outranks(person, other), &other.name())
    }

    pub(super) fn outranks(&self, person: &Person, other: &Person) -> bool {
        !self.owns(other) && (self.owns(person) || self.top(person) > self.top(other))
    }

    /// A plan for the whole guild, and for these of its people and roles.
    pub(super) fn plan(&self, subject: Option<&str>, ids: impl IntoIterator<Item = Id>) -> Plan {
        let (id, name) = (self.guild.id.typed(), &self.guild.name);
        Plan {
            targets: [id].into_iter().chain(ids).map(|it| Target { id: it, chat: Some(id), channel: None }).collect(),
            chat: Some(id),
            address: None,
            subject: subject.map_or_else(|| name.clone(), |subject| format!("{subject} in {name}")),
            is_open: false,
        }
    }

    fn require_rank(&self, is_above: impl Fn(&Person) -> bool, other: &str) -> Outcome<()> {
        if !is_above(&self.requester) {
            return Err(ActionError::Forbidden(format!("the requester does not outrank {other}")));
        }
        arguments::ensure(is_above(&self.bot), &format!("the bot does not outrank {other}"))
    }

    fn owns(&self, person: &Person) -> bool {
        self.guild.owner_id == Some(person.id)
    }

    fn top(&self, person: &Person) -> Option<(i64, Reverse<RoleId>)> {
        let holds = |role: &&wire::Role| role.id == self.guild.id.everyone_role() || person.roles().contains(&role.id);
        self.guild.roles.iter().filter(holds).map(rank).max()
    }
}
