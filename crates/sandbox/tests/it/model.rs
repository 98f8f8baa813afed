//! The scripted model, in both dialects.

use postern_sandbox::{Effect, Event, Scope, Target};
use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::rig::{Answer, Rig, each, send, with};

pub fn openai(rig: &Rig, key: &str, body: Value) -> RequestBuilder {
    rig.http.post(rig.url("/v1/chat/completions")).bearer_auth(key).json(&with(json!({"model": "scripted"}), body))
}

async fn complete(rig: &Rig, body: Value) -> Answer {
    send(openai(rig, &rig.world.api_key(), body)).await
}

async fn anthropic(rig: &Rig, body: Value) -> Answer {
    let request = rig.http.post(rig.url("/v1/messages")).header("x-api-key", rig.world.api_key());
    let body = with(json!({"model": "scripted", "max_tokens": 100}), body);
    send(request.header("anthropic-version", "2023-06-01").json(&body)).await
}

fn user(content: impl Into<Value>) -> Value {
    json!({"role": "user", "content": content.into()})
}

fn asking(text: &str) -> Value {
    json!({"messages": [user(text)]})
}

fn said(answer: Answer) -> String {
    answer.ok()["choices"][0]["message"]["content"].as_str().unwrap().to_owned()
}

fn script(rig: &Rig, script: Value) {
    rig.world.script(serde_json::from_value(script).unwrap());
}

fn script_two_calls(rig: &Rig) {
    let calls = json!([{"name": "ban", "arguments": {"who": "eve"}}, {"name": "list", "arguments": {}}]);
    script(rig, json!({"reply": "On it now.", "tool_calls": calls}));
}

fn events(answer: &Answer) -> Value {
    assert_eq!(answer.header("content-type"), Some("text/event-stream"));
    let data = answer.text.lines().filter_map(|line| line.strip_prefix("data: "));
    data.map(|data| serde_json::from_str(data).unwrap_or(json!(data))).collect()
}

fn pieces(events: &Value, pointer: &str) -> Vec<String> {
    each(events, pointer).as_array().unwrap().iter().filter_map(|piece| Some(piece.as_str()?.to_owned())).collect()
}

#[tokio::test]
async fn it_says_that_it_is_scripted_and_shows_its_context() {
    let rig = Rig::start().await;
    let talk = |last| json!({"messages": [{"role": "system", "content": "Be kind"}, user("one"), {"role": "assistant", "content": "two"}, user(last)]});
    let expected = "Scripted reply, not a real model.\n\nYou said: “three”\n\nI can see 2 earlier messages.";
    assert_eq!(said(complete(&rig, talk("three")).await), expected);
    assert!(said(complete(&rig, talk("What did I say?")).await).ends_with("“one”"));
    assert!(said(complete(&rig, asking("long answer")).await).encode_utf16().count() > 4096);
    let Event::Model { messages, status: 200, .. } = &rig.world.record()[0].event else { panic!() };
    assert_eq!(messages.iter().map(|turn| &turn.role).collect::<Vec<_>>(), ["system", "user", "assistant", "user"]);
}

#[tokio::test]
async fn it_wants_its_key_a_known_model_and_a_sound_request() {
    let rig = Rig::start().await;
    let models = async |key: &str| send(rig.http.get(rig.url("/v1/models")).bearer_auth(key)).await;
    assert_eq!(each(&models(&rig.world.api_key()).await.ok()["data"], "/id"), json!(["scripted", "scripted-fallback"]));
    assert_eq!(models(&format!("{}0", rig.world.api_key())).await.status, 401);
    assert_eq!(complete(&rig, with(asking("x"), json!({"model": "other"}))).await.status, 404);
    assert_eq!(complete(&rig, json!({"messages": []})).await.status, 400);
    assert_eq!(anthropic(&rig, with(asking("x"), json!({"max_tokens": null}))).await.status, 400);
    assert_eq!(anthropic(&rig, json!({"messages": [{"role": "system", "content": "x"}]})).await.status, 400);
    assert_eq!(anthropic(&rig, asking(" ")).await.status, 400);
}

#[tokio::test]
async fn the_oldest_script_that_matches_wins_as_often_as_it_says() {
    let rig = Rig::start().await;
    script(&rig, json!({"model": "scripted-fallback", "reply": "fallback"}));
    script(&rig, json!({"when": "cat", "reply": "meow", "times": 1}));
    script(&rig, json!({"when": "fail", "status": 503}));
    script(&rig, json!({"reply": "anything"}));
    for (text, reply) in [("dog", "anything"), ("a cat", "meow"), ("a cat", "anything")] {
        assert_eq!(said(complete(&rig, asking(text)).await), reply);
    }
    assert_eq!(complete(&rig, asking("fail")).await.status, 503);
}

#[tokio::test]
async fn a_held_answer_waits_for_its_release() {
    let rig = Rig::start().await;
    script(&rig, json!({"when": "slow", "hold": true, "reply": "at last"}));
    let held = tokio::spawn(send(openai(&rig, &rig.world.api_key(), asking("slow"))));
    rig.world.wait_for(|entry| matches!(entry.event, Event::Model { .. })).await.unwrap();
    complete(&rig, asking("quick")).await.ok();
    assert!(!held.is_finished());
    rig.world.release();
    assert_eq!(said(held.await.unwrap()), "at last");
}

#[tokio::test]
async fn a_fault_strikes_it_without_using_a_script_up() {
    let rig = Rig::start().await;
    script(&rig, json!({"reply": "once", "times": 1}));
    rig.inject_once(Target::Model, Effect::RateLimit { retry_after: 3.0, scope: Scope::User });
    assert_eq!(complete(&rig, asking("x")).await.header("retry-after"), Some("3"));
    assert_eq!(said(complete(&rig, asking("x")).await), "once");
}

#[tokio::test]
async fn openai_streams_words_and_pieces_of_arguments() {
    let rig = Rig::start().await;
    script_two_calls(&rig);
    let options = json!({"stream": true, "stream_options": {"include_usage": true}});
    let events = events(&complete(&rig, with(asking("x"), options)).await);
    assert_eq!(pieces(&events, "/choices/0/delta/content"), ["", "On ", "it ", "now."]);
    assert_eq!(pieces(&events, "/choices/0/delta/tool_calls/0/function/name"), ["ban", "list"]);
    assert_eq!(
        pieces(&events, "/choices/0/delta/tool_calls/0/function/arguments"),
        ["", "{\"who\":", "\"eve\"}", "", "{}"]
    );
    let [.., finish, usage, done] = events.as_array().unwrap().as_slice() else { panic!() };
    assert_eq!(finish["choices"][0]["finish_reason"], "tool_calls");
    assert_eq!((&usage["usage"]["total_tokens"], done), (&json!(6), &json!("[DONE]")));
}

#[tokio::test]
async fn anthropic_streams_a_block_at_a_time() {
    let rig = Rig::start().await;
    script_two_calls(&rig);
    let events = events(&anthropic(&rig, with(asking("x"), json!({"stream": true}))).await);
    assert_eq!(pieces(&events, "/content_block/type"), ["text", "tool_use", "tool_use"]);
    assert_eq!(pieces(&events, "/delta/text").concat(), "On it now.");
    assert_eq!(pieces(&events, "/delta/partial_json"), ["{\"who\":", "\"eve\"}", "{}"]);
    assert_eq!(pieces(&events, "/delta/stop_reason"), ["tool_use"]);
    assert_eq!(pieces(&events, "/type").last().unwrap(), "message_stop");
}

#[tokio::test]
async fn openai_wants_each_call_answered_by_its_id() {
    let rig = Rig::start().await;
    script_two_calls(&rig);
    let message = complete(&rig, asking("x")).await.ok()["choices"][0]["message"].take();
    let [first, second] =
        [0, 1].map(|n| json!({"role": "tool", "tool_call_id": message["tool_calls"][n]["id"], "content": "done"}));
    let answer = async |last| complete(&rig, json!({"messages": [user("x"), message, first, last]})).await;
    assert_eq!([answer(first.clone()).await.status, answer(user("go on")).await.status], [400, 400]);
    assert!(said(answer(second).await).contains("done"));
}

#[tokio::test]
async fn anthropic_wants_each_call_answered_by_its_id() {
    let rig = Rig::start().await;
    script_two_calls(&rig);
    let content = anthropic(&rig, asking("x")).await.ok()["content"].take();
    assert_eq!(content[1]["input"], json!({"who": "eve"}));
    let [first, second] =
        [1, 2].map(|n| json!({"type": "tool_result", "tool_use_id": content[n]["id"], "content": "done"}));
    let answer = async |results: Value| {
        anthropic(&rig, json!({"messages": [user("x"), {"role": "assistant", "content": content}, user(results)]}))
            .await
    };
    assert_eq!(answer(json!([first])).await.status, 400);
    assert_eq!(answer(json!([first, second])).await.ok()["stop_reason"], "end_turn");
}

#[tokio::test]
async fn scripts_play_one_step_after_another() {
    let rig = Rig::start().await;
    script(&rig, json!({"after_tool": "found", "tool_calls": [{"name": "ban", "arguments": {"who": "eve"}}]}));
    let mut messages = vec![user(r#"Ada: call find {"note": "call me {}"} now"#)];
    for (tool, result) in [("find", "found eve"), ("ban", "banned")] {
        let message = complete(&rig, json!({"messages": messages})).await.ok()["choices"][0]["message"].take();
        assert_eq!(each(&message["tool_calls"], "/function/name"), json!([tool]));
        let result = json!({"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": result});
        messages.extend([message, result]);
    }
    assert_eq!(said(complete(&rig, json!({"messages": messages})).await), "Tool result: banned");
    assert_eq!(rig.noted("model")[2]["messages"][3]["calls"], json!([{"name": "ban", "arguments": {"who": "eve"}}]));
}

#[tokio::test]
async fn a_stream_can_be_slow() {
    let rig = Rig::start().await;
    script(&rig, json!({"reply": "one two three", "chunk_delay_ms": 50}));
    let start = std::time::Instant::now();
    complete(&rig, with(asking("x"), json!({"stream": true}))).await.ok();
    assert!(start.elapsed().as_millis() >= 150);
}

#[tokio::test]
async fn images_are_counted_and_the_fallback_refuses_them() {
    let rig = Rig::start().await;
    let showing = |model, part| json!({"model": model, "messages": [user(json!([part]))]});
    let linked = json!({"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}});
    let inline = json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}});
    for (model, status) in [("scripted", 200), ("scripted-fallback", 400)] {
        assert_eq!(complete(&rig, showing(model, &linked)).await.status, status);
        assert_eq!(anthropic(&rig, showing(model, &inline)).await.status, status);
    }
    assert_eq!(each(&rig.noted("model"), "/images"), json!([1, 1, 1, 1]));
}
