//! Joining and leaving, forums, and writers that are no people.

use postern_sandbox::{Platform, Say, Standing};
use reqwest::Method;
use serde_json::{Value, json};

use super::socket::Socket;
use crate::rig::{Rig, bare, each, send};

#[tokio::test]
async fn the_audit_log_names_who_added_a_bot_and_a_bot_can_leave() {
    let rig = Rig::start().await;
    let guild = bare(&rig.world.chat("guild").unwrap().id);
    let other = rig.world.add_bot("other", Platform::Discord).unwrap();
    rig.world.set_member("guild", "other", Standing::Member, "ben").unwrap();
    let log = format!("guilds/{guild}/audit-logs?action_type=28&target_id={}", other.client_id);
    assert_eq!(rig.get(&log).await.code(), (403, 50013));
    rig.world.set_role_permissions("guild", "discord-role", 1 << 7).unwrap();
    let entries = rig.get(&log).await.ok()["audit_log_entries"].take();
    assert_eq!(each(&entries, "/user_id"), json!([bare(&rig.world.person("ben").unwrap().discord_id)]));

    let mut socket = Socket::session(&rig).await;
    let messages = format!("channels/{}/messages", rig.address("general"));
    send(rig.discord_as(&other.token, Method::POST, &messages).json(&json!({"content": "beep"}))).await.ok();
    assert_eq!(socket.message().await["author"]["id"], other.client_id);
    rig.ask(Method::DELETE, &format!("users/@me/guilds/{guild}"), Value::Null).await.ok();
    assert_eq!(socket.event("GUILD_DELETE").await["id"], guild);
}

#[tokio::test]
async fn a_forum_holds_only_posts_and_a_webhook_is_no_member() {
    let rig = Rig::start().await;
    rig.world.add_forum("questions", "guild").unwrap();
    assert_eq!(rig.get(&format!("channels/{}", rig.address("questions"))).await.ok()["type"], 15);
    assert_eq!(rig.post("questions", json!({"content": "x"})).await.code(), (400, 50008));
    let mut socket = Socket::session(&rig).await;
    let post = rig.world.add_forum_post("why", "questions", "dev", "Why?").unwrap();
    assert_eq!(socket.event("THREAD_CREATE").await["parent_id"], rig.address("questions"));
    assert_eq!(socket.message().await["id"], post.address);

    let line = rig.world.say_with(Say { webhook: true, ..Say::new("ada", "why", "Because") }).unwrap();
    let message = socket.message().await;
    assert_eq!((&message["author"]["id"], message.get("member")), (&message["webhook_id"], None));
    assert_eq!(rig.get(&rig.message_path("why", &line.id)).await.ok()["author"]["username"], "ada");
}
