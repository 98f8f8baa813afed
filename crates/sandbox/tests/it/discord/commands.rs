//! Slash commands, autocomplete and private answers.

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    buttons::{respond, row, unsigned, webhook},
    socket::Socket,
};
use crate::rig::{Answer, Rig, bare, each, with};

fn item(name: &str, more: Value) -> Value {
    with(json!({"name": name, "description": "About it"}), more)
}

fn path(rig: &Rig) -> String {
    format!("applications/{}/commands", rig.world.bot("discord").unwrap().client_id)
}

async fn register(rig: &Rig, commands: Value) -> Answer {
    rig.ask(Method::PUT, &path(rig), commands).await
}

async fn ready() -> (Rig, Socket) {
    let rig = Rig::start().await;
    let options = [
        item("user", json!({"type": 6, "required": true})),
        item("role", json!({"type": 8})),
        item("level", json!({"type": 4, "max_value": 5})),
        item("rule", json!({"type": 3, "autocomplete": true})),
    ];
    let access = item("access", json!({"options": [item("set", json!({"type": 1, "options": options}))]}));
    register(&rig, json!([item("help", json!({"contexts": [0]})), access])).await.ok();
    let socket = Socket::session(&rig).await;
    (rig, socket)
}

#[tokio::test]
async fn registering_has_limits_and_only_new_names_count_against_the_day() {
    let rig = Rig::start().await;
    let many = |prefix: &str, count, more: Value| -> Value {
        (0..count).map(|n| item(&format!("{prefix}{n}"), more.clone())).collect()
    };
    let with_options = |options: Value| json!([item("a", json!({"options": options}))]);
    for commands in [
        json!([item("Help", json!({}))]),
        many("a", 101, json!({})),
        with_options(many("o", 26, json!({"type": 3}))),
        with_options(json!([item("o", json!({"type": 3})), item("p", json!({"type": 3, "required": true}))])),
    ] {
        assert_eq!(register(&rig, commands).await.code(), (400, 50035));
    }
    rig.excuse_requests();
    register(&rig, many("a", 100, json!({}))).await.ok();
    let second = register(&rig, many("b", 100, json!({}))).await.ok();
    assert_eq!(register(&rig, many("b", 100, json!({}))).await.ok(), second);
    assert_eq!(register(&rig, many("c", 1, json!({}))).await.code(), (400, 30034));
    assert_eq!(rig.get(&path(&rig)).await.ok(), second);
    assert_eq!(each(&rig.noted("commands"), "/names/0"), json!(["a0", "b0", "b0"]));
}

#[tokio::test]
async fn a_command_is_typed_by_its_registration() {
    let (rig, mut socket) = ready().await;
    assert_eq!(rig.world.menu("discord", "dev", "general").unwrap(), ["help", "access"]);
    for (place, name, options) in [
        ("general", "missing", &[][..]),
        ("discord-dm-ben", "help", &[]),
        ("general", "access", &[]),
        ("general", "access set", &[]),
        ("general", "access set", &[("user", "dev"), ("level", "6")]),
        ("general", "access set", &[("user", "dev"), ("other", "1")]),
    ] {
        assert!(rig.world.command("ben", place, name, options).is_err(), "{name} {options:?}");
    }
    rig.world
        .command("ben", "general", "access set", &[("user", "dev"), ("role", "supporters"), ("level", "2")])
        .unwrap();
    let command = socket.event("INTERACTION_CREATE").await;
    let dev = bare(&rig.world.person("dev").unwrap().discord_id);
    assert_eq!(each(&command["data"]["options"][0]["options"], "/value"), json!([dev, rig.role("supporters"), 2]));
    assert_eq!(command["data"]["resolved"]["users"][&dev]["username"], "dev");
    assert_eq!(respond(&rig, &command, json!({"type": 6})).await.code(), (400, 50035));

    rig.world.autocomplete("ben", "general", "access set", "rule", "to").unwrap();
    let typing = socket.event("INTERACTION_CREATE").await;
    assert_eq!(respond(&rig, &typing, json!({"type": 5})).await.code(), (400, 50035));
    respond(&rig, &typing, json!({"type": 8, "data": {"choices": [{"name": "Tools", "value": "tools"}]}})).await.ok();
    assert_eq!(rig.noted("choices"), json!([{"bot": "discord", "person": "ben", "values": ["tools"]}]));
}

#[tokio::test]
async fn a_private_answer_has_buttons_for_its_reader_only_and_its_token_ends() {
    let (rig, mut socket) = ready().await;
    rig.world.command("ben", "general", "help", &[]).unwrap();
    let command = socket.event("INTERACTION_CREATE").await;
    respond(&rig, &command, json!({"type": 5, "data": {"flags": 64}})).await.ok();
    let page = json!({"content": "Page 1", "components": [row(&["next"])]});
    unsigned(&rig, Method::POST, webhook(&command), page.clone()).await.ok();
    let id = rig.world.wait_whisper("ben", |line| line.text == "Page 1").await.unwrap().id;
    assert!(rig.written("general").is_empty() && rig.world.whispers("ada").unwrap().is_empty());
    assert!(rig.world.press("ada", "general", &id, "Approve").is_err());
    rig.world.press("ben", "general", &id, "Approve").unwrap();
    let press = socket.event("INTERACTION_CREATE").await;
    respond(&rig, &press, json!({"type": 7, "data": {"content": "Page 2"}})).await.ok();
    assert_eq!(each(&json!(rig.world.whispers("ben").unwrap()), "/text"), json!(["Page 2"]));
    rig.world.expire_interactions();
    assert_eq!(unsigned(&rig, Method::POST, webhook(&command), page).await.code(), (401, 50027));
}
