//! Questions about a member, asked of Discord each time: without a privileged intent, no event tells of a change.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use postern_policy::{Id, LookUp};
use serde::de::IgnoredAny;
use serenity::model::{
    Permissions,
    id::{ChannelId, GuildId, UserId},
};
use tokio::time::Instant;

use crate::{account::Account, ids::snowflake, permissions, rest::Failure, wire};

const UNKNOWN_MEMBER: u32 = 10007;
const UNKNOWN_USER: u32 = 10013;

/// A no is remembered for this long, so that a stranger's flood costs few requests. A yes never is.
const REFUSAL_MEMORY: Duration = Duration::from_secs(2);

/// Recent noes.
#[derive(Default)]
pub(crate) struct Refusals(Mutex<HashMap<(LookUp, UserId), Instant>>);

impl Account {
    pub(crate) async fn look_up(&self, look_up: &LookUp, user: UserId) -> Result<bool, Failure> {
        let question = (look_up.clone(), user);
        if self.refusals.0.lock().get(&question).is_some_and(|at| at.elapsed() < REFUSAL_MEMORY) {
            return Ok(false);
        }
        let answer = match *look_up {
            LookUp::MemberOf(Id::DiscordGuild(id)) if let Some(guild) = snowflake(id) => {
                self.member(guild, user).await?.is_some()
            }
            LookUp::CanView(Id::DiscordChannel(id)) if let Some(channel) = snowflake(id) => {
                self.can_view(channel, user).await?
            }
            _ => false,
        };
        if !answer {
            let mut refusals = self.refusals.0.lock();
            refusals.retain(|_, at| at.elapsed() < REFUSAL_MEMORY);
            refusals.insert(question, Instant::now());
        }
        Ok(answer)
    }

    /// The member's standing, in Telegram's words, so that one hook serves both platforms.
    pub(crate) async fn standing(&self, guild_id: GuildId, user: UserId) -> Result<&'static str, Failure> {
        let Some(member) = self.member(guild_id, user).await? else { return Ok("left") };
        let guild: wire::Guild = self.rest.get(format!("guilds/{guild_id}")).await?;
        Ok(match permissions::of_member(&guild, user, &member, &[]) {
            _ if guild.owner_id == Some(user) => "creator",
            permissions if permissions.contains(Permissions::ADMINISTRATOR) => "administrator",
            _ => "member",
        })
    }

    pub(crate) async fn member(&self, guild_id: GuildId, user_id: UserId) -> Result<Option<wire::Member>, Failure> {
        unless_unknown(self.rest.get(format!("guilds/{guild_id}/members/{user_id}")).await)
    }

    async fn can_view(&self, channel_id: ChannelId, user_id: UserId) -> Result<bool, Failure> {
        let mut channel: wire::Channel = self.rest.get(format!("channels/{channel_id}")).await?;
        let kind = channel.kind;
        let Some(guild_id) = channel.guild_id else { return Ok(false) };
        let Some(member) = self.member(guild_id, user_id).await? else { return Ok(false) };
        if wire::is_thread(channel.kind) {
            channel = self.rest.get(format!("channels/{}", channel.parent_id.ok_or(Failure::Unreadable)?)).await?;
        }
        let guild = self.rest.get(format!("guilds/{guild_id}")).await?;
        // Overwrites that Discord did not give may hide it.
        let Some(overwrites) = channel.permission_overwrites else { return Ok(false) };
        let permissions = permissions::of_member(&guild, user_id, &member, &overwrites);

        if permissions::needs_membership(kind, permissions) {
            let joined = self.rest.get::<IgnoredAny>(format!("channels/{channel_id}/thread-members/{user_id}")).await;
            return Ok(unless_unknown(joined)?.is_some());
        }
        Ok(permissions.view_channel())
    }
}

pub(crate) fn unless_unknown<T>(outcome: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match outcome {
        Err(Failure::Refused { code: UNKNOWN_MEMBER | UNKNOWN_USER, .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}
