use postern_api::ProviderKind;

/// A well-known endpoint, to fill a form from.
#[derive(Clone, Copy, PartialEq)]
pub struct Preset {
    /// What the endpoint is called unless the person says otherwise.
    pub name: &'static str,
    pub label: &'static str,
    pub kind: ProviderKind,
    pub base_url: &'static str,
}

impl Preset {
    /// The one that a new form starts with.
    pub const FIRST: Self = Self::openai("openai", "OpenAI", "https://api.openai.com/v1");
    const ANTHROPIC: Self = Self {
        name: "anthropic",
        label: "Anthropic",
        kind: ProviderKind::Anthropic,
        base_url: "https://api.anthropic.com/v1",
    };
    const OTHER: Self = Self::openai("main", "Another OpenAI-compatible server", "");
    const WEBHOOK: Self =
        Self { name: "webhook", label: "Your own agent, by webhook", kind: ProviderKind::Webhook, base_url: "" };

    /// All of them, in the order of their menu.
    pub const ALL: [Self; 8] = [
        Self::FIRST,
        Self::ANTHROPIC,
        Self::openai("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
        Self::openai("ollama", "Ollama", "http://localhost:11434/v1"),
        Self::openai("llama-cpp", "llama.cpp", "http://localhost:8080/v1"),
        Self::openai("vllm", "vLLM", "http://localhost:8000/v1"),
        Self::OTHER,
        Self::WEBHOOK,
    ];

    const fn openai(name: &'static str, label: &'static str, base_url: &'static str) -> Self {
        Self { name, label, kind: ProviderKind::Openai, base_url }
    }

    /// The one that best describes a saved endpoint.
    pub fn of(kind: ProviderKind, base_url: &str) -> Self {
        let known = Self::ALL.into_iter().find(|preset| (preset.kind, preset.base_url) == (kind, base_url));
        known.unwrap_or(match kind {
            ProviderKind::Anthropic => Self::ANTHROPIC,
            ProviderKind::Webhook => Self::WEBHOOK,
            ProviderKind::Openai | ProviderKind::Sandbox => Self::OTHER,
        })
    }
}
