//! All tenants and all slots as staff see them: searched, paged and counted in the database.

use sea_orm::FromQueryResult;

use super::Window;
use crate::{Result, Store, containing, hubs, workers::ALIVE};

const SLOTS: &str = "slots JOIN tenants ON tenants.id = slots.tenant_id JOIN bots ON bots.id = slots.bot_id";

/// A customer's tenant.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct TenantRow {
    pub id: String,
    pub name: String,
    pub created_at: i64,
    pub suspended: bool,
    pub revision: i64,
    pub bots: i64,
}

/// A slot, with its bot, its tenant and its queues.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct SlotRow {
    pub bot_id: String,
    pub bot: String,
    pub platform: String,
    pub tenant_id: String,
    pub tenant_name: String,
    pub shard: i64,
    pub shards: i64,
    pub status: String,
    pub holder: Option<String>,
    pub pinned_to: Option<String>,
    pub epoch: i64,
    pub latency_ms: Option<i64>,
    pub revision: i64,
    /// The tenant's head revision.
    pub head: i64,
    pub inbox: i64,
    pub outbox: i64,
}

/// All slots, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromQueryResult)]
pub struct SlotCounts {
    pub slots: i64,
    pub connected: i64,
    pub behind: i64,
    pub queued: i64,
}

impl Store {
    /// The customers' tenants whose name or id holds `wanted`, by id, which is oldest first.
    pub async fn tenants_in(&self, wanted: &str, window: &Window) -> Result<Vec<TenantRow>> {
        let select = format!(
            "SELECT id, name, created_at, suspended, revision,
                (SELECT COUNT(*) FROM bots WHERE tenant_id = tenants.id) AS bots
            FROM tenants WHERE {} AND id > $2 AND id <> $3 AND id NOT IN (SELECT tenant_id FROM deleted_tenants)
            ORDER BY id",
            holds("name || ' ' || id")
        );
        self.rows_in(window, &select, [pattern(wanted).into(), (&window.after.1).into(), hubs::TENANT.into()]).await
    }

    /// The slots whose bot, tenant or status holds `wanted`, by their bot's id and then their shard.
    pub async fn slots_in(&self, wanted: &str, window: &Window) -> Result<Vec<SlotRow>> {
        let waiting = |queue| {
            format!(
                "(SELECT COUNT(*) FROM {queue} queue
                WHERE queue.state = 'waiting' AND queue.bot_id = slots.bot_id AND queue.shard = slots.shard) AS {queue}"
            )
        };
        let (status, inbox, outbox) = (status(), waiting("inbox"), waiting("outbox"));
        let select = format!(
            "SELECT bot_id, bots.name AS bot, platform, slots.tenant_id, tenants.name AS tenant_name, shard, shards,
                {status} AS status, holder, pinned_to, epoch, latency_ms, COALESCE(slots.revision, 0) AS revision,
                tenants.revision AS head, {inbox}, {outbox}
            FROM {SLOTS} WHERE {} AND (bot_id, shard) > ($2, $3) ORDER BY bot_id, shard",
            holds(&format!("bots.name || ' ' || tenants.name || ' ' || tenants.id || ' ' || {status}"))
        );
        let (bot, shard) = &window.after;
        self.rows_in(window, &select, [pattern(wanted).into(), bot.into(), shard.parse().unwrap_or(-1_i64).into()])
            .await
    }

    /// Counts all slots, and what waits in their queues.
    pub async fn slot_counts(&self) -> Result<SlotCounts> {
        let select = format!(
            "SELECT COUNT(*) AS slots, COUNT(*) FILTER (WHERE {} = 'connected') AS connected,
                COUNT(*) FILTER (WHERE tenants.revision > COALESCE(slots.revision, 0)) AS behind,
                (SELECT COUNT(*) FROM inbox WHERE state = 'waiting')
                    + (SELECT COUNT(*) FROM outbox WHERE state = 'waiting') AS queued
            FROM slots JOIN tenants ON tenants.id = tenant_id",
            status()
        );
        Ok(SlotCounts::find_by_statement(self.sql(&select, [])).one(&self.reader).await?.unwrap_or_default())
    }

    /// How many slots a worker holds.
    pub async fn slots_held(&self, worker: &str) -> Result<u64> {
        self.total("SELECT COUNT(*) FROM slots WHERE holder = $1", [worker.into()]).await
    }
}

/// What a slot's last holder reported stands only while that worker lives.
fn status() -> String {
    format!(
        "CASE WHEN suspended THEN 'suspended'
            WHEN slots.state = 'connected' AND COALESCE(holder, '') NOT IN ({ALIVE}) THEN 'connecting'
            ELSE slots.state END"
    )
}

/// Whether `text` matches the [`pattern`] in `$1`. The console shows a status such as `token_revoked` as words.
fn holds(text: &str) -> String {
    format!("LOWER(REPLACE({text}, '_', ' ')) LIKE LOWER($1) ESCAPE '!'")
}

fn pattern(wanted: &str) -> String {
    // SQLite refuses a very long pattern, and no row's text is as long as this.
    containing(&wanted.trim().replace('_', " ").chars().take(500).collect::<String>())
}
