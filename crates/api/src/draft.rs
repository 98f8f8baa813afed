//! Drafts: gathering edits, replaying them, and publishing or proposing them.

use chrono::{DateTime, Utc};
use postern_policy::{Id, Problem, edit::Edit};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Published;

/// Unpublished work, which its author keeps. The default one is the policy in force.
///
/// Questions see it as it stands on `base`, so indexes in further edits stay right. A review, a replay and a
/// publication first merge it with what others have published since, or fail with `draft_conflict`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct WorkingDraft {
    /// The revision that the work began from. Null means the one in force.
    pub base: Option<i64>,
    /// A whole text in place of the base's.
    pub text: Option<String>,
    /// At most 100, applied to `text` or else to the base's. To go past that, keep [`DraftView::text`] as `text`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub edits: Vec<Edit>,
}

/// A draft as forms read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DraftView {
    /// The revision that it stands on.
    pub base: i64,
    /// The revision in force.
    pub head: i64,
    pub text: String,
    /// The YAML as JSON, with just what it writes. Null if it is no YAML.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub written: Option<Value>,
    /// The policy with its defaults filled in, as `GET /policy/document` has it. Null while there are problems.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub document: Option<Value>,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub problems: Vec<Problem>,
}

/// A draft to publish.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Submission {
    pub draft: WorkingDraft,
    /// The explicit yes to a widening. An editor's makes a proposal.
    pub widen: bool,
    /// The `base` of the review that the yes was given to. A widening of any other revision is `policy_stale`.
    pub reviewed: Option<i64>,
    /// A few words for the history. Left out, they are made from the edits.
    pub summary: Option<String>,
}

/// What became of a submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Submitted {
    Published(Published),
    /// It widens, and waits for an admin.
    Proposed(Proposal),
}

/// Where a proposal stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ProposalState {
    #[default]
    Pending,
    Approved,
    Rejected,
    Withdrawn,
}

/// An editor's widening.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Proposal {
    pub id: String,
    pub state: ProposalState,
    pub author: String,
    /// Whether the caller made it, and so may withdraw it.
    pub own: bool,
    pub summary: String,
    pub created_at: DateTime<Utc>,
    pub decided_by: Option<String>,
    /// What the admin had to say.
    pub note: Option<String>,
    /// The revision that its approval made.
    pub revision: Option<i64>,
}

/// A proposal with its draft, to review and replay like any other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProposalDetail {
    #[serde(flatten)]
    pub proposal: Proposal,
    pub draft: WorkingDraft,
}

/// Which proposals to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ProposalFilter {
    /// Only those that wait for an admin.
    #[serde(default)]
    pub pending: bool,
}

/// An admin's answer to a proposal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ProposalDecision {
    pub approve: bool,
    /// As in [`Submission`].
    pub reviewed: Option<i64>,
    pub note: Option<String>,
}

/// How the last seven days' decisions would differ under a draft, against the policy in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Replay {
    /// How many decisions were replayed, newest first.
    pub replayed: u64,
    /// How many of them would end otherwise.
    pub changed: u64,
    /// How many hang on a look-up or a text that the log lacks. They are in no group.
    pub unknown: u64,
    /// Whether time ran out before the oldest decision.
    pub cut: bool,
    /// When the oldest replayed decision was made.
    pub since: Option<DateTime<Utc>>,
    /// The largest first.
    pub groups: Vec<ReplayGroup>,
    /// Sentences on what this replay can't tell.
    pub caveats: Vec<String>,
}

/// What a draft does to a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReplayEffect {
    Silenced,
    Answered,
    /// Another agent answers it.
    Rerouted,
    /// It is turned away in another way, as with a pairing code in place of silence.
    TurnedAwayDifferently,
}

/// The messages in one place on which a draft has one effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReplayGroup {
    pub effect: ReplayEffect,
    pub bot: String,
    /// Null for DMs.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub chat: Option<Id>,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub channel: Option<Id>,
    pub messages: u64,
    pub people: u64,
    /// Such as "would have silenced 214 messages from 31 people in #general". It holds names from chats.
    pub sentence: String,
    /// The id of its newest decision.
    pub example: String,
}
