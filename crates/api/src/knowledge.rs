//! The texts that a tenant gives its agents: documents to search, and contexts to pin or bind.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// A document, without its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DocumentInfo {
    /// As an agent's `memory.recall` names it.
    pub collection: String,
    pub name: String,
    pub bytes: u64,
    pub updated_at: DateTime<Utc>,
}

/// The text of a document or a context.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Text {
    pub text: String,
}

/// A context's general text, or that of one of its entities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ContextText {
    pub name: String,
    pub key: Option<String>,
    pub text: String,
    pub updated_at: DateTime<Utc>,
}

/// Which of a context's texts is meant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct ContextKey {
    /// An entity's key. Without it, the general text.
    pub key: Option<String>,
}

/// What a backfill did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Backfill {
    /// How many messages of the channel's past can now be searched.
    pub messages: u64,
}
