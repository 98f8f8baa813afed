//! Anthropic's messages.

use reqwest::header::HeaderName;
use serde_json::{Value, json};

use crate::Entry;
use crate::draft::{CallPiece, Draft};
use crate::json::{arguments_text, object, some_or_null, string, usage};
use crate::outgoing::Outgoing;
use crate::protocol::Protocol;

/// The API demands a limit, and every model accepts this one.
const MAX_TOKENS: u32 = 4096;

const INPUT_COUNTS: [&str; 3] = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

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

    fn request(&self, model: &str, outgoing: &Outgoing<'_>) -> Value {
        let turns = outgoing.entries.chunk_by(|one, next| role(one) == role(next));
        let tools = outgoing.tools.iter();
        let tools = tools
            .map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters}));
        object([
            ("model", model.into()),
            ("max_tokens", MAX_TOKENS.into()),
            ("system", outgoing.system.into()),
            ("messages", turns.map(message).collect()),
            ("tools", some_or_null(tools)),
            ("stream", outgoing.streamed.into()),
        ])
    }

    fn read_whole(&self, reply: &Value) -> Option<Draft> {
        let mut draft = Draft::default();
        match reply.get("content")? {
            Value::Array(blocks) => blocks.iter().for_each(|block| read_block(block, None, &mut draft)),
            content => draft.say(content.as_str().unwrap_or_default()),
        }
        count(reply, &mut draft);
        draft.stop(string(reply, "/stop_reason"));
        Some(draft)
    }

    fn read_event(&self, event: &Value, draft: &mut Draft) {
        let index = event.get("index").and_then(Value::as_u64);
        count(event.get("message").unwrap_or(event), draft);
        match (string(event, "/type"), event.get("content_block")) {
            ("content_block_start", Some(block)) => read_block(block, index, draft),
            ("content_block_delta", _) if string(event, "/delta/type") == "input_json_delta" => {
                draft.call(CallPiece { index, id: "", name: "", arguments: string(event, "/delta/partial_json") });
            }
            ("content_block_delta", _) => draft.say(string(event, "/delta/text")),
            ("message_delta", _) => draft.stop(string(event, "/delta/stop_reason")),
            ("message_stop", _) => draft.ended = true,
            _ => {}
        }
    }
}

fn role(entry: &Entry) -> &'static str {
    if matches!(entry, Entry::Assistant { .. }) { "assistant" } else { "user" }
}

/// A step's results, and whatever the user says next, are one message.
fn message(turn: &[Entry]) -> Value {
    let content = match turn {
        [only] if only.images().is_empty() && only.calls().is_empty() && !only.is_result() => only.text().into(),
        _ => Value::from_iter(turn.iter().flat_map(blocks)),
    };
    json!({"role": turn.first().map(role), "content": content})
}

fn blocks(entry: &Entry) -> Vec<Value> {
    let text = match entry {
        Entry::Result { call_id, text, failed } => {
            Some(json!({"type": "tool_result", "tool_use_id": plain_id(call_id), "content": text, "is_error": failed}))
        }
        _ => (!entry.text().is_empty()).then(|| json!({"type": "text", "text": entry.text()})),
    };
    let images = entry.images().iter().map(|image| {
        json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64()}})
    });
    let calls = entry.calls().iter().map(
        |call| json!({"type": "tool_use", "id": plain_id(&call.id), "name": call.name, "input": call.arguments_object()}),
    );
    text.into_iter().chain(images).chain(calls).collect()
}

/// An earlier step may be another model's, whose ids hold characters that this API refuses.
fn plain_id(id: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    id.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("-{:x}-", u32::from(c)) }).collect()
}

fn read_block(block: &Value, index: Option<u64>, draft: &mut Draft) {
    if string(block, "/type") != "tool_use" {
        return draft.say(string(block, "/text"));
    }
    // In a stream this is `{}`, and the arguments follow.
    let input = block.get("input").filter(|input| **input != json!({}));
    let (id, name) = (string(block, "/id"), string(block, "/name"));
    draft.call(CallPiece { index, id, name, arguments: &arguments_text(input) });
}

/// A stream counts the input at its start and the output at its end, where it may repeat the input.
fn count(message: &Value, draft: &mut Draft) {
    draft.counted_input = draft.counted_input.max(usage(message, &INPUT_COUNTS));
    draft.counted = draft.counted.max(draft.counted_input + usage(message, &["output_tokens"]));
}
