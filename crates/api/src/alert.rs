//! The webhook that tells a tenant when a bot needs attention.

use serde::{Deserialize, Serialize};

/// Where alerts go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct AlertWebhook {
    pub url: String,
}

/// A saved webhook, with the new secret that signs its calls. The secret is shown this once.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct IssuedAlertWebhook {
    pub url: String,
    pub secret: String,
}

/// How a test alert did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AlertTestResult {
    /// Why it did not arrive. Null if it did.
    pub error: Option<String>,
}
