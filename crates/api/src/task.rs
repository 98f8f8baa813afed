//! Tasks: what one person asked of an agent, and every step towards it.

use chrono::{DateTime, Utc};
use postern_policy::{Id, TaskMode};
use serde::{Deserialize, Serialize};

use crate::Card;

/// Which tasks to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct TaskFilter {
    pub bot: Option<String>,
    #[cfg_attr(feature = "openapi", param(value_type = Option<String>))]
    pub requester: Option<Id>,
    /// Whether to leave out those that have ended.
    #[serde(default)]
    pub open: bool,
}

/// Where a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Running,
    /// For a card.
    Waiting,
    /// By its requester, or by a call whose outcome is unknown.
    Paused,
    Done,
    Failed,
    Stopped,
}

/// A task, without its steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TaskSummary {
    pub id: String,
    /// What people call it in a chat.
    pub short_id: String,
    pub bot: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub requester: Id,
    pub requester_name: String,
    /// Where it was asked for, in words.
    pub place: String,
    /// The start of the request.
    pub title: String,
    /// `ask` if every change needs a card, or `inherit` if grants apply.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub mode: TaskMode,
    pub state: TaskState,
    /// Whether it has not ended.
    pub open: bool,
    pub tokens: i64,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

/// A whole task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TaskDetail {
    #[serde(flatten)]
    pub task: TaskSummary,
    /// Oldest first, as are the cards.
    pub steps: Vec<TaskStep>,
    pub cards: Vec<Card>,
}

/// One step of a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum TaskStep {
    /// What the agent said and called.
    Agent { text: String, calls: Vec<TaskCall> },
    /// The requester steered the task.
    Requester { text: String },
}

/// One tool call, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TaskCall {
    pub tool: String,
    pub arguments: serde_json::Value,
    pub state: CallState,
    /// What the model was told. Null until the call has ended.
    pub result: Option<String>,
    /// The id of the last card that was raised for it.
    pub card: Option<String>,
    pub started_at: Option<DateTime<Utc>>,
}

/// Where a call stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    /// It has not run, and may be waiting for a card.
    Pending,
    Started,
    /// It may have happened.
    Unknown,
    Done,
    Failed,
    /// The policy, or the requester's own permissions, forbade it.
    Refused,
    /// Someone said no on its card.
    Denied,
    Expired,
    /// The task was steered before it ran.
    Skipped,
}
