//! Worlds are apart from each other, and bounded in size and number.

use postern_sandbox::{Effect, Event, Fault, Options, Sandbox, Target};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    model::openai,
    rig::{Answer, Rig, each, number, send},
};

/// What a queue keeps unless a test asks for more.
const KEPT: usize = 200;
const KEPT_BYTES: usize = KEPT * 2048;

async fn describe(rig: &Rig, key: &str) -> Answer {
    send(rig.control(Method::PUT, key, "")).await
}

async fn say(rig: &Rig, key: &str, text: &str) {
    let message = json!({"person": "ada", "place": "group", "text": text});
    send(rig.control(Method::POST, key, "/messages").json(&message)).await.ok();
}

#[tokio::test]
async fn a_world_neither_sees_nor_reaches_another() {
    let rig = Rig::start().await;
    let other = rig.sandbox.world("other");
    other.say("ada", "group", "private").unwrap();
    other.inject(Fault::new(Target::Request, Effect::Status(500))).unwrap();
    assert!(rig.written("group").is_empty());
    assert_eq!(rig.updates().await, json!([]));
    let address = |place| other.place(place).unwrap().address;
    assert_eq!(rig.get(&format!("channels/{}/messages", address("general"))).await.code(), (404, 10003));
    for place in ["group", "telegram-dm-ada"] {
        let sent = rig.call("sendMessage", json!({"chat_id": address(place), "text": "x"})).await;
        assert_eq!(sent.description(), "Bad Request: chat not found");
    }
    assert_eq!(other.record().len(), 1);
}

#[tokio::test]
async fn made_up_people_have_ids_that_no_real_person_has() {
    let rig = Rig::start().await;
    let is_reserved = |key| {
        let ada = rig.sandbox.world(key).person("ada").unwrap();
        [number(&ada.discord_id) >= 9 * 10_i64.pow(18), number(&ada.telegram_id) >= 1 << 52]
    };
    assert_eq!([is_reserved("tenant"), is_reserved("ordinary-tenant")], [[true; 2], [false; 2]]);
}

#[tokio::test]
async fn after_a_restart_a_token_brings_its_world_back() {
    let first = Rig::start().await;
    let before = describe(&first, "tenant").await.ok();
    first.sandbox.stop().unwrap();
    let rig = Rig::start().await;
    let bot = &before["bots"][1];
    let me = send(rig.telegram_as(bot["token"].as_str().unwrap(), "getMe", json!({}))).await.result();
    assert_eq!(me["id"].to_string(), bot["client_id"]);
    assert_eq!(describe(&rig, "tenant").await.ok(), before);
}

#[tokio::test]
async fn a_taken_port_is_named() {
    let rig = Rig::start().await;
    let listen = rig.sandbox.origin().trim_start_matches("http://").parse().unwrap();
    let error = Sandbox::start(Options { listen, ..Options::default() }).await.err().unwrap();
    assert!(error.to_string().starts_with(&format!("the sandbox cannot listen on {listen}")));
}

#[tokio::test]
async fn a_full_sandbox_gives_up_an_unused_world_but_never_one_in_use() {
    let rig = Rig::with(Options { max_worlds: 2, ..Options::default() }).await;
    let unused = describe(&rig, "unused").await.ok();
    say(&rig, "busy", "kept").await;
    let refusal = describe(&rig, "late").await;
    assert_eq!(
        (refusal.status, &refusal.body["error"]),
        (503, &json!("the sandbox is full: all its 2 worlds are in use"))
    );

    // A 401 would make the client give a good token up.
    let text = |pointer| unused.pointer(pointer).and_then(Value::as_str).unwrap();
    let requests = [
        rig.discord_as(text("/bots/0/token"), Method::GET, "users/@me"),
        rig.telegram_as(text("/bots/1/token"), "getMe", json!({})),
        openai(&rig, text("/model/api_key"), json!({})),
    ];
    for request in requests {
        assert_eq!(send(request).await.status, 503);
    }
    let transcript = send(rig.control(Method::GET, "busy", "/places/group")).await.ok();
    assert_eq!(each(&transcript["messages"], "/text"), json!(["kept"]));
}

#[tokio::test]
async fn a_world_keeps_its_newest_messages_over_all_places() {
    let rig = Rig::start().await;
    rig.world.keep(3);
    for (place, text) in [("general", "1"), ("group", "2"), ("group", "3"), ("general", "4"), ("group", "5")] {
        rig.say("ada", place, text);
    }
    assert_eq!([rig.written("general"), rig.written("group")], [vec!["4"], vec!["3", "5"]]);
    assert_eq!(rig.world.record().iter().map(|entry| entry.seq).collect::<Vec<_>>(), [3, 4, 5]);
}

#[tokio::test]
async fn long_messages_are_bounded_by_their_bytes() {
    let rig = Rig::unchecked().await;
    let token = describe(&rig, "tenant").await.ok()["bots"][1]["token"].take();
    let long = "語".repeat(4096);
    for _ in 0..KEPT / 2 {
        say(&rig, "tenant", &long).await;
    }
    let transcript = send(rig.control(Method::GET, "tenant", "/places/group")).await.ok()["messages"].take();
    let record = send(rig.control(Method::GET, "tenant", "/record")).await.ok();
    let updates = send(rig.telegram_as(token.as_str().unwrap(), "getUpdates", json!({}))).await.result();
    for kept in [transcript, record, updates].map(|list| list.as_array().unwrap().len()) {
        assert!((1..=KEPT_BYTES / long.len()).contains(&kept), "{kept}");
    }
}

#[tokio::test]
async fn a_huge_prompt_is_answered_and_only_its_end_recorded() {
    let rig = Rig::start().await;
    rig.world.keep(KEPT);
    let messages = json!([{"role": "system", "content": "x".repeat(KEPT_BYTES)}, {"role": "user", "content": "hello"}]);
    send(openai(&rig, &rig.world.api_key(), json!({"messages": messages}))).await.ok();
    let Event::Model { messages, .. } = &rig.world.record()[0].event else { panic!() };
    assert_eq!(json!(messages), json!([{"role": "user", "text": "hello"}]));
}
