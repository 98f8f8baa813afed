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

/// What a CSV import did. A file with a bad row imports nothing, and the refusal names the line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ListImport {
    /// How many different ids the file held.
    pub imported: u64,
}

/// How to read a CSV file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ListImportOptions {
    /// `discord` or `telegram`: whose users the bare numbers in the file are.
    pub platform: Option<String>,
}
