//! Tells from an endpoint's refusal what it would not take. No API has codes for these, so it goes by the words.

use reqwest::StatusCode;

use crate::failure::Failure;
use crate::outgoing::Outgoing;

/// As OpenAI, Anthropic, llama.cpp, vLLM and Gemini say it.
const TOO_LONG: [&str; 9] = [
    "context length",
    "context_length_exceeded",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "input is too long",
    "maximum model length",
    "input token count",
];

/// As Ollama, OpenRouter, OpenAI, llama.cpp, vLLM and Gemini say it.
const NO_TOOLS: [&str; 10] = [
    "support tool",
    "support function",
    "tools is not supported",
    "tools are not supported",
    "'tools' is not supported",
    "tool use is not supported",
    "calling is not supported",
    "calling is not enabled",
    "tools param requires",
    "tool choice requires",
];

/// What to leave out of the next request.
#[derive(Clone, Copy)]
pub(crate) enum Objection {
    Length,
    Tools,
    Images,
    Streaming,
}

impl Objection {
    /// `None` if `failure` is not about anything in `sent`.
    pub(crate) fn to(sent: &Outgoing<'_>, failure: &Failure) -> Option<Self> {
        let (status, said) = match failure {
            Failure::Refused { status: StatusCode::UNAUTHORIZED | StatusCode::TOO_MANY_REQUESTS, .. } => return None,
            Failure::Refused { status, said, .. } => (*status, said.to_lowercase()),
            Failure::BrokeOff { said } => (StatusCode::OK, said.to_lowercase()),
            _ => return None,
        };
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let names = |word| said.split(|c: char| !c.is_alphabetic()).any(|said| said == word);
        if says(&TOO_LONG) {
            Some(Self::Length)
        } else if (!sent.tools.is_empty() && says(&NO_TOOLS)) || (sent.has_calls_without_tools() && says(&["tool"])) {
            Some(Self::Tools)
        } else if sent.streamed && status.is_client_error() && (names("stream") || names("streaming")) {
            Some(Self::Streaming)
        } else if sent.has_images() && (status.is_client_error() || says(&["image"])) {
            Some(Self::Images)
        } else {
            (status == StatusCode::PAYLOAD_TOO_LARGE).then_some(Self::Length)
        }
    }
}
