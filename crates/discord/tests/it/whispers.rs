use std::time::Duration;

use postern_chat::{Acknowledgement, Address, Bot, Chunk, Handle, PressReply, SendError, Whisper};
use postern_policy::Id;
use postern_test_services::{Canned, Http};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{
    peer::Peer,
    presses::{buttons, next_press},
    rig::{bot_at, outgoing},
};

const FOLLOW_UP: &str = "POST webhooks/43/t0k3n";
const OPEN_DM: &str = "POST users/@me/channels";

pub async fn handle() -> Handle {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    peer.interact(json!({})).await;
    feed.message().await.extras.handle.unwrap()
}

async fn aged(minutes: i64) -> Handle {
    let mut ticket: Value = serde_json::from_str(handle().await.0.expose_secret()).unwrap();
    ticket["issued_at"] = json!(ticket["issued_at"].as_i64().unwrap() - minutes * 60_000);
    Handle(ticket.to_string().into())
}

pub fn lines(server: &Http) -> Vec<String> {
    server.requests().iter().map(|it| it.line.replace("/api/v10/", "").trim_end_matches('?').to_owned()).collect()
}

fn made(id: &str, flags: u8) -> Canned {
    Canned::new(200, json!({"id": id, "flags": flags}))
}

async fn whisper(bot: &dyn Bot, handle: &Handle, private: bool, replaces: Option<&str>) -> Result<String, SendError> {
    let to = Whisper { person: Id::DiscordUser(7), handle: Some(handle.clone()), private };
    let outgoing = outgoing(bot, Address { place: "2".into(), topic: None }, "secret");
    bot.whisper(&outgoing, &to, replaces, &[]).await.map(Option::unwrap)
}

#[tokio::test]
async fn every_reply_after_a_private_deferral_is_private() {
    let server = Http::start([Canned::new(204, ""), made("5", 64)]);
    let (bot, handle) = (bot_at(&server.url()), handle().await);
    bot.acknowledge(&handle, &Acknowledgement::Later { private: true }).await.unwrap();
    let name = whisper(&*bot, &handle, true, None).await.unwrap();
    whisper(&*bot, &handle, false, None).await.unwrap();
    whisper(&*bot, &handle, true, Some(&name)).await.unwrap();
    assert_eq!(lines(&server)[1..], [FOLLOW_UP, FOLLOW_UP, "PATCH webhooks/43/t0k3n/messages/5"]);
    for request in &server.requests()[1..3] {
        assert_eq!(
            (&request.json()["flags"], &request.json()["allowed_mentions"]),
            (&json!(64), &json!({"parse": []}))
        );
    }
}

fn global_limit() -> Canned {
    Canned::new(429, json!({"retry_after": 600.0, "global": true}))
}

#[tokio::test]
async fn a_global_limit_holds_back_messages_but_no_follow_up() {
    let server = Http::start([global_limit(), made("5", 0)]);
    let (bot, handle) = (bot_at(&server.url()), handle().await);
    let message = outgoing(&*bot, Address { place: "2".into(), topic: None }, "hi");
    assert_eq!(bot.post(&message, &[]).await, Err(SendError::RateLimited));
    assert_eq!(timeout(Duration::from_secs(60), whisper(&*bot, &handle, false, None)).await, Ok(Ok("5".into())));
    assert_eq!(bot.address_of(Id::DiscordUser(7)).await.ok(), None);
    assert_eq!(lines(&server), ["POST channels/2/messages", FOLLOW_UP]);
}

#[tokio::test]
async fn a_follow_up_that_itself_meets_a_global_limit_waits() {
    let server = Http::start([global_limit(), made("5", 0)]);
    let (bot, handle) = (bot_at(&server.url()), handle().await);
    assert_eq!(whisper(&*bot, &handle, false, None).await, Err(SendError::RateLimited));
    assert!(timeout(Duration::from_millis(300), whisper(&*bot, &handle, false, None)).await.is_err());
    assert_eq!(lines(&server), [FOLLOW_UP]);
}

#[tokio::test]
async fn a_private_reply_never_fills_a_public_placeholder() {
    let server = Http::start([made("4", 128), made("4", 0), made("5", 64)]);
    whisper(&*bot_at(&server.url()), &handle().await, true, None).await.unwrap();
    let original = "webhooks/43/t0k3n/messages/@original";
    assert_eq!(lines(&server), [format!("GET {original}"), format!("PATCH {original}"), FOLLOW_UP.into()]);
    assert!(!server.requests()[1].text().contains("secret"));
}

#[tokio::test]
async fn near_the_tokens_end_a_private_reply_goes_to_the_dm_and_any_other_to_the_channel() {
    let server = Http::start([made("5", 0), made("3", 0), made("6", 0), made("3", 0)]);
    let (bot, handle) = (bot_at(&server.url()), aged(14).await);
    let public = whisper(&*bot, &handle, false, None).await.unwrap();
    let private = whisper(&*bot, &handle, true, None).await.unwrap();
    whisper(&*bot, &handle, true, Some(&private)).await.unwrap();
    whisper(&*bot, &handle, false, Some(&public)).await.unwrap();
    let posts = ["POST channels/2/messages", OPEN_DM, "POST channels/3/messages"];
    let edits = [OPEN_DM, "PATCH channels/3/messages/6", "PATCH channels/2/messages/5"];
    assert_eq!(lines(&server), [posts, edits].concat());
    assert!(matches!(whisper(&*bot, &handle, true, Some(&public)).await, Err(SendError::Refused(_))));
}

#[tokio::test]
async fn a_token_that_discord_calls_dead_falls_back_but_an_ephemeral_message_is_past_editing() {
    let dead = Canned::new(401, json!({"code": 50027}));
    let server = Http::start([made("5", 64), dead.clone(), dead, made("3", 0)]);
    let (bot, handle) = (bot_at(&server.url()), handle().await);
    let name = whisper(&*bot, &handle, false, None).await.unwrap();
    assert!(matches!(whisper(&*bot, &handle, false, Some(&name)).await, Err(SendError::Refused(_))));
    whisper(&*bot, &handle, true, None).await.unwrap();
    assert_eq!(lines(&server)[3..], [OPEN_DM, "POST channels/3/messages"]);
}

#[tokio::test]
async fn a_page_replaces_only_a_private_message() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    for (flags, kind, answer_flags) in [(64, 7, Value::Null), (0, 4, json!(64))] {
        let channel = json!({"id": "2", "type": 0});
        peer.interact(json!({"type": 3, "guild_id": "1", "channel": channel, "message": {"id": "5", "flags": flags}}))
            .await;
        let (server, press) = (Http::start([Canned::new(204, "")]), next_press(&mut feed).await);
        let page = PressReply::Page { chunk: Chunk("two".into()), buttons: buttons(2) };
        bot_at(&server.url()).answer_press(&press, &page).await.unwrap();
        let answer = server.requests()[0].json();
        assert_eq!((&answer["type"], &answer["data"]["flags"]), (&json!(kind), &answer_flags));
        assert_eq!(answer["data"]["components"][0]["components"][1]["custom_id"], "b1");
    }
}
