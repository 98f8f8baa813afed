//! The body of every error.

use postern_policy::{Change, Problem, TestFailure};
use serde::{Deserialize, Serialize};

/// An RFC 9457 problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ApiProblem {
    /// The HTTP status's name.
    pub title: String,
    pub status: u16,
    /// A stable name for programs, such as `policy_widens`.
    pub code: String,
    /// The cause, for people.
    pub detail: String,
    /// With `policy_invalid`: what is wrong, and on which line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub problems: Vec<Problem>,
    /// With `policy_tests_failed`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub failing_tests: Vec<TestFailure>,
    /// With `policy_widens` and `admin_must_widen`: what the change would open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub widenings: Vec<Change>,
    /// Beside `widenings`: what the change would close.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Object>))]
    pub narrowings: Vec<Change>,
    /// With `draft_conflict`: the fields or lines that both the draft and someone else changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<String>,
}
