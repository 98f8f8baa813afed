//! Edits, buttons, modals and files.

use std::time::Duration;

use postern_sandbox::{Effect, Say, Target};
use reqwest::Method;
use serde_json::{Value, json};

use super::socket::Socket;
use crate::rig::{Answer, Rig, each, send};

pub fn row(ids: &[&str]) -> Value {
    let buttons: Value =
        ids.iter().map(|id| json!({"type": 2, "style": 1, "label": "Approve", "custom_id": id})).collect();
    json!({"type": 1, "components": buttons})
}

/// Posts a card, and has `ben` press its button.
async fn pressed(rig: &Rig, socket: &mut Socket, place: &str) -> Value {
    rig.post(place, json!({"content": "May I?", "components": [row(&["yes"])]})).await.ok();
    rig.world.press("ben", place, socket.message().await["id"].as_str().unwrap(), "Approve").unwrap();
    socket.event("INTERACTION_CREATE").await
}

pub async fn unsigned(rig: &Rig, method: Method, path: String, body: Value) -> Answer {
    let request = rig.http.request(method, rig.url(&format!("/api/v10/{path}")));
    send(request.header("User-Agent", "DiscordBot (tests, 1)").json(&body)).await
}

pub async fn respond(rig: &Rig, to: &Value, body: Value) -> Answer {
    let path = format!("interactions/{}/{}/callback", to["id"].as_str().unwrap(), to["token"].as_str().unwrap());
    unsigned(rig, Method::POST, path, body).await
}

pub fn webhook(of: &Value) -> String {
    format!("webhooks/{}/{}", of["application_id"].as_str().unwrap(), of["token"].as_str().unwrap())
}

#[tokio::test]
async fn each_edit_parses_mentions_afresh_and_only_the_author_edits() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let quiet = json!({"content": "@everyone", "allowed_mentions": {"parse": []}});
    rig.post("general", quiet.clone()).await.ok();
    let own = rig.message_path("general", socket.message().await["id"].as_str().unwrap());
    rig.inject_once(Target::Edit, Effect::Status(502));
    assert_eq!(rig.ask(Method::PATCH, &own, quiet.clone()).await.status, 502);
    for body in [quiet, json!({"content": "@everyone!"})] {
        rig.ask(Method::PATCH, &own, body).await.ok();
        assert!(socket.event("MESSAGE_UPDATE").await["edited_timestamp"].is_string());
    }
    assert_eq!(each(&rig.noted("edited"), "/pinged"), json!([[], ["everyone"]]));
    assert_eq!(rig.world.wait_line("general", |line| line.edited).await.unwrap().text, "@everyone!");

    let id = rig.say("ada", "general", "tpyo");
    socket.message().await;
    let other = rig.message_path("general", &id);
    assert_eq!(rig.ask(Method::PATCH, &other, json!({"content": "x"})).await.code(), (403, 50005));
    rig.world.edit("general", &id, "typo").unwrap();
    assert_eq!(socket.event("MESSAGE_UPDATE").await["content"], "typo");
    rig.world.delete("general", &id).unwrap();
    assert_eq!(socket.event("MESSAGE_DELETE").await["id"], id);
    rig.ask(Method::DELETE, &own, Value::Null).await.ok();
    assert!(rig.written("general").is_empty());
}

#[tokio::test]
async fn buttons_have_limits() {
    let rig = Rig::start().await;
    let six = ["1", "2", "3", "4", "5", "6"];
    for rows in [
        json!([row(&six)]),
        json!(six.map(|id| row(&[id]))),
        json!([row(&["a", "a"])]),
        json!([row(&[&"x".repeat(101)])]),
    ] {
        assert_eq!(rig.post("general", json!({"content": "x", "components": rows})).await.code(), (400, 50035));
    }
    rig.excuse_requests();
}

#[tokio::test]
async fn a_press_is_answered_once_and_in_time() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let press = pressed(&rig, &mut socket, "general").await;
    assert_eq!((&press["type"], &press["data"]["custom_id"]), (&json!(3), &json!("yes")));
    assert_eq!(press["member"]["roles"], json!([rig.role("moderators")]));
    let update = json!({"type": 7, "data": {"content": "Approved", "components": []}});
    assert_eq!(respond(&rig, &press, update.clone()).await.status, 204);
    assert_eq!(respond(&rig, &press, update.clone()).await.code(), (400, 40060));
    assert_eq!(socket.event("MESSAGE_UPDATE").await["components"], json!([]));
    unsigned(&rig, Method::POST, webhook(&press), json!({"content": "Thanks", "flags": 64})).await.ok();
    assert_eq!(rig.noted("told"), json!([{"bot": "discord", "person": "ben", "text": "Thanks"}]));
    assert_eq!(rig.written("general"), ["Approved"]);

    let card = press["message"]["id"].as_str().unwrap();
    assert!(rig.world.press("ben", "general", card, "Approve").is_err());
    assert!(rig.world.press_data("eve", "general", card, "yes").is_err());
    rig.world.press_data("dev", "general", card, "stale").unwrap();
    let late = socket.event("INTERACTION_CREATE").await;
    tokio::time::sleep(Duration::from_millis(3100)).await;
    assert_eq!(respond(&rig, &late, update).await.code(), (404, 10062));
}

#[tokio::test]
async fn a_modal_comes_back_filled_in_and_a_deferral_fixes_who_sees_the_answer() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let press = pressed(&rig, &mut socket, "discord-dm-ben").await;
    assert_eq!((&press["user"]["username"], press.get("member")), (&json!("ben"), None));
    let label = json!({"type": 18, "label": "Why?", "component": {"type": 4, "custom_id": "why", "style": 2}});
    respond(&rig, &press, json!({"type": 9, "data": {"custom_id": "m", "title": "Correct", "components": [label]}}))
        .await
        .ok();
    assert_eq!(each(&rig.noted("form"), "/title"), json!(["Correct"]));
    rig.world.submit("ben", "Tomorrow").unwrap();
    assert!(rig.world.submit("ben", "again").is_err());
    let form = socket.event("INTERACTION_CREATE").await;
    assert_eq!((&form["type"], &form["data"]["components"][0]["component"]["value"]), (&json!(5), &json!("Tomorrow")));
    respond(&rig, &form, json!({"type": 5, "data": {"flags": 64}})).await.ok();
    for content in ["Noted", "Done"] {
        unsigned(&rig, Method::PATCH, format!("{}/messages/@original", webhook(&form)), json!({"content": content}))
            .await
            .ok();
    }
    assert_eq!(each(&rig.noted("told"), "/text"), json!(["Noted", "Done"]));
    assert_eq!(rig.written("discord-dm-ben"), ["May I?"]);
}

#[tokio::test]
async fn an_attachment_is_served_at_its_link() {
    let rig = Rig::start().await;
    let line = rig.world.say_with(Say::new("ada", "general", "").attach("a note.txt", "text/plain", b"hello")).unwrap();
    assert_eq!(line.attachments, ["a note.txt"]);
    let message = rig.get(&rig.message_path("general", &line.id)).await.ok();
    let url = message["attachments"][0]["url"].as_str().unwrap();
    assert!(url.starts_with(rig.sandbox.origin()));
    assert_eq!(send(rig.http.get(url)).await.text, "hello");
    assert_eq!(send(rig.http.get(url.split('?').next().unwrap())).await.status, 404);
}
