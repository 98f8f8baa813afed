//! What a tenant has used, what that cost, and how much it may use.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use postern_policy::Id;
use serde::{Deserialize, Serialize};

/// How much time one point covers, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum StatsStep {
    Hour,
    #[default]
    Day,
}

/// Which statistics to get.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct StatsQuery {
    /// `day` unless given.
    pub step: Option<StatsStep>,
    /// From 1 to 7, which is how long decisions are kept; 7 unless given.
    pub days: Option<u32>,
    pub bot: Option<String>,
}

/// One hour or day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct StatsPoint {
    /// When it begins.
    pub at: DateTime<Utc>,
    /// Messages that were admitted for an answer.
    pub turns: u64,
    /// Messages that were turned away, without chatter that was not meant for the bot.
    pub refusals: u64,
    pub tokens: u64,
}

/// Which usage to get.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct UsageQuery {
    /// How many UTC days, with today: from 1 to 400, and 30 unless given.
    pub days: Option<u32>,
    pub bot: Option<String>,
}

/// Tokens and money over some days.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Usage {
    pub tokens: u64,
    /// Null until a price is entered; it leaves out bots that have none.
    pub cost: Option<f64>,
    pub currency: String,
    /// Every day, oldest first.
    pub days: Vec<DayUsage>,
    /// The totals of each bot, the largest first. `chat` is null in all.
    pub bots: Vec<UsageRow>,
}

/// One day's tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DayUsage {
    pub day: NaiveDate,
    pub tokens: u64,
}

/// The tokens of one bot, or of one bot in one chat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct UsageRow {
    pub bot: String,
    /// Null for DMs.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub chat: Option<Id>,
    pub chat_name: Option<String>,
    pub tokens: u64,
    /// Null if the bot has no price.
    pub cost: Option<f64>,
}

/// What a million tokens cost the tenant, input and output alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Prices {
    /// A label such as `USD`, of at most 8 characters.
    pub currency: String,
    pub per_million: Option<f64>,
    /// Prices in place of that one, by bot.
    pub bots: BTreeMap<String, f64>,
}

/// Limits on a tenant. Null is no limit or, in a tenant's overrides, the installation's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Quotas {
    pub bots: Option<u64>,
    pub turns_per_day: Option<u64>,
    pub tokens_per_month: Option<u64>,
    pub storage_bytes: Option<u64>,
}

/// How much of one quota is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct QuotaUse {
    pub used: u64,
    /// Null is no limit.
    pub limit: Option<u64>,
}

/// A tenant's quotas as they stand. Days and months are UTC's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct QuotaReport {
    pub bots: QuotaUse,
    pub turns_per_day: QuotaUse,
    pub tokens_per_month: QuotaUse,
    pub storage_bytes: QuotaUse,
    /// What staff set for this tenant alone.
    pub overrides: Quotas,
}
