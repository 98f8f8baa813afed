//! Changes to a guild, its roles and its members.

use postern_chat::{kit::now_ms, tools::Action};
use serde::Deserialize;
use serenity::model::id::GenericId;

use super::{all_hold, is_named};
use crate::{
    ids::Typed,
    tools::{
        Call, arguments,
        moderation::{MINUTE_MS, ban_path},
        roles::RoleFields,
        server::Server,
    },
};

const UNKNOWN_BAN: u32 = 10026;
/// Covers the time that a run takes, and the minute by which the longest timeout falls short.
const TIMEOUT_TOLERANCE_MS: u64 = 90_000;

#[derive(Deserialize)]
struct Named {
    id: GenericId,
    name: String,
}

impl Call<'_> {
    pub(super) async fn verify_in_guild(self, server: &Server) -> Option<bool> {
        match &self.act.action {
            Action::CreateEvent { name, .. } => self.made(server.path("scheduled-events"), name).await,
            Action::UploadEmoji { name, .. } => self.made(server.path("emojis"), name).await,
            Action::UploadSticker { name, .. } => self.made(server.path("stickers"), name).await,
            Action::CreateChannel { name, .. } => self.made(server.path("channels"), name).await,
            Action::CreateRole { name, .. } => self.made(server.path("roles"), name).await,
            Action::EditRole { role, name, color, permissions } => {
                let (role, fields) =
                    (server.role(*role).ok()?, RoleFields { name: name.as_deref(), color, permissions });
                Some(all_hold([
                    fields.name.map(|name| role.name == name.trim()),
                    color.as_deref().map(|color| arguments::color(color) == Ok(role.color)),
                    Some(fields.permissions_after(role.permissions) == Ok(role.permissions)),
                ]))
            }
            Action::DeleteRole { role } => Some(server.role(*role).is_err()),
            Action::AssignRoles { user, add, remove } => {
                let person = self.member(server, *user).await.ok()?;
                let holds = |role: &_| person.roles().iter().any(|held| held.typed() == *role);
                Some(add.iter().all(holds) && !remove.iter().any(holds))
            }
            Action::TimeoutMember { user, minutes, .. } => {
                let member = self.member(server, *user).await.ok()?.member;
                if *minutes == 0 {
                    return Some(member.timed_out_until().is_none());
                }
                let due = self.run.started_at + i64::from(*minutes) * MINUTE_MS;
                let until = member.communication_disabled_until.map(|until| until.unix_timestamp() * 1000);
                let is_set = until.is_some_and(|until| until.abs_diff(due) <= TIMEOUT_TOLERANCE_MS);
                // One that has run out may have left no trace.
                (is_set || due > now_ms()).then_some(is_set)
            }
            Action::KickMember { user, .. } => {
                Some(self.person(server.guild.id, Typed::from_typed(*user)?).await.ok()?.is_none())
            }
            Action::BanMember { user, .. } => self.exists(ban_path(server, *user).ok()?, UNKNOWN_BAN).await,
            Action::UnbanMember { user } => Some(!self.exists(ban_path(server, *user).ok()?, UNKNOWN_BAN).await?),
            _ => None,
        }
    }

    /// Whether this list has something of that name from this run.
    async fn made(self, list: String, name: &str) -> Option<bool> {
        let all: Vec<Named> = self.get(list).await.ok()?;
        self.made_one_of(all.iter().filter(|thing| is_named(&thing.name, name)).map(|thing| thing.id.get()))
    }
}
