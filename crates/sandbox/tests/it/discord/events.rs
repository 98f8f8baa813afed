//! What a session hears.

use postern_sandbox::{ChatKind, Say, Standing};
use serde_json::json;

use super::socket::{GUILDS, MESSAGES, Socket};
use crate::rig::{Rig, bare, each};

#[tokio::test]
async fn a_guild_message_carries_its_member_and_a_dm_does_not() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let guild = rig.world.chat("guild").unwrap();
    let role = |name| bare(&guild.roles.iter().find(|role| role.name == name).unwrap().id);
    rig.say("ben", "general", "@discord-role help");
    let message = socket.message().await;
    assert_eq!(message["guild_id"], bare(&guild.id));
    assert_eq!(message["member"]["roles"], json!([role("moderators")]));
    assert_eq!((&message["mentions"], &message["mention_roles"]), (&json!([]), &json!([role("discord-role")])));
    rig.say("ben", "discord-dm-ben", "hello");
    let dm = socket.message().await;
    assert_eq!((dm.get("guild_id"), dm.get("member")), (None, None));
}

#[tokio::test]
async fn without_the_content_intent_only_what_is_meant_for_the_bot_has_text() {
    let rig = Rig::start().await;
    let mut socket = Socket::session_with(&rig, json!({"intents": MESSAGES})).await;
    let own = rig.post("general", json!({"content": "own"})).await.ok();
    rig.say("ada", "general", "chatter");
    rig.say("ada", "discord-dm-ada", "private");
    rig.say("ada", "general", "@demo_bot hello");
    let reply_to = own["id"].as_str().map(str::to_owned);
    rig.world.say_with(Say { reply_to, ..Say::new("ada", "general", "a reply") }).unwrap();
    let mention = format!("<@{}> hello", rig.world.bot("discord").unwrap().client_id);
    for content in ["own", "", "private", &mention, "a reply"] {
        assert_eq!(socket.message().await["content"], content);
    }
}

#[tokio::test]
async fn events_need_their_intent_and_a_visible_channel() {
    let rig = Rig::start().await;
    let mut socket = Socket::session_with(&rig, json!({"intents": GUILDS | 1 << 9})).await;
    rig.world.add_thread("secret", "general", &["ada"]).unwrap();
    rig.say("ada", "secret", "@demo_bot in a private thread");
    rig.say("ada", "discord-dm-ada", "no intent for DMs");
    rig.world.set_roles("guild", "dev", &["moderators"]).unwrap();
    let heard = rig.say("ada", "ideas", "heard");
    assert_eq!(socket.message().await["id"], heard);
}

#[tokio::test]
async fn the_bot_hears_of_joining_new_channels_and_leaving() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    let id = bare(&rig.world.add_chat("second", ChatKind::Guild).unwrap().id);
    rig.world.set_member("second", "discord", Standing::Member, "ada").unwrap();
    assert_eq!(socket.event("GUILD_CREATE").await["id"], id);
    rig.world.add_channel("lobby", "second").unwrap();
    assert_eq!(socket.event("CHANNEL_CREATE").await["name"], "lobby");
    rig.world.set_member("second", "discord", Standing::Kicked, "ada").unwrap();
    assert_eq!(socket.event("GUILD_DELETE").await, json!({"id": id}));
}

#[tokio::test]
async fn an_archived_thread_is_not_synced_and_a_message_wakes_it() {
    let rig = Rig::start().await;
    rig.world.archive("ideas").unwrap();
    let mut socket = Socket::identifying(&rig, json!({})).await;
    socket.event("READY").await;
    let guild = socket.event("GUILD_CREATE").await;
    assert_eq!(guild["threads"], json!([]));
    rig.say("ada", "ideas", "anyone here?");
    assert_eq!(socket.message().await["channel_id"], rig.address("ideas"));
    assert_eq!(socket.event("THREAD_UPDATE").await["thread_metadata"]["archived"], false);
    let active = rig.get(&format!("guilds/{}/threads/active", guild["id"].as_str().unwrap())).await.ok();
    assert_eq!(each(&active["threads"], "/name"), json!(["ideas"]));
}
