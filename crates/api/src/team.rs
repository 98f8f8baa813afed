//! A tenant's people, invitations, and the end of its data.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use postern_policy::Id;
use serde::{Deserialize, Serialize};

use crate::Role;

/// One of a tenant's people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TeamMember {
    /// Their user id, as in `Me`.
    pub id: String,
    pub name: String,
    pub role: Role,
    /// Empty for the operator, and for the holder of a token that the command line made.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub identities: Vec<Id>,
}

/// A member's new role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct RoleChange {
    pub role: Role,
}

/// An invitation to make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewInvitation {
    pub role: Role,
    /// Whom it is for, as a reminder.
    #[serde(default)]
    pub note: String,
    /// From 1 to 30; 7 unless given.
    pub days: Option<u32>,
}

/// An invitation that is neither used nor expired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Invitation {
    pub id: String,
    pub role: Role,
    pub note: String,
    pub made_by: String,
    pub expires_at: DateTime<Utc>,
}

/// A new invitation. Its link is shown this once, and works once.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct IssuedInvitation {
    pub id: String,
    /// The dashboard's `/invite#TOKEN`.
    pub url: String,
    pub expires_at: DateTime<Utc>,
}

/// An invitation to look at or to accept.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct InvitationToken {
    /// The part of its link after the `#`.
    pub token: String,
    /// The name of the new tenant, which accepting one of the staff's invitations needs.
    pub tenant_name: Option<String>,
}

/// What an invitation offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct InvitationOffer {
    /// Null if it is the staff's invitation to create a tenant.
    pub tenant_name: Option<String>,
    pub role: Role,
    pub made_by: String,
    pub expires_at: DateTime<Utc>,
}

/// The proof that a deletion is meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct TenantDeletion {
    /// The tenant's name.
    pub name: String,
}

/// What erasing a chat user's data did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Erasure {
    /// How many rows went, by table.
    pub erased: BTreeMap<String, u64>,
    /// Sentences on what stays.
    pub kept: Vec<String>,
}
