//! What happened in a tenant.

use chrono::{DateTime, Utc};
use postern_policy::{Decision, Event, Id};
use serde::{Deserialize, Serialize};

/// Which decisions to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct DecisionFilter {
    pub bot: Option<String>,
    pub outcome: Option<String>,
    pub reason: Option<String>,
    pub sender: Option<String>,
    pub chat: Option<String>,
}

/// Further filters on decisions, by where the message was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct DecisionSearch {
    pub channel: Option<String>,
    /// A pasted link to a Discord or Telegram message.
    pub link: Option<String>,
}

/// What the gate decided about one message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LoggedDecision {
    pub id: String,
    pub at: DateTime<Utc>,
    pub bot: String,
    /// The policy revision that decided it.
    pub revision: i64,
    pub outcome: String,
    pub reason: Option<String>,
    pub tier: String,
    pub agent: Option<String>,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub sender: Id,
    pub sender_name: String,
    /// Null in a DM.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub chat: Option<Id>,
    pub chat_name: Option<String>,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub channel: Option<Id>,
    pub channel_name: Option<String>,
    /// The platform's id for the message.
    pub message_id: String,
    /// Kept only if the message was admitted.
    pub text: Option<String>,
    /// Whether it was a press of a button, and no message.
    #[serde(default)]
    pub press: bool,
}

/// A decision, why it was made, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DecisionDetail {
    #[serde(flatten)]
    pub decision: LoggedDecision,
    /// What the policy was asked.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub event: Event,
    /// The trace, under the revision that decided. Null if a replay does not reach the same result, as when
    /// a hook read a text that was not kept.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub explanation: Option<Decision>,
    /// Null if the message started no turn.
    pub turn: Option<TurnReport>,
}

/// What became of an admitted message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TurnReport {
    /// `waiting`, then `done`, `failed` or `dropped`.
    pub state: String,
    pub error: Option<String>,
    /// The messages of the reply, in order.
    pub replies: Vec<ReplyReport>,
}

/// What became of one message of a reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReplyReport {
    /// `waiting`, then `sent`, `failed` or `unconfirmed`.
    pub state: String,
    pub error: Option<String>,
}

/// One kind of trouble in one hour, with its real cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Incident {
    /// When it last happened.
    pub at: DateTime<Utc>,
    pub bot: String,
    /// A stable name, such as `model_failed`.
    pub kind: String,
    /// What happened the last time.
    pub detail: String,
    pub count: i64,
}

/// A change, and who made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AuditEntry {
    pub id: String,
    pub at: DateTime<Utc>,
    pub actor: String,
    /// A stable name, such as `bot.connect`.
    pub action: String,
    /// What it was done to.
    pub subject: String,
    pub detail: String,
    pub tenant: Option<String>,
}

/// The `data` of a server-sent event: a hint to load something again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum LiveEvent {
    /// There are new decisions or incidents.
    Decisions,
    /// A bot's status or chats changed.
    Bots,
    /// A task or an approval changed.
    Tasks,
    /// A revision was published.
    Published { revision: i64 },
    /// Anything may have changed. It is the first event of every stream.
    Reload,
}
