use secrecy::SecretString;

/// The protocol that an endpoint speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// OpenAI's chat completions, which Ollama, llama.cpp, vLLM and OpenRouter also speak.
    OpenAi,
    /// Anthropic's messages.
    Anthropic,
    /// A tenant's own agent. Each step is posted to the base URL, signed with the API key.
    Webhook,
}

/// Where models are served.
#[derive(Clone, Debug)]
pub struct Endpoint {
    pub kind: Kind,
    pub base_url: String,
    pub api_key: Option<SecretString>,
    /// The installation's own sandbox, which may be at a private address.
    pub trusted: bool,
    /// It is the staff's, so tenants learn neither its host nor its words, which may name the staff's account.
    pub confidential: bool,
}

/// One model of an endpoint.
#[derive(Clone, Debug)]
pub struct Model {
    pub endpoint: Endpoint,
    /// Sent as it is.
    pub name: String,
}

/// Who said a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    User,
    Assistant,
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub role: Role,
    pub text: String,
}

/// What a model said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Never blank.
    pub text: String,
    /// Read and written, by every model that was asked; an estimate where an endpoint gave no count.
    pub tokens: u64,
    /// The name of the model that answered.
    pub model: String,
    /// Why each model before it did not.
    pub failures: Vec<String>,
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ModelError {
    /// One line for the tenant, which never holds the key.
    pub cause: String,
    /// What was spent all the same, on answers that were empty or broke off.
    pub tokens: u64,
}
