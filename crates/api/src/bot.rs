//! Bots, and the chats that they are in.

use chrono::{DateTime, Utc};
use postern_policy::{Id, Platform};
use serde::{Deserialize, Serialize};

/// How a Telegram bot gets its updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    Polling,
    /// Needs an installation with a public URL.
    Webhook,
}

/// A bot to connect.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct BotSettings {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub platform: Platform,
    pub token: String,
    /// Left out, a new bot polls and a saved one keeps its way.
    pub delivery: Option<Delivery>,
}

/// Something wrong with a bot, and its fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Finding {
    /// A stable name, such as `privacy_mode`.
    pub code: String,
    pub message: String,
    pub fix: String,
}

/// A connected bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Bot {
    /// Its name in the policy.
    pub name: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub platform: Platform,
    /// Its user id on the platform.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub user_id: Id,
    pub username: String,
    pub sandbox: bool,
    /// It is the installation's shared bot, with no token of the tenant's to change.
    #[serde(default)]
    pub shared: bool,
    pub delivery: Delivery,
    /// The worst of its slots' statuses: `connected`, `connecting`, `degraded`, `conflict`, `foreign_webhook`,
    /// `identifies_spent`, `token_revoked`, `rejected`, `policy_unreadable` or `suspended`.
    pub status: String,
    /// Why the status is not `connected`.
    pub finding: Option<Finding>,
    /// What the last check of its settings on the platform found.
    pub findings: Vec<Finding>,
    /// The oldest policy revision in force on any of its slots; 0 before the first.
    pub revision: i64,
    /// Adds the bot to a chat.
    pub invite_url: String,
    pub slots: Vec<BotSlot>,
}

/// One of a bot's connections: a Discord shard, or a Telegram bot's only one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BotSlot {
    pub shard: u32,
    pub status: String,
    pub revision: i64,
    pub latency_ms: Option<u32>,
}

/// A chat that a bot is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BotChat {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub id: Id,
    pub name: String,
    /// `guild`, `group`, `forum` or `channel`.
    pub kind: String,
    pub size: Option<u32>,
    pub bot_is_admin: Option<bool>,
    /// Whether the policy names an agent for it.
    pub served: bool,
    pub channels: Vec<BotChannel>,
}

/// Which of a bot's chats to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ChatFilter {
    /// Just this one.
    #[cfg_attr(feature = "openapi", param(value_type = Option<String>))]
    pub id: Option<Id>,
}

/// A channel of a chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BotChannel {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub id: Id,
    pub name: String,
    pub served: bool,
}

/// A one-time code. Whoever sends it to the bot in a DM becomes an owner.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OwnerCode {
    pub code: String,
    pub expires_at: DateTime<Utc>,
}

/// What became of a bot's latest owner code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OwnerCodeStatus {
    pub expires_at: DateTime<Utc>,
    /// Who sent it. Null until someone has.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub used_by: Option<Id>,
}
