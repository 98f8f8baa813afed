//! OpenAI's chat completions.

use actix_web::HttpRequest;
use serde_json::{Value, json};

use super::{Answer, Dialect, OpenCalls, ToolCall, Turn, argument_pieces};
use crate::{
    clock,
    json::{flag, list, merged, text},
};

pub struct OpenAi;

impl Dialect for OpenAi {
    fn turns(_: &HttpRequest, body: &Value) -> Result<Vec<Turn>, &'static str> {
        let (mut turns, mut open) = (Vec::new(), OpenCalls::default());
        for message in list(body, "/messages") {
            let role = match text(message, "/role") {
                "developer" => "system",
                role @ ("system" | "user" | "assistant" | "tool") => role,
                _ => return Err("a message has an unknown `role`"),
            };
            match role {
                "tool" => open.answer(text(message, "/tool_call_id"))?,
                _ => open.advance(list(message, "/tool_calls"))?,
            }
            let calls = list(message, "/tool_calls").iter().map(read_call).collect();
            let turn = Turn { calls, ..Turn::read(role, message.get("content"), "image_url") };
            if turn.images > 0 && role != "user" {
                return Err("only a `user` message can hold images");
            }
            turns.push(turn);
        }
        open.advance([])?;
        if turns.is_empty() { Err("`messages` must not be empty") } else { Ok(turns) }
    }

    fn whole(answer: &Answer) -> Value {
        let message = json!({"role": "assistant", "content": Some(&answer.text).filter(|text| !text.is_empty())});
        let calls: Vec<Value> =
            answer.calls().map(|(id, call)| tool_call(&id, &call.name, &call.arguments.to_string())).collect();
        let message = merged(message, (!calls.is_empty()).then(|| json!({"tool_calls": calls})).into());
        let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason(answer)});
        envelope(answer, "chat.completion", json!({"choices": [choice], "usage": usage(answer)}))
    }

    fn events(answer: &Answer, body: &Value) -> Vec<String> {
        let choice = |delta, finish| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]});
        let deltas = [json!({"role": "assistant", "content": ""})].into_iter();
        let deltas = deltas.chain(answer.words().map(|word| json!({"content": word}))).chain(call_deltas(answer));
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

fn read_call(call: &Value) -> ToolCall {
    let written = text(call, "/function/arguments");
    let arguments = written.parse().unwrap_or_else(|_| written.into());
    ToolCall { name: text(call, "/function/name").to_owned(), arguments }
}

fn envelope(answer: &Answer, object: &str, fields: Value) -> Value {
    let id = format!("chatcmpl-{}", answer.id);
    merged(json!({"id": id, "object": object, "created": clock::now() / 1000, "model": answer.model}), fields)
}

fn tool_call(id: &str, name: &str, arguments: &str) -> Value {
    json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
}

fn call_deltas(answer: &Answer) -> impl Iterator<Item = Value> {
    answer.calls().enumerate().flat_map(|(index, (id, call))| {
        let pieces = argument_pieces(call).into_iter().map(|piece| json!({"function": {"arguments": piece}}));
        let parts = [tool_call(&id, &call.name, "")].into_iter().chain(pieces);
        parts.map(move |part| json!({"tool_calls": [merged(json!({"index": index}), part)]}))
    })
}

fn finish_reason(answer: &Answer) -> &'static str {
    if answer.calls.is_empty() { "stop" } else { "tool_calls" }
}

fn usage(answer: &Answer) -> Value {
    let (prompt, completion) = (answer.input_tokens, answer.output_tokens);
    json!({"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion})
}
