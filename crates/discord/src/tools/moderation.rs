//! Timeouts, kicks and bans.

use std::sync::Arc;

use chrono::DateTime;
use postern_chat::kit::now_ms;
use postern_policy::Id;
use serde_json::json;
use serenity::model::{Permissions, id::UserId};

use super::{
    Call, Checked, Outcome,
    arguments::{self, ensure, within},
    server::{Person, Server},
};
use crate::rest::Request;

const MOST_MINUTES: u16 = 28 * 24 * 60;
pub(super) const MINUTE_MS: i64 = 60_000;

impl<'a> Call<'a> {
    pub(super) async fn timeout_member(self, user: Id, minutes: u16) -> Outcome<Checked<'a>> {
        let minutes = within("`minutes`", minutes, 0..=MOST_MINUTES)?;
        let (server, person) = self.subordinate(user, Permissions::MODERATE_MEMBERS).await?;
        ensure(!server.permissions_of(&person).administrator(), "an administrator can't be timed out")?;
        // Discord refuses anything past 28 days by its own clock, so the longest timeout stays a minute short.
        let length = i64::from(minutes.min(MOST_MINUTES - 1)) * MINUTE_MS;
        let until = DateTime::from_timestamp_millis(now_ms() + length).filter(|_| minutes > 0);
        let request =
            Request::patch(server.member_path(person.id)).json(json!({"communication_disabled_until": until}));
        self.changing(
            server.plan(Some(&person.name()), [user]),
            request,
            json!({"user": user, "timed_out_until": until}),
        )
    }

    pub(super) async fn kick_member(self, user: Id) -> Outcome<Checked<'a>> {
        let (server, person) = self.subordinate(user, Permissions::KICK_MEMBERS).await?;
        let request = Request::delete(server.member_path(person.id));
        self.changing(server.plan(Some(&person.name()), [user]), request, json!({"kicked": user}))
    }

    /// Someone who has left can be banned too.
    pub(super) async fn ban_member(self, user: Id) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        server.held().require(Permissions::BAN_MEMBERS)?;
        let person = self.person(server.guild.id, arguments::id(user)?).await?;
        person.iter().try_for_each(|person| server.require_above_member(person))?;
        let name = person.map_or_else(|| user.to_string(), |person| person.name());
        let request = Request::put(ban_path(&server, user)?).json(json!({"delete_message_seconds": 0}));
        self.changing(server.plan(Some(&name), [user]), request, json!({"banned": user}))
    }

    pub(super) async fn unban_member(self, user: Id) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        server.held().require(Permissions::BAN_MEMBERS)?;
        let request = Request::delete(ban_path(&server, user)?).json(json!({}));
        self.changing(server.plan(Some(&user.to_string()), [user]), request, json!({"unbanned": user}))
    }

    async fn subordinate(self, user: Id, needed: Permissions) -> Outcome<(Arc<Server>, Person)> {
        let server = self.server().await?;
        server.held().require(needed)?;
        let person = self.member(&server, user).await?;
        server.require_above_member(&person)?;
        Ok((server, person))
    }
}

pub(super) fn ban_path(server: &Server, user: Id) -> Outcome<String> {
    Ok(server.path(&format!("bans/{}", arguments::id::<UserId>(user)?)))
}
