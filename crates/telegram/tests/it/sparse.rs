use std::{sync::Arc, time::Instant};

use postern_chat::{Adapter, PlatformError, SendError, State};
use postern_cluster::LocalCluster;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};
use tokio::net::TcpSocket;

use crate::{
    adapter,
    canned::{at, bodies, ok},
    log,
    rig::{Feed, bot_at, outgoing},
};

pub const WANTED: [&str; 10] = [
    "message",
    "channel_post",
    "edited_message",
    "edited_channel_post",
    "callback_query",
    "my_chat_member",
    "business_message",
    "edited_business_message",
    "deleted_business_messages",
    "managed_bot",
];

fn said(update: u32, text: &str) -> Value {
    json!({"update_id": update, "message": {"message_id": update, "chat": {"id": 7}, "from": {"id": 7}, "text": text}})
}

async fn send(origin: &str, markdown: &str) -> Result<(), SendError> {
    let bot = bot_at(origin);
    bot.send(&outgoing(&*bot, at(7), markdown)).await
}

#[tokio::test]
async fn a_bare_get_me_is_enough() {
    let me = json!({"id": 42, "is_bot": true, "first_name": "Demo", "username": "demo_bot"});
    let server = Http::start([ok(me), Canned::new(404, "")]);
    let adapter = adapter(&server.url(), Arc::new(LocalCluster::new())).unwrap();
    assert_eq!(adapter.inspect(&"42:s3cret".into()).await.unwrap().findings, []);
    assert_eq!(server.requests()[0].line, "POST /bot42:s3cret/getMe");
}

#[tokio::test]
async fn any_200_counts_as_sent() {
    for reply in [ok(json!(true)), Canned::new(200, "<html>"), Canned::new(200, "")] {
        assert_eq!(send(&Http::start([reply]).url(), "hi").await, Ok(()));
    }
}

#[tokio::test]
async fn refused_formatting_is_dropped_and_the_words_and_links_are_sent() {
    let refusal = json!({"ok": false, "description": "Bad Request: entity URL is invalid"});
    let server = Http::start([Canned::new(400, refusal), ok(json!({}))]);
    send(&server.url(), "[see](https://example.com/a)").await.unwrap();
    assert_eq!(bodies(&server)[1], json!({"chat_id": 7, "text": "see\nhttps://example.com/a"}));
}

#[tokio::test]
async fn no_error_or_log_holds_the_token() {
    log::capture();
    let echo = Http::start([Canned::new(404, json!({"description": "no /bot42:s3cret/sendMessage"}))]);
    assert_eq!(send(&echo.url(), "hi").await, Err(SendError::Refused("no /bot42:[token]/sendMessage".into())));
    bot_at(&echo.url()).show_typing(&at(7)).await;
    assert!(log::line_with("no /bot42:[token]").is_some());

    // Bound, so that the port is the test's own, but not listening.
    let closed = TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let error = send(&format!("http://{}", closed.local_addr().unwrap()), "hi").await.unwrap_err();
    assert!(matches!(&error, SendError::NotSent(cause) if !cause.contains("s3cret")), "{error}");
    let error = send(&Http::start([Canned::Raw("no HTTP".into())]).url(), "hi").await.unwrap_err();
    assert!(matches!(&error, SendError::Unsure(cause) if !cause.contains("s3cret")), "{error}");
    assert_eq!(log::line_with("s3cret"), None);
}

#[tokio::test]
async fn polls_that_return_at_once_are_spaced_and_only_a_confirmation_has_an_offset() {
    let empty = || ok(json!([]));
    let server = Http::start([ok(json!([said(500, "a")])), empty(), empty(), empty(), ok(json!([said(2, "b")]))]);
    let started = Instant::now();
    let mut feed = Feed::new(&*bot_at(&server.url()), None);
    assert_eq!([feed.message().await.body, feed.message().await.body], ["a", "b"]);
    assert!(started.elapsed().as_millis() >= 600);

    let polls = bodies(&server);
    let sent: Vec<_> = polls.iter().map(|poll| (poll["offset"].as_i64(), poll["timeout"].as_i64().unwrap())).collect();
    assert_eq!(sent, [(None, 0), (Some(501), 0), (None, 25), (None, 25), (None, 25)]);
    assert!(polls.iter().all(|poll| poll["allowed_updates"] == json!(WANTED)));
}

#[tokio::test]
async fn a_server_that_never_forgets_repeats_nothing() {
    let (old, empty) = (|| ok(json!([said(5, "a")])), || ok(json!([])));
    let server = Http::start([old(), empty(), old(), empty(), ok(json!([said(6, "b")]))]);
    let mut feed = Feed::new(&*bot_at(&server.url()), None);
    assert_eq!([feed.message().await.body, feed.message().await.body], ["a", "b"]);
    assert_eq!(bodies(&server)[4]["offset"], 6);
}

#[tokio::test]
async fn another_bots_cursor_skips_nothing() {
    let server = Http::start([ok(json!([said(5, "a")]))]);
    let mut feed = Feed::new(&*bot_at(&server.url()), None);
    feed.status(State::Connected).await;
    feed.message().await;
    let cursor = feed.cursor.map(|cursor| cursor.replace(r#""bot":42"#, r#""bot":43"#));
    assert_eq!(Feed::new(&*bot_at(&server.url()), cursor).message().await.body, "a");
}

#[tokio::test]
async fn after_a_failed_confirmation_no_offset_is_sent_until_its_update_is_seen_again() {
    let server = Http::start([ok(json!([said(500, "a")])), Canned::new(502, ""), ok(json!([said(2, "b")]))]);
    let mut feed = Feed::new(&*bot_at(&server.url()), None);
    assert_eq!([feed.message().await.body, feed.message().await.body], ["a", "b"]);
    assert_eq!(bodies(&server).iter().map(|poll| poll["offset"].as_i64()).collect::<Vec<_>>(), [None, Some(501), None]);
}

#[tokio::test]
async fn a_proxys_429_is_obeyed_for_as_long_as_its_header_says() {
    let server = Http::start([Canned::new(429, "<html>").header("Retry-After", "600")]);
    let adapter = adapter(&server.url(), Arc::new(LocalCluster::new())).unwrap();
    let paused = PlatformError::Unavailable("it asked for a pause of 600s".into());
    assert_eq!(adapter.inspect(&"42:s3cret".into()).await.unwrap_err(), paused);
    assert!(matches!(adapter.inspect(&"42:s3cret".into()).await, Err(PlatformError::Unavailable(_))));
    assert_eq!(server.requests().len(), 1);
}

#[tokio::test]
async fn a_check_that_telegram_fails_to_answer_is_not_passed() {
    let server = Http::start([ok(json!({"id": 42})), Canned::new(502, "")]);
    let outcome = adapter(&server.url(), Arc::new(LocalCluster::new())).unwrap().inspect(&"42:s3cret".into()).await;
    assert!(matches!(outcome, Err(PlatformError::Unavailable(_))), "{outcome:?}");
}

#[tokio::test]
async fn a_webhook_that_has_just_gone_is_not_called_foreign() {
    let conflict = json!({"ok": false, "description": "Conflict: can't use getUpdates method while webhook is active"});
    let server = Http::start([Canned::new(409, conflict), ok(json!({"url": ""})), ok(json!([]))]);
    let mut feed = Feed::new(&*bot_at(&server.url()), None);
    assert_eq!(feed.until(|feed| feed.statuses.pop()).await.state, State::Connected);
}
