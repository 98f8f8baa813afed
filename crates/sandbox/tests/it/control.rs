//! The control API, and the transcripts that it serves.

use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Answer, KEY, Rig, each, send};

async fn post(rig: &Rig, path: &str, body: Value) -> Answer {
    send(rig.control(Method::POST, KEY, path).json(&body)).await
}

async fn get(rig: &Rig, path: &str) -> Answer {
    send(rig.control(Method::GET, KEY, path)).await
}

#[tokio::test]
async fn what_a_person_says_is_in_the_transcript_and_the_record() {
    let rig = Rig::start().await;
    let first = post(&rig, "/messages", json!({"person": "ada", "place": "help", "text": "one"})).await.ok();
    post(&rig, "/messages", json!({"person": "ben", "place": "help", "text": "two", "reply_to": first["id"]}))
        .await
        .ok();
    let messages = get(&rig, "/places/help").await.ok()["messages"].take();
    assert_eq!(each(&messages, "/label"), json!(["Ada Example", "Ben Example"]));
    assert_eq!(messages[1]["reply_to"], first["id"]);
    let record = get(&rig, "/record?after=1").await.ok();
    assert_eq!((each(&record, "/kind"), each(&record, "/text")), (json!(["said"]), json!(["two"])));
    assert_eq!(get(&rig, "/record?after=99").await.ok(), json!([]));
}

#[tokio::test]
async fn an_error_names_its_cause() {
    let rig = Rig::start().await;
    let say = |person, place, text: &str| ("/messages", json!({"person": person, "place": place, "text": text}));
    let cases = [
        (say("zed", "group", "x"), 404, "no person named `zed`"),
        (say("ada", "nowhere", "x"), 404, "no place named `nowhere`"),
        (say("eve", "group", "x"), 400, "`eve` cannot write in `group`"),
        (say("ben", "telegram-dm-ada", "x"), 400, "cannot write"),
        (say("ada", "group", " "), 400, "the message is empty"),
        (say("ada", "general", &"x".repeat(2001)), 400, "longer than 2000"),
        (("/messages", json!({"persn": "ada"})), 400, "unknown field `persn`"),
        (("/changes", json!({"op": "add_person", "name": "<b>", "ordinary": false})), 400, "a name is"),
        (("/changes", json!({"op": "add_bot", "name": "ada", "platform": "discord"})), 400, "`ada` is taken"),
        (("/changes", json!({"op": "migrate", "chat": "guild"})), 400, "only a plain Telegram group"),
    ];
    for ((path, body), status, cause) in cases {
        let answer = post(&rig, path, body).await;
        assert!(answer.status == status && answer.body["error"].as_str().unwrap().contains(cause), "{}", answer.text);
    }
}

#[tokio::test]
async fn every_change_has_an_op() {
    let rig = Rig::start().await;
    let changes = json!([
        {"op": "add_bot", "name": "second", "platform": "telegram"},
        {"op": "add_person", "name": "finn", "ordinary": true},
        {"op": "add_chat", "name": "club", "kind": "guild"},
        {"op": "add_channel", "name": "vip", "chat": "club"},
        {"op": "add_thread", "name": "plans", "channel": "vip", "members": []},
        {"op": "set_roles", "chat": "club", "who": "finn", "roles": ["gold"]},
        {"op": "set_permissions", "place": "vip", "target": "everyone", "allow": 0, "deny": 1024},
        {"op": "set_permissions", "place": "vip", "target": "gold", "allow": 1024, "deny": 0},
        {"op": "set_member", "chat": "club", "who": "dev", "standing": "admin", "by": "ada"},
        {"op": "archive", "place": "plans"},
        {"op": "set_closed", "place": "ideas", "closed": true},
        {"op": "migrate", "chat": "group"},
        {"op": "configure", "bot": "second", "settings": {"privacy_mode": true}},
        {"op": "revoke_token", "bot": "second"},
        {"op": "script", "script": {"reply": "x"}},
        {"op": "release"},
        {"op": "clear_faults"},
        {"op": "inject", "fault": {"on": "send", "effect": {"status": 502}, "bot": "discord", "times": 1}},
        {"op": "disrupt", "bot": "discord", "disruption": {"close": 4000}},
        {"op": "keep", "limit": 10},
    ]);
    for change in changes.as_array().unwrap() {
        assert_eq!(post(&rig, "/changes", change.clone()).await.ok(), json!(rig.world.describe()));
    }
    assert_eq!(rig.world.place("plans").unwrap().people, ["ada", "dev", "finn"]);
    assert_eq!(rig.post("general", json!({"content": "x"})).await.status, 502);
}

#[tokio::test]
async fn both_platforms_formatting_becomes_the_same_spans() {
    let rig = Rig::start().await;
    let markdown = "**<i>** `x` [site](https://example.com/) [user](tg://user?id=1)";
    rig.post("general", json!({"content": markdown})).await.ok();
    let html =
        r#"<b>&lt;i&gt;</b> <code>x</code> <a href="https://example.com/">site</a> <a href="tg://user?id=1">user</a>"#;
    rig.tell("group", json!({"text": html, "parse_mode": "HTML"})).await.ok();
    for place in ["general", "group"] {
        let spans = json!(rig.world.replies(place, 1).await.unwrap()[0].spans);
        assert_eq!(each(&spans, "/text"), json!(["<i>", " ", "x", " ", "site", " ", "user"]));
        assert_eq!(each(&spans, "/styles/0"), json!(["bold", null, "code", null, null, null, null]));
        assert_eq!(each(&spans, "/url"), json!([null, null, null, null, "https://example.com/", null, null]));
    }
}

#[tokio::test]
async fn a_discord_mention_is_stored_as_an_id_and_shown_as_a_name() {
    let rig = Rig::start().await;
    let line = rig.world.say("ada", "general", "@demo_bot, mail ada@ben.example").unwrap();
    assert_eq!(line.text, format!("<@{}>, mail ada@ben.example", rig.world.bot("discord").unwrap().client_id));
    assert_eq!(json!(line.spans[0]), json!({"text": "@demo_bot", "styles": ["mention"], "url": null}));
}
