//! A guild as a whole: its size, who added the bot, its members' and roles' names, and leaving it.

use postern_chat::ChatInfo;
use postern_policy::Id;
use serde::Deserialize;
use serenity::model::{
    Timestamp,
    id::{GenericId, GuildId, UserId},
};

use crate::{
    account::Account,
    ids::{self, Typed},
    permissions,
    rest::{Failure, Request},
    wire,
};

const UNKNOWN_GUILD: u32 = 10004;
const BOT_ADDED: u8 = 28;
const MOST_ENTRIES: usize = 100;
/// Discord's most. Nicknames match too, and must not crowd out the user name that is sought.
const MOST_MEMBERS: usize = 1000;
/// An entry that is this much older than the bot's membership is about an earlier one.
const ENTRY_LEAD_MS: i64 = 60_000;

#[derive(Deserialize)]
struct Membership {
    #[serde(flatten)]
    member: wire::Member,
    joined_at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct AuditLog {
    audit_log_entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: GenericId,
    action_type: u8,
    user_id: Option<UserId>,
    target_id: Option<UserId>,
}

impl Account {
    pub(crate) async fn complete(&self, id: GuildId, chat: &mut ChatInfo) -> Result<(), Failure> {
        if chat.size.is_some() && chat.added_by.is_some() {
            return Ok(());
        }
        let request = Request::get(format!("guilds/{id}")).query("with_counts", Some(true));
        let guild: wire::Guild = self.rest.fetch(&request).await?;
        chat.size = chat.size.or(guild.approximate_member_count);
        if chat.added_by.is_none() {
            chat.added_by = self.inviter(&guild).await?.map(Typed::typed);
        }
        Ok(())
    }

    async fn inviter(&self, guild: &wire::Guild) -> Result<Option<UserId>, Failure> {
        let Membership { member, joined_at } =
            self.rest.get(format!("guilds/{}/members/{}", guild.id, self.id)).await?;
        // Each 403 counts towards a ban.
        if !permissions::of_member(guild, self.id, &member, &[]).view_audit_log() {
            return Ok(None);
        }
        let request = Request::get(format!("guilds/{}/audit-logs", guild.id)).query("action_type", Some(BOT_ADDED));
        let log: AuditLog = self.rest.fetch(&request.query("limit", Some(MOST_ENTRIES))).await?;
        let earliest = joined_at.map_or(0, |at| at.unix_timestamp().saturating_mul(1000) - ENTRY_LEAD_MS);
        let ours = log.audit_log_entries.into_iter().filter(|entry| {
            entry.action_type == BOT_ADDED
                && entry.target_id == Some(self.id)
                && ids::made_at(entry.id.get()) >= earliest
        });
        Ok(ours.max_by_key(|entry| entry.id).and_then(|entry| entry.user_id))
    }

    pub(crate) async fn leave(&self, guild: GuildId) -> Result<(), Failure> {
        match self.rest.make(&Request::delete(format!("users/@me/guilds/{guild}"))).await {
            Err(Failure::Refused { code: UNKNOWN_GUILD, .. }) => Ok(()),
            outcome => outcome,
        }
    }

    pub(crate) async fn role_names(&self, id: GuildId) -> Result<Vec<(Id, String)>, Failure> {
        let guild: wire::Guild = self.rest.get(format!("guilds/{id}")).await?;
        let roles = guild.roles.into_iter().filter(|role| role.id != id.everyone_role());
        Ok(roles.map(|role| (role.id.typed(), role.name)).collect())
    }

    pub(crate) async fn members_named(&self, guild: GuildId, start: &str) -> Result<Vec<(Id, String)>, Failure> {
        let request = Request::get(format!("guilds/{guild}/members/search")).query("query", Some(start));
        let members: Vec<wire::Member> = self.rest.fetch(&request.query("limit", Some(MOST_MEMBERS))).await?;
        let (start, users) = (start.to_lowercase(), members.into_iter().filter_map(|member| member.user));
        let named = users.filter(|user| user.username.to_lowercase().starts_with(&start));
        Ok(named.map(|user| (user.id.typed(), user.username)).collect())
    }
}
