//! Lists of people kept outside the policy, which names them as `list:NAME`.

use chrono::{DateTime, Utc};
use postern_policy::Id;
use serde::{Deserialize, Serialize};

/// A list that has entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ListInfo {
    pub name: String,
    pub entries: u64,
}

/// Someone on a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ListEntry {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub id: Id,
    pub expires_at: Option<DateTime<Utc>>,
}

/// How long someone stays on a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ListTerm {
    /// Null for no end.
    #[serde(default, deserialize_with = "crate::time::optional")]
    pub expires_at: Option<DateTime<Utc>>,
}
