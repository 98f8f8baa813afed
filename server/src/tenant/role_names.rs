//! What Discord calls the roles in a tenant's guilds. Messages carry only their ids.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use postern_gate::Gate;
use postern_policy::Id;
use postern_store::bots;
use tokio::time::timeout;

use super::directory::KEPT_FOR;

const MOST_GUILDS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) type Roles = Arc<[(Id, String)]>;

/// Recent answers, by tenant and guild. A failure is kept too, so that an outage doesn't slow every letter.
#[derive(Default)]
pub(super) struct RoleNames(Mutex<HashMap<(String, Id), (Instant, Roles)>>);

impl RoleNames {
    /// The roles of the first few guilds, each asked of a bot that is in it. One that doesn't answer has none.
    pub async fn of(&self, gate: &Gate, guilds: impl IntoIterator<Item = (Id, &bots::Model)>) -> Vec<(Id, Roles)> {
        self.0.lock().retain(|_, (asked, _)| asked.elapsed() < KEPT_FOR);
        let guilds = guilds.into_iter().take(MOST_GUILDS);
        join_all(guilds.map(async |(guild, bot)| (guild, self.in_guild(gate, bot, guild).await))).await
    }

    async fn in_guild(&self, gate: &Gate, bot: &bots::Model, guild: Id) -> Roles {
        let key = (bot.tenant_id.clone(), guild);
        if let Some((_, roles)) = self.0.lock().get(&key) {
            return Arc::clone(roles);
        }
        let roles: Roles = ask(gate, bot, guild).await.unwrap_or_default().into();
        self.0.lock().insert(key, (Instant::now(), Arc::clone(&roles)));
        roles
    }
}

async fn ask(gate: &Gate, bot: &bots::Model, guild: Id) -> Option<Vec<(Id, String)>> {
    let bot = gate.live_bot(bot.clone()).ok()?;
    timeout(PATIENCE, bot.api.role_names(guild)).await.ok()?.ok()
}
