//! Sending and reading over REST.

use reqwest::Method;
use serde_json::json;

use crate::rig::{Rig, bare, each, send, with};

#[tokio::test]
async fn a_malformed_message_is_refused_and_not_stored() {
    let cases = [
        (json!({"content": "x".repeat(2001)}), 50035),
        (json!({"content": " \n"}), 50006),
        (json!({"content": 7}), 50035),
        (json!({"content": "x", "nonce": "n".repeat(26)}), 50035),
        (json!({"content": "x", "allowed_mentions": {"parse": ["users"], "users": ["1"]}}), 50035),
        (json!({"content": "x", "allowed_mentions": {"parse": ["here"]}}), 50035),
        (json!({"content": "x", "message_reference": {"message_id": "1"}}), 50035),
    ];
    for (body, code) in cases {
        let rig = Rig::start().await;
        assert_eq!(rig.post("general", body.clone()).await.code(), (400, code), "{body}");
        assert!(rig.written("general").is_empty());
        rig.excuse_requests();
    }
}

#[tokio::test]
async fn the_limit_counts_characters() {
    let rig = Rig::start().await;
    let content = "語".repeat(2000);
    assert_eq!(rig.post("general", json!({"content": content})).await.ok()["content"], content);
}

#[tokio::test]
async fn only_an_enforced_nonce_makes_a_retry_safe() {
    let rig = Rig::start().await;
    let body = |content, enforce| json!({"content": content, "nonce": "n1", "enforce_nonce": enforce});
    let first = rig.post("general", body("first", true)).await.ok();
    assert_eq!(rig.post("general", body("again", true)).await.ok(), first);
    assert_eq!(rig.post("support", body("elsewhere", true)).await.ok(), first);
    rig.post("general", body("unenforced", false)).await.ok();
    assert_eq!(rig.written("general"), ["first", "unenforced"]);
    assert!(rig.written("support").is_empty());
}

#[tokio::test]
async fn everything_pings_unless_allowed_mentions_says_otherwise() {
    let rig = Rig::start().await;
    let ben = bare(&rig.world.person("ben").unwrap().discord_id);
    let role = bare(&rig.world.chat("guild").unwrap().roles.iter().find(|it| it.name == "moderators").unwrap().id);
    let asked = rig.say("ada", "general", "a question");
    let body =
        json!({"content": format!("@everyone <@!{ben}> <@&{role}>"), "message_reference": {"message_id": asked}});
    let cases: [(_, &[&str]); 4] = [
        (json!({}), &["ben", "ada", "moderators", "everyone"]),
        (json!({"allowed_mentions": {"parse": []}}), &[]),
        (json!({"allowed_mentions": {"users": [ben]}}), &["ben"]),
        (json!({"allowed_mentions": {"replied_user": true}}), &["ada"]),
    ];
    for (allowed, pinged) in cases {
        rig.post("general", with(body.clone(), allowed)).await.ok();
        assert_eq!(rig.pinged(), pinged);
    }
}

#[tokio::test]
async fn a_reply_may_do_without_its_target() {
    let rig = Rig::start().await;
    let reference = json!({"message_id": "1", "fail_if_not_exists": false});
    let sent = rig.post("general", json!({"content": "x", "message_reference": reference})).await.ok();
    assert_eq!(sent.get("message_reference"), None);
}

#[tokio::test]
async fn history_comes_newest_first_in_pages() {
    let rig = Rig::start().await;
    let ids = ["a", "b", "c", "d"].map(|text| rig.say("ada", "general", text));
    let path = format!("channels/{}/messages", rig.address("general"));
    let page = async |query: String| each(&rig.get(&format!("{path}?{query}")).await.ok(), "/content");
    assert_eq!(page("limit=2".into()).await, json!(["d", "c"]));
    assert_eq!(page(format!("limit=2&after={}", ids[0])).await, json!(["c", "b"]));
    assert_eq!(page(format!("before={}", ids[1])).await, json!(["a"]));
    assert_eq!(rig.get(&format!("{path}/{}", ids[2])).await.ok()["content"], "c");
    assert_eq!(rig.get(&format!("{path}/1")).await.code(), (404, 10008));
    assert_eq!(rig.get(&format!("{path}?limit=101")).await.code(), (400, 50035));
    rig.excuse_requests();
}

#[tokio::test]
async fn typing_shows_until_the_message_comes() {
    let rig = Rig::start().await;
    let typing = send(rig.discord(Method::POST, &format!("channels/{}/typing", rig.address("general")))).await;
    assert_eq!(typing.status, 204);
    assert_eq!(rig.world.transcript("general").unwrap().typing, ["demo_bot"]);
    rig.post("general", json!({"content": "done"})).await.ok();
    assert!(rig.world.transcript("general").unwrap().typing.is_empty());
}

#[tokio::test]
async fn a_message_opens_one_thread() {
    let rig = Rig::start().await;
    let id = rig.say("ada", "general", "a question");
    let path = format!("channels/{}/messages/{id}/threads", rig.address("general"));
    let open = async || send(rig.discord(Method::POST, &path).json(&json!({"name": "Answer"}))).await;
    assert_eq!(open().await.ok()["id"], id);
    assert_eq!(open().await.code(), (400, 160004));
    assert_eq!(rig.world.place(&format!("thread-{id}")).unwrap().label, "Example Guild › #general › Answer");
}
