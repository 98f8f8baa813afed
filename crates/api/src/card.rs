//! Cards, which are what a task asks of a person, and the approvals among them.

use chrono::{DateTime, Utc};
use postern_policy::Id;
use serde::{Deserialize, Serialize};

/// What a card asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CardKind {
    /// May these calls run? It asks the requester.
    Ask,
    /// May these calls run? It asks the owners.
    Review,
    /// May the task borrow a capability? It asks the owners.
    Loan,
    /// The agent's own question. It is no approval.
    Question,
    /// Did this call take effect? It is no approval.
    Outcome,
}

/// Where a card stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum CardState {
    Pending,
    /// Of an outcome: it happened.
    Approved,
    /// Of an outcome: it did not happen.
    Denied,
    Answered,
    Expired,
    /// Its task was stopped or steered, or no longer needs it.
    Withdrawn,
}

/// One card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Card {
    pub id: String,
    pub kind: CardKind,
    pub state: CardState,
    /// All that an approval lets run.
    pub calls: Vec<ShownCall>,
    /// Why no chat shows it. Null if one does, or is about to.
    pub undelivered: Option<String>,
    /// Who decided it, as the audit log names them.
    pub decider: Option<String>,
    /// What came with a denial.
    pub correction: Option<String>,
    /// What a question was answered with.
    pub answer: Option<String>,
    pub created_at: DateTime<Utc>,
    pub expires_at: DateTime<Utc>,
    pub decided_at: Option<DateTime<Utc>>,
}

/// A call as its card shows it. A model wrote the arguments, and anyone may have chosen the names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ShownCall {
    pub tool: String,
    /// Empty for a question.
    pub capability: String,
    pub arguments: serde_json::Value,
    /// What it touches or opens, in words: one line each.
    pub subject: Vec<String>,
}

/// A card of the kind `ask`, `review` or `loan`, and who raised it where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Approval {
    #[serde(flatten)]
    pub card: Card,
    /// Its task's id.
    pub task: String,
    pub bot: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub requester: Id,
    pub requester_name: String,
    /// Where the task was asked for, in words.
    pub place: String,
}

/// Which approvals to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ApprovalFilter {
    /// `pending` unless given.
    #[serde(default)]
    #[cfg_attr(feature = "openapi", param(inline))]
    pub state: ApprovalStage,
}

/// Whether an approval still waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ApprovalStage {
    #[default]
    Pending,
    /// Also expired or withdrawn.
    Decided,
}

/// An admin's decision on an approval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ApprovalDecision {
    pub approve: bool,
    /// With a denial: what the agent should do instead, in at most 4,096 characters.
    pub correction: Option<String>,
}
