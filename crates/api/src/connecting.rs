//! Connecting through the installation's own applications, and pairings.

use chrono::{DateTime, Utc};
use postern_policy::Id;
use serde::{Deserialize, Serialize};

/// The ways to get a bot without copying a token.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ConnectOptions {
    /// The user name of the shared Discord bot, if "Add to Discord" is on offer.
    pub shared_discord_bot: Option<String>,
    /// The user name of the Telegram manager bot, if "Create a bot" is on offer.
    pub telegram_manager: Option<String>,
}

/// A trip to a platform and back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Departure {
    /// The dashboard's path to come back to, with no query. It gets `?done=WHAT` or `?error=CODE`.
    pub return_to: String,
}

/// Where to send the browser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Link {
    pub url: String,
}

/// A Discord guild that the shared bot serves for this tenant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BoundGuild {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub id: Id,
    pub name: String,
    pub bound_at: DateTime<Utc>,
}

/// A stranger's request to be admitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pairing {
    pub id: String,
    pub bot: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub person: Id,
    /// They chose it: show it as text.
    pub name: String,
    /// The code that they were given.
    pub code: String,
    pub expires_at: DateTime<Utc>,
    /// `people` marks them a stranger, and approval removes that entry.
    pub marked_stranger: bool,
}

/// An admin's answer to a pairing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct PairingDecision {
    pub approve: bool,
}
