//! Model endpoints.

use serde::{Deserialize, Serialize};

/// The protocol that an endpoint speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ProviderKind {
    /// OpenAI's chat completions, which Ollama, llama.cpp, vLLM and OpenRouter also speak.
    Openai,
    Anthropic,
    /// The scripted model. Only the sandbox adds it.
    Sandbox,
    /// The tenant's own service, which gets each turn as a signed webhook.
    Webhook,
}

/// A model endpoint to save or to test.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ProviderSettings {
    pub kind: ProviderKind,
    /// Such as `https://api.openai.com/v1`.
    pub base_url: String,
    /// Left out or empty, the saved key stays for as long as the URL does.
    /// Of a webhook it is the signing secret, and required.
    pub api_key: Option<String>,
}

/// A saved model endpoint. An agent names one of its models as `name/model`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Provider {
    pub name: String,
    pub kind: ProviderKind,
    pub base_url: String,
    pub has_key: bool,
}

/// What to test.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ProviderTest {
    /// Tested in place of the saved settings, and not saved.
    pub settings: Option<ProviderSettings>,
    /// A model to send one short message to, in place of listing the models.
    pub model: Option<String>,
}

/// How an endpoint did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ProviderTestResult {
    pub models: Vec<String>,
    /// What the model answered.
    pub reply: Option<String>,
    /// Why the test failed. Null if it passed.
    pub error: Option<String>,
}
