//! Anthropic's messages.

use actix_web::HttpRequest;
use serde_json::{Value, json};

use super::{Answer, Dialect, OpenCalls, ToolCall, Turn, argument_pieces};
use crate::{
    exchange::header,
    json::{integer, list, merged, text},
};

pub struct Anthropic;

impl Dialect for Anthropic {
    fn turns(request: &HttpRequest, body: &Value) -> Result<Vec<Turn>, &'static str> {
        if header(request, "anthropic-version").is_empty() {
            return Err("the `anthropic-version` header is required");
        } else if integer(body, "/max_tokens").is_none_or(|tokens| tokens < 1) {
            return Err("`max_tokens` is required");
        } else if list(body, "/messages").is_empty() {
            return Err("`messages` must not be empty");
        }
        let turn = |role: &str, content| Turn::read(role, content, "image");
        let mut turns: Vec<Turn> = body.get("system").map(|system| turn("system", Some(system))).into_iter().collect();
        let mut open = OpenCalls::default();
        for message in list(body, "/messages") {
            let role @ ("user" | "assistant") = text(message, "/role") else {
                return Err("a message's `role` is `user` or `assistant`");
            };
            let blocks = |kind| list(message, "/content").iter().filter(move |block| text(block, "/type") == kind);
            blocks("tool_result").try_for_each(|result| open.answer(text(result, "/tool_use_id")))?;
            open.advance(blocks("tool_use"))?;
            turns.extend(blocks("tool_result").map(|result| turn("tool", result.get("content"))));
            let own = Turn { calls: blocks("tool_use").map(read_call).collect(), ..turn(role, message.get("content")) };
            if !own.text.trim().is_empty() || !own.calls.is_empty() || own.images > 0 {
                turns.push(own);
            } else if blocks("tool_result").next().is_none() {
                return Err("a message's `content` must not be empty");
            }
        }
        open.advance([]).map(|()| turns)
    }

    fn whole(answer: &Answer) -> Value {
        let text = (!answer.text.is_empty()).then(|| json!({"type": "text", "text": answer.text}));
        let calls = answer.calls().map(|(id, call)| tool_use(&id, &call.name, &call.arguments));
        merged(envelope(answer, text.into_iter().chain(calls).collect(), answer.output_tokens), stop(answer))
    }

    fn events(answer: &Answer, _: &Value) -> Vec<String> {
        let words: Vec<Value> = answer.words().map(|word| json!({"type": "text_delta", "text": word})).collect();
        let text = (!words.is_empty()).then(|| (json!({"type": "text", "text": ""}), words));
        let calls = answer.calls().map(|(id, call)| {
            let delta = |piece| json!({"type": "input_json_delta", "partial_json": piece});
            (tool_use(&id, &call.name, &json!({})), argument_pieces(call).into_iter().map(delta).collect())
        });
        let mut events = vec![event("message_start", json!({"message": envelope(answer, json!([]), 0)}))];
        for (index, (block, deltas)) in text.into_iter().chain(calls).enumerate() {
            events.push(event("content_block_start", json!({"index": index, "content_block": block})));
            events.extend(
                deltas.iter().map(|delta| event("content_block_delta", json!({"index": index, "delta": delta}))),
            );
            events.push(event("content_block_stop", json!({"index": index})));
        }
        let usage = json!({"output_tokens": answer.output_tokens});
        events.push(event("message_delta", json!({"delta": stop(answer), "usage": usage})));
        events.push(event("message_stop", json!({})));
        events
    }
}

fn read_call(block: &Value) -> ToolCall {
    ToolCall { name: text(block, "/name").to_owned(), arguments: block.get("input").cloned().unwrap_or_default() }
}

fn event(kind: &str, fields: Value) -> String {
    format!("event: {kind}\ndata: {}\n\n", merged(json!({"type": kind}), fields))
}

fn envelope(answer: &Answer, content: Value, output_tokens: usize) -> Value {
    json!({
        "id": format!("msg_{}", answer.id), "type": "message", "role": "assistant", "model": answer.model,
        "content": content, "stop_reason": null, "stop_sequence": null,
        "usage": {"input_tokens": answer.input_tokens, "output_tokens": output_tokens},
    })
}

fn tool_use(id: &str, name: &str, input: &Value) -> Value {
    json!({"type": "tool_use", "id": id, "name": name, "input": input})
}

fn stop(answer: &Answer) -> Value {
    json!({"stop_reason": if answer.calls.is_empty() { "end_turn" } else { "tool_use" }, "stop_sequence": null})
}
