use secrecy::SecretString;

use crate::{Endpoint, Kind};

impl Endpoint {
    /// The endpoint of a saved provider. `None` for an unknown `kind`, or for `sandbox` where there is no sandbox.
    pub fn saved(
        kind: &str,
        base_url: &str,
        api_key: Option<SecretString>,
        sandbox_origin: Option<&str>,
    ) -> Option<Self> {
        let (kind, base_url, trusted) = match kind {
            "openai" => (Kind::OpenAi, base_url.to_owned(), false),
            "anthropic" => (Kind::Anthropic, base_url.to_owned(), false),
            "webhook" => (Kind::Webhook, base_url.to_owned(), false),
            "sandbox" => (Kind::OpenAi, format!("{}/v1", sandbox_origin?.trim_end_matches('/')), true),
            _ => return None,
        };
        Some(Self { kind, base_url, api_key, trusted, confidential: false })
    }
}
