//! Leave to start a session. Discord resets the token of a bot that starts too many in a day.

use std::{slice, time::Duration};

use postern_chat::{Shard, kit::acquire};
use postern_cluster::{Budget, Rate};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use serenity::model::gateway::GatewayIntents;

use crate::{account::Account, wire::IdentifyLimit};

/// So many of the day's identifies are never used, since other programs and races can spend some unseen.
const RESERVE: u32 = 10;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Discord allows one in five seconds for each group of shards.
const SPACING: Rate = Rate::Window { limit: 1, per: Duration::from_millis(5250) };

/// What one identify asks for and spends.
pub(super) struct Identify {
    pub reads_content: bool,
    shard: Shard,
    /// Taken before connecting, so that shards do not queue on open sockets.
    turn: Budget,
    /// Taken when it is sent, since connecting takes longer for some than for others.
    spacing: Budget,
    daily: Budget,
}

impl Identify {
    /// An error says how long the day's identifies stay spent.
    pub(super) async fn prepare(
        bot: &Account,
        shard: Shard,
        limit: IdentifyLimit,
        reads_content: bool,
    ) -> Result<Self, Duration> {
        let group = shard.index % limit.max_concurrency.max(1);
        // The groups start side by side, each on the same count.
        if limit.remaining <= RESERVE.saturating_add(group) {
            return Err(Duration::from_millis(limit.reset_after));
        }
        let limiter = &bot.rest.limiter;
        let daily = Rate::Window { limit: limit.total.saturating_sub(RESERVE).max(1), per: DAY };
        let identify = Self {
            reads_content,
            shard,
            turn: limiter.budget(&format!("identify-turn:{group}"), SPACING),
            spacing: limiter.budget(&format!("identify:{group}"), SPACING),
            daily: limiter.budget("identifies", daily),
        };
        let wait = limiter.cluster().wait_for(slice::from_ref(&identify.daily)).await;
        if wait.is_zero() { Ok(identify) } else { Err(wait) }
    }

    /// Takes this shard's turn, and says whether it had to wait for it.
    pub(super) async fn take_turn(&self, bot: &Account) -> bool {
        let (cluster, turn) = (bot.rest.limiter.cluster(), slice::from_ref(&self.turn));
        let must_wait = cluster.take(turn).await.is_err();
        if must_wait {
            acquire(cluster, turn).await;
        }
        must_wait
    }

    /// Spends the budgets, and gives the payload to send at once.
    pub(super) async fn spend(&self, bot: &Account) -> Value {
        acquire(bot.rest.limiter.cluster(), &[self.spacing.clone(), self.daily.clone()]).await;
        let mut intents = GatewayIntents::GUILDS | GatewayIntents::GUILD_MESSAGES | GatewayIntents::DIRECT_MESSAGES;
        intents.set(GatewayIntents::MESSAGE_CONTENT, self.reads_content);
        json!({
            "token": bot.rest.token.expose_secret(),
            "intents": intents.bits(),
            "shard": [self.shard.index, self.shard.total],
            "properties": {"os": std::env::consts::OS, "browser": "postern", "device": "postern"},
        })
    }
}
