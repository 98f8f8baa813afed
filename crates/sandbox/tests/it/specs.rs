//! Validation, against tiny descriptions of the tests' own. With `POSTERN_SPECS`, all other tests use the real ones.

use std::{fs, panic::AssertUnwindSafe};

use postern_sandbox::{Event, Options, Sandbox};
use postern_test_services::{Canned, Http};
use serde_json::json;
use tempfile::TempDir;

use crate::rig::{Rig, try_send};

async fn start() -> Rig {
    let body = |schema| json!({"content": {"application/json": {"schema": schema}}});
    let discord = json!({
        "paths": {"/channels/{id}/messages": {"post": {
            "operationId": "create_message",
            "requestBody": body(json!({"properties": {"tts": {"type": "boolean"}}})),
            "responses": {"200": body(json!({"$ref": "#/components/schemas/Message"}))},
        }}},
        "components": {"schemas": {"Message": {"properties": {"content": {"maxLength": 4}}}}},
    });
    let field = |name, kind| json!({"name": name, "types": [kind], "required": false});
    let telegram = json!({
        "methods": {
            "getUpdates": {"fields": [field("timeout", "Integer")], "returns": ["Array of Update"]},
            "setWebhook": {"fields": [field("url", "String")], "returns": ["Boolean"]},
        },
        "types": {"Update": {"fields": [field("update_id", "Integer")]}},
    });
    let directory = TempDir::new().unwrap();
    fs::write(directory.path().join("discord-openapi.json"), discord.to_string()).unwrap();
    fs::write(directory.path().join("telegram-bot-api.json"), telegram.to_string()).unwrap();
    Rig::with(Options { specs: Some(directory.path().to_owned()), ..Options::default() }).await
}

#[track_caller]
fn assert_one_violation(rig: &Rig, start: &str) {
    let violations = rig.world.take_violations();
    assert!(matches!(violations.as_slice(), [only] if only.starts_with(start)), "{violations:?}");
}

#[tokio::test]
async fn requests_and_replies_are_checked_and_no_answer_changes() {
    let rig = start().await;
    rig.post("general", json!({"content": "fine"})).await.ok();
    assert!(rig.world.violations().is_empty());
    rig.post("general", json!({"content": "x", "tts": "yes"})).await.ok();
    assert_one_violation(&rig, "discord, create_message, request at `/tts`");
    rig.post("general", json!({"content": "too long"})).await.ok();
    assert_one_violation(&rig, "discord, create_message, reply 200 at `/content`");
    rig.call("getUpdates", json!({"time_out": 0})).await.ok();
    assert_one_violation(&rig, "telegram, getUpdates, request at ``");
    rig.call("getMe", json!({})).await.ok();
    assert_eq!(rig.world.take_violations()[0], "telegram, getMe, request: not in the API description");
}

#[tokio::test]
async fn a_poll_that_is_never_answered_is_checked() {
    let rig = start().await;
    tokio::spawn(try_send(rig.telegram_as(&rig.token("telegram"), "getUpdates", json!({"timeout": "50"}))));
    rig.world.wait_for(|entry| matches!(entry.event, Event::Violation { .. })).await.unwrap();
    assert!(!rig.world.record().iter().any(|entry| matches!(entry.event, Event::Request { .. })));
    assert_one_violation(&rig, "telegram, getUpdates, request at `/timeout`");
}

#[tokio::test]
async fn an_update_for_a_webhook_is_checked() {
    let rig = start().await;
    rig.call("setWebhook", json!({"url": Http::start([Canned::new(200, "")]).url()})).await.ok();
    rig.say("ada", "group", "not described");
    rig.world.wait_for(|entry| matches!(entry.event, Event::Webhook { .. })).await.unwrap();
    assert_one_violation(&rig, "telegram, webhook, reply at `/0`");
}

#[tokio::test]
async fn a_violation_fails_a_test_that_never_asks_even_once_the_record_has_forgotten_it() {
    let rig = start().await;
    rig.world.keep(1);
    rig.post("general", json!({"content": "x", "tts": "yes"})).await.ok();
    rig.say("ada", "general", "later");
    let panic = std::panic::catch_unwind(AssertUnwindSafe(|| drop(rig))).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("request at `/tts`"));
}

#[tokio::test]
async fn missing_descriptions_stop_the_start() {
    let directory = TempDir::new().unwrap();
    let started = Sandbox::start(Options { specs: Some(directory.path().to_owned()), ..Options::default() }).await;
    assert!(started.err().unwrap().to_string().contains("discord-openapi.json` cannot be read"));
}
