//! Reading, reviewing and publishing a policy.

use chrono::{DateTime, Utc};
use postern_policy::{Diff, Event, Problem, TestFailure, Warning, edit::Edit};
use serde::{Deserialize, Serialize};

/// The policy in force.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyText {
    /// 0 before the first publication.
    pub revision: i64,
    pub text: String,
}

/// How to publish.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Consent {
    /// Publish even if the change widens. Only an admin may.
    #[serde(default)]
    pub widen: bool,
}

/// Changes to the policy in force. They keep its comments and layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Edits {
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub edits: Vec<Edit>,
}

/// A revision that is now in force.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Published {
    pub revision: i64,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub diff: Diff,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub warnings: Vec<Warning>,
}

/// A policy that is not published: `text`, or else the one in force, with `edits` applied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Draft {
    pub text: Option<String>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub edits: Vec<Edit>,
}

/// What publishing a draft would do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Review {
    /// The revision that it was compared with. Send it as `If-Match` to publish just what was reviewed.
    pub base: i64,
    pub text: String,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub problems: Vec<Problem>,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub failing_tests: Vec<TestFailure>,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub warnings: Vec<Warning>,
    /// Null while there are problems.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub diff: Option<Diff>,
    pub hunks: Vec<Hunk>,
}

/// A run of changed lines, with three lines around it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Hunk {
    pub lines: Vec<DiffLine>,
}

/// A line of a [`Hunk`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DiffLine {
    /// Its number in the old text. Null if it was added.
    pub old: Option<usize>,
    /// Its number in the new text. Null if it was removed.
    pub new: Option<usize>,
    pub text: String,
}

/// An event to decide, without acting on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Simulation {
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub event: Event,
    /// A policy to use in place of the one in force.
    pub text: Option<String>,
}

/// One entry of a policy's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RevisionInfo {
    pub revision: i64,
    pub author: String,
    /// What it changed.
    pub summary: String,
    pub at: DateTime<Utc>,
    pub widens: bool,
}

/// A revision with its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Revision {
    #[serde(flatten)]
    pub info: RevisionInfo,
    pub text: String,
}

/// What changed from one revision to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Comparison {
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub diff: Diff,
    pub hunks: Vec<Hunk>,
}

/// A gateway whose settings can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ImportSource {
    Openclaw,
    Omnislash,
    Sophia,
}

/// Another gateway's settings file. Nothing of it is stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ImportFile {
    pub source: ImportSource,
    pub text: String,
}

/// A policy to review and publish.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Imported {
    pub policy: String,
    pub notes: Vec<ImportNote>,
}

/// A key that an import changed or left out, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ImportNote {
    pub key: String,
    pub message: String,
}
