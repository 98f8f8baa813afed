//! What staff choose for the whole installation.

use serde::{Deserialize, Serialize};

use crate::{ProviderKind, Quotas};

/// Who may create a tenant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SignUp {
    /// Anyone who signs in.
    #[default]
    Open,
    /// Staff, and whoever they invite.
    Invitation,
}

/// The installation's terms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[derive(Default)]
pub struct Hosting {
    pub sign_up: SignUp,
    /// Every tenant's quotas, unless overridden.
    pub quotas: Quotas,
}

/// A model that staff offer to every tenant that has a token quota, as the provider `hosted`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct HostedModelSettings {
    /// `openai` or `anthropic`.
    pub kind: ProviderKind,
    pub base_url: String,
    /// Left out or empty, the saved key stays for as long as the URL does.
    pub api_key: Option<String>,
    /// The models that a policy may name, as `hosted/MODEL`.
    pub models: Vec<String>,
}

/// The offered model, as staff see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct HostedModel {
    pub kind: ProviderKind,
    pub base_url: String,
    pub has_key: bool,
    pub models: Vec<String>,
}

/// The offered model, as a tenant sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ModelOffer {
    /// What an agent's `model` may be, such as `hosted/small`.
    pub models: Vec<String>,
}
