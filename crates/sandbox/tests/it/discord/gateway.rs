//! Heartbeats, identifies and close codes.

use postern_sandbox::Event;
use reqwest::Method;
use serde_json::{Value, json};

use super::socket::{CONTENT, GUILDS, Socket};
use crate::rig::{Rig, bare, each, number, send};

#[tokio::test]
async fn guilds_arrive_unavailable_and_then_fill_in() {
    let rig = Rig::start().await;
    let mut socket = Socket::identifying(&rig, json!({})).await;
    assert_eq!(socket.hello["heartbeat_interval"], 41_250);
    let id = bare(&rig.world.chat("guild").unwrap().id);
    assert_eq!(socket.event("READY").await["guilds"], json!([{"id": id, "unavailable": true}]));
    let guild = socket.event("GUILD_CREATE").await;
    assert_eq!(each(&guild["channels"], "/name"), json!(["general", "support", "staff"]));
    assert_eq!(each(&guild["threads"], "/name"), json!(["ideas"]));
    assert_eq!(each(&guild["members"], "/user/username"), json!(["demo_bot"]));
    rig.world.connected("discord").await.unwrap();
}

#[tokio::test]
async fn heartbeats_are_acknowledged_even_before_identifying() {
    let rig = Rig::start().await;
    rig.configure("discord", json!({"heartbeat_ms": 500}));
    let mut socket = Socket::open(&rig).await;
    assert_eq!(socket.hello["heartbeat_interval"], 500);
    socket.send(1, Value::Null).await;
    assert_eq!(socket.next().await.unwrap()["op"], 11);
}

#[tokio::test]
async fn a_bad_frame_closes_with_its_code() {
    let rig = Rig::start().await;
    let oversized = json!({"op": 1, "d": null, "padding": "x".repeat(4096)}).to_string();
    let cases = [
        (r#"{"op": 99}"#, 4001),
        ("not json", 4002),
        (&oversized, 4002),
        (r#"{"op": 1, "d": "7"}"#, 4002),
        (r#"{"op": 2, "d": {"token": "x"}}"#, 4002),
        (r#"{"op": 3, "d": {}}"#, 4003),
    ];
    for (frame, code) in cases {
        let mut socket = Socket::open(&rig).await;
        socket.send_text(frame.to_owned()).await;
        assert_eq!(socket.next().await, Err(Some(code)), "{frame}");
    }
}

#[tokio::test]
async fn a_bad_identify_closes_with_its_code() {
    let rig = Rig::start().await;
    rig.configure("discord", json!({"shards": 2, "message_content": false}));
    let cases = [
        (json!({"token": "wrong"}), 4004),
        (json!({"shard": [2, 2]}), 4010),
        (json!({"intents": GUILDS}), 4011),
        (json!({"shard": [0, 2], "intents": 1_u64 << 40}), 4013),
        (json!({"shard": [0, 2], "intents": CONTENT}), 4014),
        (json!({"shard": [0, 2], "intents": 1 << 1}), 4014),
    ];
    for (fields, code) in cases {
        assert_eq!(Socket::identifying(&rig, fields.clone()).await.next().await, Err(Some(code)), "{fields}");
    }
}

#[tokio::test]
async fn only_version_10_in_plain_json_is_spoken() {
    let rig = Rig::start().await;
    for query in ["", "?v=9", "?v=10&encoding=etf"] {
        let url = rig.url(&format!("/gateway{query}")).replace("http", "ws");
        assert_eq!(Socket::dial(&url).await.next().await, Err(Some(4012)), "{query}");
    }
    let compressed = send(rig.http.get(rig.url("/gateway?v=10&compress=zlib-stream"))).await;
    assert_eq!((compressed.status, &*compressed.text), (400, "the sandbox does not compress"));
}

#[tokio::test]
async fn a_second_identify_closes_with_4005() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    socket.identify(&rig, json!({})).await;
    assert_eq!(socket.next().await, Err(Some(4005)));
}

#[tokio::test]
async fn the_121st_frame_in_a_minute_closes_with_4008() {
    let rig = Rig::start().await;
    let mut socket = Socket::open(&rig).await;
    for _ in 0..120 {
        socket.send(1, Value::Null).await;
        socket.expect(11).await;
    }
    socket.send(1, Value::Null).await;
    assert_eq!(socket.next().await, Err(Some(4008)));
}

#[tokio::test]
async fn identifies_beyond_the_concurrency_get_op_9() {
    let rig = Rig::start().await;
    rig.configure("discord", json!({"max_concurrency": 2}));
    let mut sockets = [Socket::open(&rig).await, Socket::open(&rig).await, Socket::open(&rig).await];
    let mut ops = Vec::new();
    for (shard, socket) in sockets.iter_mut().enumerate() {
        socket.identify(&rig, json!({"shard": [shard, 4]})).await;
        ops.push(socket.next().await.unwrap()["op"].clone());
    }
    assert_eq!(ops, [0, 0, 9]);
}

#[tokio::test]
async fn running_out_of_identifies_ends_every_session_and_resets_the_token() {
    let rig = Rig::start().await;
    rig.configure("discord", json!({"identifies_left": 1}));
    let token = rig.token("discord");
    let mut first = Socket::session(&rig).await;
    assert_eq!(rig.get("gateway/bot").await.ok()["session_start_limit"]["remaining"], 0);
    assert_eq!(Socket::identifying(&rig, json!({})).await.next().await, Err(Some(4004)));
    assert_eq!(first.next().await, Err(Some(4004)));
    assert_eq!(send(rig.discord_as(&token, Method::GET, "users/@me")).await.status, 401);
    let identifies = rig.world.record().into_iter().filter_map(|entry| match entry.event {
        Event::Identify { accepted, .. } => Some(accepted),
        _ => None,
    });
    assert_eq!(identifies.collect::<Vec<_>>(), [true, false]);
}

#[tokio::test]
async fn a_guild_goes_to_its_shard_and_dms_to_the_first() {
    let rig = Rig::start().await;
    let guild = number(&rig.world.chat("guild").unwrap().id) >> 22;
    let shards = (2..).find(|shards| guild % shards != 0).unwrap();
    rig.configure("discord", json!({"max_concurrency": shards}));
    let mut first = Socket::session_with(&rig, json!({"shard": [0, shards]})).await;
    let mut other = Socket::session_with(&rig, json!({"shard": [guild % shards, shards]})).await;
    for place in ["general", "discord-dm-ada", "support"] {
        rig.say("ada", place, place);
    }
    assert_eq!(first.message().await["content"], "discord-dm-ada");
    assert_eq!(other.message().await["content"], "general");
    assert_eq!(other.message().await["content"], "support");
}

#[tokio::test]
async fn a_changed_setting_closes_the_sessions_that_it_rules_out() {
    for (settings, code) in [(json!({"shards": 2}), 4011), (json!({"message_content": false}), 4014)] {
        let rig = Rig::start().await;
        let mut socket = Socket::session(&rig).await;
        rig.configure("discord", settings);
        assert_eq!(socket.next().await, Err(Some(code)));
    }
}
