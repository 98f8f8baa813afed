use reqwest::header::HeaderName;
use serde_json::{Value, json};

use crate::protocol::{Completion, Protocol, text_of, usage};
use crate::{Line, Role};

/// The API demands a limit, and every model accepts this one.
const MAX_TOKENS: u32 = 4096;

pub(crate) struct Anthropic;

impl Protocol for Anthropic {
    fn chat_path(&self) -> &'static str {
        "/messages"
    }

    fn version(&self) -> &'static str {
        "/v1"
    }

    fn whole_list(&self) -> &'static [(&'static str, &'static str)] {
        &[("limit", "1000")]
    }

    fn headers(&self, key: Option<&str>) -> Vec<(HeaderName, String)> {
        let headers = [("anthropic-version", Some("2023-06-01")), ("x-api-key", key)];
        headers
            .into_iter()
            .filter_map(|(name, value)| Some((HeaderName::from_static(name), value?.to_owned())))
            .collect()
    }

    fn request(&self, model: &str, system: Option<&str>, lines: &[Line]) -> Value {
        let role = |line: &Line| if line.role == Role::User { "user" } else { "assistant" };
        let messages = lines.iter().map(|line| json!({"role": role(line), "content": line.text})).collect();
        let fields = [("model", model.into()), ("max_tokens", MAX_TOKENS.into()), ("messages", Value::Array(messages))];
        fields.into_iter().chain(system.map(|text| ("system", text.into()))).collect()
    }

    fn completion<'a>(&self, reply: &'a Value) -> Option<Completion<'a>> {
        let counts = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];
        Some(Completion {
            text: text_of(reply.get("content")?),
            tokens: usage(reply, &counts),
            stop_reason: reply.get("stop_reason").and_then(Value::as_str),
        })
    }
}
