//! OpenAI's chat completions.

use reqwest::header::{AUTHORIZATION, HeaderName};
use serde_json::{Value, json};

use crate::draft::{CallPiece, Draft};
use crate::json::{arguments_text, object, some_or_null, string, text_of, usage};
use crate::outgoing::Outgoing;
use crate::protocol::Protocol;
use crate::{Entry, ToolCall};

pub(crate) struct OpenAi;

impl Protocol for OpenAi {
    fn chat_path(&self) -> &'static str {
        "/chat/completions"
    }

    fn version(&self) -> &'static str {
        ""
    }

    fn whole_list(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn headers(&self, key: Option<&str>) -> Vec<(HeaderName, String)> {
        key.map(|key| (AUTHORIZATION, format!("Bearer {key}"))).into_iter().collect()
    }

    fn request(&self, model: &str, outgoing: &Outgoing<'_>) -> Value {
        let system = outgoing.system.map(|text| json!({"role": "system", "content": text}));
        let tools = outgoing.tools.iter().map(|tool| json!({"type": "function", "function": tool}));
        object([
            ("model", model.into()),
            ("messages", system.into_iter().chain(outgoing.entries.iter().map(message)).collect()),
            ("tools", some_or_null(tools)),
            ("stream", outgoing.streamed.into()),
            ("stream_options", outgoing.streamed.then(|| json!({"include_usage": true})).into()),
        ])
    }

    fn read_whole(&self, reply: &Value) -> Option<Draft> {
        reply.pointer("/choices/0")?;
        let mut draft = Draft::default();
        read(reply, "message", &mut draft);
        Some(draft)
    }

    fn read_event(&self, event: &Value, draft: &mut Draft) {
        read(event, "delta", draft);
    }
}

fn message(entry: &Entry) -> Value {
    match entry {
        Entry::User { text, images } if images.is_empty() => json!({"role": "user", "content": text}),
        Entry::User { text, images } => {
            let text = (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
            let urls = images.iter().map(|image| format!("data:{};base64,{}", image.media_type, image.base64()));
            let images = urls.map(|url| json!({"type": "image_url", "image_url": {"url": url}}));
            json!({"role": "user", "content": Value::from_iter(text.into_iter().chain(images))})
        }
        Entry::Assistant { text, calls } => object([
            ("role", "assistant".into()),
            ("content", text.as_str().into()),
            ("tool_calls", some_or_null(calls.iter().map(call))),
        ]),
        Entry::Result { call_id, text, failed } => {
            let content = if *failed { format!("Error: {text}") } else { text.clone() };
            json!({"role": "tool", "tool_call_id": call_id, "content": content})
        }
    }
}

fn call(call: &ToolCall) -> Value {
    let function = json!({"name": call.name, "arguments": call.arguments_object().to_string()});
    json!({"id": call.id, "type": "function", "function": function})
}

/// A whole reply and an event differ only in the `field` that holds what was said.
fn read(reply: &Value, field: &str, draft: &mut Draft) {
    draft.counted = draft.counted.max(usage(reply, &["total_tokens"]));
    draft.counted = draft.counted.max(usage(reply, &["prompt_tokens", "completion_tokens"]));
    draft.stop(string(reply, "/choices/0/finish_reason"));
    let Some(said) = reply.pointer("/choices/0").and_then(|choice| choice.get(field)) else { return };
    let text = |name| said.get(name).map(text_of).filter(|text| !text.is_empty());
    draft.say(&text("content").or_else(|| text("refusal")).unwrap_or_default());
    for call in said.get("tool_calls").and_then(Value::as_array).into_iter().flatten() {
        draft.call(CallPiece {
            index: call.get("index").and_then(Value::as_u64).filter(|_| field == "delta"),
            id: string(call, "/id"),
            name: string(call, "/function/name"),
            arguments: &arguments_text(call.pointer("/function/arguments")),
        });
    }
}
