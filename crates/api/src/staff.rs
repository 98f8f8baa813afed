//! What the people who run an installation see. None of it is a tenant's content.

use chrono::{DateTime, Utc};
use postern_policy::Platform;
use serde::{Deserialize, Serialize};

/// A worker process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Worker {
    pub id: String,
    pub name: String,
    pub version: String,
    pub started_at: DateTime<Utc>,
    pub heartbeat_at: DateTime<Utc>,
    /// Whether its heartbeat is recent.
    pub alive: bool,
    pub draining: bool,
    /// How many slots it holds.
    pub slots: u64,
}

/// One Discord shard of a bot, or one Telegram bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Slot {
    pub id: String,
    pub tenant: String,
    pub tenant_name: String,
    pub bot: String,
    pub bot_id: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub platform: Platform,
    pub shard: u32,
    pub shards: u32,
    /// The worker that holds it.
    pub holder: Option<String>,
    /// The worker that staff moved it to.
    pub pinned_to: Option<String>,
    /// Rises each time that it is taken.
    pub epoch: i64,
    pub status: String,
    /// The last heartbeat's round trip to the platform.
    pub latency_ms: Option<u32>,
    pub revision: i64,
    /// How many revisions it is behind its tenant's latest.
    pub revision_lag: i64,
    /// Messages that wait for a turn.
    pub inbox: u64,
    /// Replies that wait to be sent.
    pub outbox: u64,
}

/// All slots, counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SlotTotals {
    pub slots: u64,
    pub connected: u64,
    /// Those that are behind their tenant's latest revision.
    pub behind: u64,
    /// Messages that wait for a turn, and replies that wait to be sent.
    pub queued: u64,
}

/// Which slots or tenants to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct StaffFilter {
    /// Part of a tenant's name or id, or of a slot's bot or status, in any case.
    pub q: Option<String>,
}

/// A shared budget as it stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BudgetUse {
    /// What it limits, and for whom.
    pub key: String,
    /// How many could be taken now. Null while no limit is known.
    pub left: Option<u32>,
    /// How much longer a 429 keeps it closed.
    pub paused_ms: u64,
}

/// A tenant, as staff see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TenantOverview {
    pub id: String,
    pub name: String,
    pub created_at: DateTime<Utc>,
    pub suspended: bool,
    pub bots: u64,
    pub revision: i64,
}

/// A bot that is or was in a guild or group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ChatTrace {
    pub tenant: String,
    pub tenant_name: String,
    pub bot: String,
    /// False once it has left.
    pub present: bool,
}

/// Where a slot is to go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SlotMove {
    /// Null returns the slot to wherever hashing puts it.
    pub worker: Option<String>,
}

/// A Discord bot's new number of shards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ShardCount {
    pub shards: u32,
}
