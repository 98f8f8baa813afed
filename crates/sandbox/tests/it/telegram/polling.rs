//! Offsets and conflicts.

use postern_sandbox::{Disruption, Effect, Standing, Target};
use serde_json::{Value, json};
use tokio::join;

use crate::rig::{Answer, Rig, each, send};

async fn texts(rig: &Rig, parameters: Value) -> Value {
    each(&rig.call("getUpdates", parameters).await.result(), "/message/text")
}

/// How a long poll ends when `meanwhile` happens during it.
async fn interrupted(rig: &Rig, meanwhile: impl AsyncFnOnce()) -> Answer {
    let later = async {
        rig.world.connected("telegram").await.unwrap();
        meanwhile().await;
    };
    join!(rig.call("getUpdates", json!({"timeout": 50})), later).0
}

#[tokio::test]
async fn updates_come_again_until_a_higher_offset_confirms_them() {
    let rig = Rig::start().await;
    for text in ["a", "b", "c", "d"] {
        rig.say("ada", "group", text);
    }
    let ids = each(&rig.call("getUpdates", json!({})).await.result(), "/update_id");
    let first = ids[0].as_i64().unwrap();
    assert_eq!(ids, json!([first, first + 1, first + 2, first + 3]));
    assert_eq!(texts(&rig, json!({"limit": 2})).await, json!(["a", "b"]));
    assert_eq!(texts(&rig, json!({"offset": first + 1})).await, json!(["b", "c", "d"]));
    assert_eq!(texts(&rig, json!({"offset": first})).await, json!(["b", "c", "d"]));
    assert_eq!(texts(&rig, json!({"offset": -1})).await, json!(["d"]));
    assert_eq!(texts(&rig, json!({})).await, json!(["d"]));
}

#[tokio::test]
async fn a_long_poll_returns_with_the_next_update() {
    let rig = Rig::start().await;
    let answer = interrupted(&rig, async || drop(rig.say("ada", "group", "now"))).await;
    assert_eq!(each(&answer.result(), "/message/text"), json!(["now"]));
}

#[tokio::test]
async fn after_the_ids_restart_an_old_offset_deletes_nothing() {
    let rig = Rig::start().await;
    rig.say("ada", "group", "before");
    let old = rig.updates().await[0]["update_id"].as_i64().unwrap();
    rig.world.disrupt("telegram", Disruption::RestartUpdateIds).unwrap();
    rig.say("ada", "group", "after");
    let updates = rig.call("getUpdates", json!({"offset": old + 1})).await.result();
    assert_eq!(updates[0]["message"]["text"], "after");
    assert!(updates[0]["update_id"].as_i64().unwrap() < old);
}

#[tokio::test]
async fn allowed_updates_is_remembered_and_leaves_out_members_by_default() {
    let rig = Rig::start().await;
    rig.world.set_member("group", "telegram", Standing::Admin, "ada").unwrap();
    rig.updates().await;
    rig.world.set_member("group", "dev", Standing::Restricted, "ada").unwrap();
    assert_eq!(texts(&rig, json!({"allowed_updates": ["chat_member"]})).await, json!([]));
    assert_eq!(texts(&rig, json!({})).await, json!([]));
    rig.say("ada", "group", "unheard");
    rig.world.set_member("group", "dev", Standing::Member, "ada").unwrap();
    assert_eq!(each(&rig.updates().await, "/chat_member/old_chat_member/status"), json!(["restricted"]));
}

#[tokio::test]
async fn a_new_poll_fails_the_older_one() {
    let rig = Rig::start().await;
    let older = interrupted(&rig, async || assert_eq!(texts(&rig, json!({})).await, json!([]))).await;
    assert_eq!(older.status, 409);
    assert!(older.description().starts_with("Conflict: terminated by other getUpdates request"));
}

#[tokio::test]
async fn a_webhook_ends_polling_until_it_is_deleted() {
    let rig = Rig::start().await;
    let foreign = json!({"foreign_webhook": "https://other.example/hook"});
    let pending = interrupted(&rig, async || rig.configure("telegram", foreign)).await;
    assert_eq!(pending.description(), "Conflict: terminated by setWebhook request");
    rig.say("ada", "group", "kept");
    assert!(rig.call("getUpdates", json!({})).await.description().contains("while webhook is active"));
    assert_eq!(rig.call("getWebhookInfo", json!({})).await.result()["url"], "https://other.example/hook");
    rig.call("deleteWebhook", json!({})).await.result();
    assert_eq!(texts(&rig, json!({})).await, json!(["kept"]));
    rig.call("deleteWebhook", json!({"drop_pending_updates": true})).await.result();
    assert_eq!(texts(&rig, json!({})).await, json!([]));
}

#[tokio::test]
async fn a_conflict_can_be_injected() {
    let rig = Rig::start().await;
    rig.inject_once(Target::Poll, Effect::Conflict);
    assert_eq!(rig.call("getMe", json!({})).await.status, 200);
    assert_eq!(rig.call("getUpdates", json!({})).await.status, 409);
}

#[tokio::test]
async fn a_revoked_token_ends_its_poll() {
    let rig = Rig::start().await;
    let old = rig.token("telegram");
    assert_eq!(interrupted(&rig, async || drop(rig.world.revoke_token("telegram"))).await.status, 401);
    for (token, status) in [(&*old, 401), ("1:wrong", 401), ("malformed", 404), (&rig.token("telegram"), 200)] {
        assert_eq!(send(rig.telegram_as(token, "GetMe", json!({}))).await.status, status, "{token}");
    }
}
