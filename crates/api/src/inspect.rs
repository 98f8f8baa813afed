//! Questions to a draft, or to the policy in force.

pub use postern_policy::ladder::{PlaceRule, RuleField, RulePlace};
use postern_policy::{Decision, Event, Level, edit::Edit, who};
use serde::{Deserialize, Serialize};

use crate::WorkingDraft;

/// Asks for the rules of some places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct RuleQuery {
    #[serde(default)]
    pub draft: WorkingDraft,
    /// At most 500 of `{bot?, dm?, chat?, channel?}`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub places: Vec<RulePlace>,
}

/// What an agent can do and remember.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AgentReach {
    pub name: String,
    /// Each capability that its patterns cover.
    pub capabilities: Vec<HeldCapability>,
    /// The line of memory that it writes.
    pub writes: Option<String>,
    /// The lines that it reads, its own included.
    pub reads: Vec<String>,
    /// The document collections that it searches.
    pub recalls: Vec<String>,
    /// The other agents that read what it writes.
    pub read_by: Vec<String>,
    /// The other agents whose writing it reads.
    pub reads_from: Vec<String>,
}

/// A capability that an agent holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HeldCapability {
    pub name: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub level: Level,
    /// No member's turn may use it.
    pub owners_only: bool,
    /// The bots whose gate for it is off.
    pub off_for: Vec<String>,
}

/// Asks for the access matrix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct MatrixQuery {
    pub draft: WorkingDraft,
    /// Null means every bot.
    pub bot: Option<String>,
}

/// One place of the access matrix: a bot's DMs, or an entry of its chats or their channels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MatrixPlace {
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub place: RulePlace,
    /// Who is admitted there, with a verdict for each capability that is not denied.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub admissions: who::Admissions,
}

/// An event to decide on a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Trial {
    #[serde(default)]
    pub draft: WorkingDraft,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub event: Event,
}

/// How a trial ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TrialResult {
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub decision: Decision,
    /// The event, with the answers of the tenant's lists among its `facts`.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub event: Event,
    /// The platform look-ups that counted as failed and could change the result. Answer them in `facts`.
    pub unanswered: Vec<String>,
    /// Appends this event and its result to the draft's `tests`. It is a `set`, whose value has a `name`.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub keep_as_test: Edit,
}

/// An edit that changes a logged decision's outcome under the policy in force.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Remedy {
    /// Such as "Admit Ada here".
    pub title: String,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub edits: Vec<Edit>,
    /// What deciding again with the edits gave.
    pub outcome: String,
}

/// What would change a logged decision.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Remedies {
    /// The revision in force, which the edits are for.
    pub base: i64,
    /// What that revision makes of the event, which may differ from what was logged.
    pub outcome_now: String,
    /// The narrowest first. There may be none, as when a hook decides.
    pub remedies: Vec<Remedy>,
}

/// What a picker picks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DirectoryKind {
    #[default]
    Person,
    Chat,
    Channel,
    Role,
}

/// Which of the directory's entries to list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct DirectoryFilter {
    /// Null means every kind.
    pub kind: Option<DirectoryKind>,
    /// Part of a name, a user name or an id, in any case.
    pub q: Option<String>,
    /// `discord` or `telegram`.
    pub platform: Option<String>,
    /// Only the channels and roles of this chat.
    pub chat: Option<String>,
    /// Only these ids, with commas between them: the way to name ids that a policy holds.
    pub ids: Option<String>,
}

/// Someone or somewhere that the tenant's bots have seen. Its names come from chats: show them as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DirectoryEntry {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub id: postern_policy::Id,
    pub kind: DirectoryKind,
    /// Empty if it is not known.
    pub name: String,
    /// A person's user name, the name of a channel's or role's chat, or some holders of a role that has no name.
    pub detail: String,
    /// The chat of a channel or role.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub chat: Option<postern_policy::Id>,
}
