//! OpenAI's chat completions.

use actix_web::HttpRequest;
use serde_json::{Value, json};

use super::{Answer, Dialect, Turn, content_text};
use crate::{
    clock,
    json::{flag, list, merged, text},
};

pub struct OpenAi;

impl Dialect for OpenAi {
    fn turns(_: &HttpRequest, body: &Value) -> Result<Vec<Turn>, &'static str> {
        let turn = |message: &Value| {
            let role = match text(message, "/role") {
                "developer" => "system",
                "tool" if text(message, "/tool_call_id").is_empty() => {
                    return Err("a tool's result needs `tool_call_id`");
                }
                role @ ("system" | "user" | "assistant" | "tool") => role,
                _ => return Err("a message has an unknown `role`"),
            };
            Ok(Turn { role: role.to_owned(), text: content_text(message.get("content")) })
        };
        match list(body, "/messages") {
            [] => Err("`messages` must not be empty"),
            messages => messages.iter().map(turn).collect(),
        }
    }

    fn whole(answer: &Answer) -> Value {
        let message = json!({"role": "assistant", "content": Some(&answer.text).filter(|text| !text.is_empty())});
        let message = merged(message, tool_calls(answer).into());
        let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason(answer)});
        envelope(answer, "chat.completion", json!({"choices": [choice], "usage": usage(answer)}))
    }

    fn events(answer: &Answer, body: &Value) -> Vec<String> {
        let choice = |delta, finish| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]});
        let deltas = [json!({"role": "assistant", "content": ""})].into_iter();
        let deltas = deltas.chain(answer.words().map(|word| json!({"content": word}))).chain(tool_calls(answer));
        let wants_usage = flag(body, "/stream_options/include_usage") == Some(true);
        (deltas.map(|delta| choice(delta, None)))
            .chain([choice(json!({}), Some(finish_reason(answer)))])
            .chain(wants_usage.then(|| json!({"choices": [], "usage": usage(answer)})))
            .map(|chunk| envelope(answer, "chat.completion.chunk", chunk).to_string())
            .chain(["[DONE]".to_owned()])
            .map(|data| format!("data: {data}\n\n"))
            .collect()
    }
}

fn envelope(answer: &Answer, object: &str, fields: Value) -> Value {
    let id = format!("chatcmpl-{}", answer.id);
    merged(json!({"id": id, "object": object, "created": clock::now() / 1000, "model": answer.model}), fields)
}

fn tool_calls(answer: &Answer) -> Option<Value> {
    let calls = answer.calls().enumerate().map(|(index, (id, call))| {
        let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
        json!({"index": index, "id": id, "type": "function", "function": function})
    });
    (!answer.calls.is_empty()).then(|| json!({"tool_calls": calls.collect::<Value>()}))
}

fn finish_reason(answer: &Answer) -> &'static str {
    if answer.calls.is_empty() { "stop" } else { "tool_calls" }
}

fn usage(answer: &Answer) -> Value {
    let (prompt, completion) = (answer.input_tokens, answer.output_tokens);
    json!({"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion})
}
