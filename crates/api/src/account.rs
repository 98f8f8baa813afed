//! People, their tenants and their API tokens.

use chrono::{DateTime, Utc};
use postern_policy::{Id, Platform};
use serde::{Deserialize, Serialize};

/// How people sign in to this installation. A one-time link always works.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SignInOptions {
    /// Send the browser to `/api/v1/auth/{platform}/start`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub platforms: Vec<Platform>,
}

/// The part of a one-time link after its `#`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SignInLink {
    pub token: String,
}

/// What someone may do in a tenant. Each role includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Reads.
    Viewer,
    /// Also makes changes that widen nothing.
    Editor,
    /// Also widens, and manages bots, providers and webhooks.
    Admin,
}

/// The caller.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Me {
    pub id: String,
    pub name: String,
    /// The platform accounts that they sign in with.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub identities: Vec<Id>,
    pub staff: bool,
    pub tenants: Vec<Tenant>,
    /// Whether this installation has a sandbox.
    pub sandbox: bool,
    /// Whether a Telegram bot can take its updates by webhook here.
    pub webhooks: bool,
    /// Whether they may create a tenant without an invitation.
    #[serde(default)]
    pub may_create_tenant: bool,
}

/// A tenant, as one of its people sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Tenant {
    pub id: String,
    pub name: String,
    /// The caller's role.
    pub role: Role,
    /// A suspended tenant is read-only, and its bots are stopped.
    pub suspended: bool,
}

/// A tenant to create. The caller becomes its admin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewTenant {
    pub name: String,
}

/// An API token to create.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewApiToken {
    pub name: String,
    /// The most that it may do. It never exceeds its maker's current role.
    pub role: Role,
    #[serde(default, deserialize_with = "crate::time::optional")]
    pub expires_at: Option<DateTime<Utc>>,
}

/// An API token, without its secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ApiToken {
    pub id: String,
    pub name: String,
    pub role: Role,
    /// Its maker's name.
    pub made_by: String,
    pub created_at: DateTime<Utc>,
    pub expires_at: Option<DateTime<Utc>>,
}

/// A new API token. Its secret is shown this once.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct IssuedApiToken {
    pub id: String,
    pub token: String,
}
