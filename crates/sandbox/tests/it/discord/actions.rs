//! What a bot can do in a guild, and what stops it.

use chrono::DateTime;
use postern_sandbox::{Effect, Target};
use reqwest::Method;
use serde_json::{Value, json};

use super::socket::Socket;
use crate::rig::{Rig, bare, each, send, with};

const PNG: &str = "data:image/png;base64,iVBORw0KGgo=";
const FORBIDDEN: (u16, u64) = (403, 50013);

fn guild(rig: &Rig, path: &str) -> String {
    format!("guilds/{}/{path}", bare(&rig.world.chat("guild").unwrap().id))
}

fn about(rig: &Rig, path: &str, person: &str) -> String {
    guild(rig, &format!("{path}/{}", bare(&rig.world.person(person).unwrap().discord_id)))
}

fn in_days(days: i64) -> String {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
    DateTime::from_timestamp(now + days * 86_400, 0).unwrap().to_rfc3339()
}

#[tokio::test]
async fn messages_are_reacted_to_pinned_and_found() {
    let rig = Rig::start().await;
    let id = rig.say("ada", "general", "Ship it 2");
    rig.say("ben", "staff", "do not ship 2");
    let path = rig.message_path("general", &id);
    let custom = format!("shipit:{}", rig.get(&guild(&rig, "emojis")).await.ok()[0]["id"].as_str().unwrap());
    for (emoji, code) in [("👍", (204, 0)), ("%23️⃣", (204, 0)), (&custom, (204, 0)), ("thumbsup", (400, 10014))]
    {
        assert_eq!(rig.ask(Method::PUT, &format!("{path}/reactions/{emoji}/@me"), Value::Null).await.code(), code);
    }
    rig.world.react("dev", "general", &id, "👍").unwrap();
    assert_eq!(rig.get(&format!("{path}/reactions/👍")).await.ok().as_array().unwrap().len(), 2);
    let pins = rig.message_path("general", "pins");
    rig.ask(Method::PUT, &format!("{pins}/{id}"), Value::Null).await.ok();
    assert_eq!(each(&rig.get(&pins).await.ok()["items"], "/message/id"), json!([id]));
    let line = rig.world.wait_line("general", |line| line.pinned).await.unwrap();
    assert_eq!(line.reactions, ["👍", "#️⃣", "shipit"]);

    let search = async |more: &str| rig.get(&guild(&rig, &format!("messages/search?content=2{more}"))).await.ok();
    assert_eq!(search("").await["total_results"], 2);
    assert_eq!(
        each(&search(&format!("&channel_id={}", rig.address("general"))).await["messages"], "/0/id"),
        json!([id])
    );
    rig.world.set_role_permissions("guild", "discord-role", 0).unwrap();
    assert_eq!(rig.ask(Method::DELETE, &format!("{pins}/{id}"), Value::Null).await.code(), FORBIDDEN);
    assert_eq!(rig.ask(Method::DELETE, &path, Value::Null).await.code(), FORBIDDEN);
}

#[tokio::test]
async fn polls_stickers_emojis_and_events_are_kept() {
    let rig = Rig::start().await;
    let answers = ["Tea", "Coffee"].map(|text| json!({"poll_media": {"text": text}}));
    let poll = rig.post("general", json!({"poll": {"question": {"text": "Which?"}, "answers": answers}})).await.ok();
    let id = poll["id"].as_str().unwrap();
    rig.world.vote("ada", "general", id, "Coffee").unwrap();
    let results = rig.get(&rig.message_path("general", id)).await.ok()["poll"]["results"].take();
    assert_eq!(results["answer_counts"], json!([{"id": 2, "count": 1, "me_voted": false}]));

    let part =
        |name, more, value| format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"{more}\r\n\r\n{value}\r\n");
    let file = part("file", "; filename=\"a.gif\"\r\nContent-Type: image/gif", "GIF89a");
    let form = [part("name", "", "nod"), part("tags", "", "yes"), file, "--b--\r\n".to_owned()].concat();
    let upload =
        rig.discord(Method::POST, &guild(&rig, "stickers")).header("Content-Type", "multipart/form-data; boundary=b");
    let sticker = json!({"sticker_ids": [send(upload.body(form)).await.ok()["id"]]});
    assert_eq!(rig.post("general", sticker.clone()).await.ok()["sticker_items"][0]["name"], "nod");
    assert_eq!(rig.post("discord-dm-ada", sticker).await.code(), (400, 50081));
    assert_eq!(each(&rig.get(&guild(&rig, "stickers")).await.ok(), "/name"), json!(["wave", "nod"]));
    for (image, status) in [(PNG, 201), ("data:image/png;base64,AAAA", 400)] {
        assert_eq!(
            rig.ask(Method::POST, &guild(&rig, "emojis"), json!({"name": "ok", "image": image})).await.status,
            status
        );
    }

    let events = guild(&rig, "scheduled-events");
    let event = json!({
        "name": "Picnic", "privacy_level": 2, "entity_type": 3, "entity_metadata": {"location": "Park"}, "image": PNG,
        "scheduled_start_time": in_days(1),
    });
    assert_eq!(rig.ask(Method::POST, &events, event.clone()).await.code(), (400, 50035));
    rig.ask(Method::POST, &events, with(event, json!({"scheduled_end_time": in_days(2)}))).await.ok();
    assert!(rig.get(&events).await.ok()[0]["image"].is_string());
    assert_eq!(each(&rig.noted("acted"), "/detail"), json!(["Which?", "nod", "nod", "ok", "Picnic with image"]));
}

#[tokio::test]
async fn roles_stay_below_the_bot_and_within_its_permissions() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let roles = guild(&rig, "roles");
    assert_eq!(rig.ask(Method::POST, &roles, json!({"permissions": 8})).await.code(), FORBIDDEN);
    rig.ask(Method::POST, &roles, json!({"name": "gold"})).await.ok();
    let [gold, moderators] = ["gold", "moderators"].map(|name| rig.role(name));
    assert_eq!(socket.event("GUILD_ROLE_CREATE").await["role"]["id"], gold);
    assert_eq!(rig.ask(Method::PATCH, &format!("{roles}/{moderators}"), json!({"name": "x"})).await.code(), FORBIDDEN);
    rig.ask(Method::PATCH, &format!("{roles}/{gold}"), json!({"color": 7})).await.ok();
    assert_eq!(socket.event("GUILD_ROLE_UPDATE").await["role"]["color"], 7);

    let dev = about(&rig, "members", "dev");
    assert_eq!(rig.ask(Method::PATCH, &dev, json!({"roles": [gold, moderators]})).await.code(), FORBIDDEN);
    assert!(rig.world.person("dev").unwrap().roles.is_empty());
    rig.ask(Method::PUT, &format!("{dev}/roles/{gold}"), Value::Null).await.ok();
    assert_eq!(rig.world.person("dev").unwrap().roles, ["gold"]);
    rig.ask(Method::DELETE, &format!("{roles}/{gold}"), Value::Null).await.ok();
    assert_eq!(socket.event("GUILD_ROLE_DELETE").await["role_id"], gold);
    assert_eq!(rig.get(&dev).await.ok()["roles"], json!([]));
}

#[tokio::test]
async fn moderation_reaches_only_those_below_the_bot() {
    let rig = Rig::start().await;
    let time_out = async |who, end: Value| {
        rig.ask(Method::PATCH, &about(&rig, "members", who), json!({"communication_disabled_until": end})).await.code()
    };
    for above in ["ada", "ben"] {
        assert_eq!(time_out(above, in_days(1).into()).await, FORBIDDEN);
        assert_eq!(rig.ask(Method::DELETE, &about(&rig, "members", above), Value::Null).await.code(), FORBIDDEN);
        assert_eq!(rig.ask(Method::PUT, &about(&rig, "bans", above), json!({})).await.code(), FORBIDDEN);
    }
    assert_eq!(
        [time_out("cleo", in_days(29).into()).await, time_out("cleo", in_days(1).into()).await],
        [(400, 50035), (200, 0)]
    );
    assert!(rig.world.say("cleo", "general", "spam").is_err());
    time_out("cleo", Value::Null).await;
    rig.say("cleo", "general", "spam");
    rig.inject_once(Target::Action, Effect::Cut);
    assert_eq!(each(&rig.get(&guild(&rig, "members/search?query=CL")).await.ok(), "/user/username"), json!(["cleo"]));
    let ban = rig.discord(Method::PUT, &about(&rig, "bans", "cleo")).json(&json!({"delete_message_seconds": 600}));
    assert!(ban.send().await.is_err());
    rig.get(&about(&rig, "bans", "cleo")).await.ok();
    rig.ask(Method::DELETE, &about(&rig, "members", "dev"), Value::Null).await.ok();
    assert_eq!(rig.world.place("general").unwrap().people, ["ada", "ben"]);
    assert!(rig.written("general").is_empty());
}

#[tokio::test]
async fn channels_and_threads_come_and_go() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let channels = guild(&rig, "channels");
    rig.ask(Method::POST, &channels, json!({"name": "War Room", "topic": "Plans"})).await.ok();
    let id = rig.address("war-room");
    assert_eq!(socket.event("CHANNEL_CREATE").await["topic"], "Plans");
    rig.ask(Method::PATCH, &channels, json!([{"id": id, "position": 0}])).await.ok();
    assert_eq!(socket.event("CHANNEL_UPDATE").await["position"], 0);
    rig.ask(Method::PATCH, &format!("channels/{id}"), json!({"name": "peace"})).await.ok();
    assert_eq!(socket.event("CHANNEL_UPDATE").await["name"], "peace");
    rig.ask(Method::POST, &format!("channels/{id}/threads"), json!({"name": "Aside"})).await.ok();
    assert_eq!(socket.event("THREAD_CREATE").await["type"], 12);
    rig.ask(Method::DELETE, &format!("channels/{id}"), Value::Null).await.ok();
    assert_eq!(socket.event("CHANNEL_DELETE").await["id"], id);
    assert_eq!(each(&rig.get(&guild(&rig, "threads/active")).await.ok()["threads"], "/name"), json!(["ideas"]));
    rig.world.set_permissions("support", "discord", 0, 1 << 4).unwrap();
    assert_eq!(
        rig.ask(Method::DELETE, &format!("channels/{}", rig.address("support")), Value::Null).await.code(),
        FORBIDDEN
    );
}

#[tokio::test]
async fn voice_states_and_presence_are_known() {
    let rig = Rig::start().await;
    let voice = about(&rig, "voice-states", "dev");
    assert_eq!(rig.get(&voice).await.code(), (404, 10065));
    rig.world.set_voice("guild", "dev", Some("lounge")).unwrap();
    assert_eq!(rig.get(&voice).await.ok()["channel_id"], rig.address("lounge"));
    let mut socket = Socket::session(&rig).await;
    socket
        .send(3, json!({"since": null, "afk": false, "status": "idle", "activities": [{"name": "chess", "type": 0}]}))
        .await;
    socket.send(3, json!({"status": "asleep"})).await;
    assert_eq!(socket.next().await, Err(Some(4002)));
    assert_eq!(each(&rig.noted("acted"), "/detail"), json!(["idle chess"]));
}
