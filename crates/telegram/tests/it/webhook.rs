use postern_chat::{Delivery, State, Update, Webhook};
use postern_sandbox::{BotSettings, Event};
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::{
    canned::{bodies, ok},
    rig::{Feed, ONLY_SHARD, Rig, bot_at},
    sparse::WANTED,
};

fn push(rig: &Rig, server: &Http, cursor: Option<String>) -> Feed {
    let webhook = Webhook { url: format!("{}/hook", server.url()), secret: "hush".into() };
    Feed::with(&*rig.other_worker(), ONLY_SHARD, Delivery::Push(webhook), cursor)
}

#[tokio::test]
async fn our_webhook_gets_updates_with_its_secret_and_can_be_moved_or_given_up_for_polling() {
    let rig = Rig::start().await;
    let [old, new] = [(); 2].map(|()| Http::start([Canned::new(200, "")]));
    let mut feed = push(&rig, &old, None);
    feed.status(State::Connected).await;
    let mut feed = push(&rig, &new, feed.cursor);
    feed.status(State::Connected).await;

    rig.say("ada", "telegram-dm-ada", "pushed");
    rig.world.wait_for(|entry| matches!(entry.event, Event::Webhook { status: Some(200), .. })).await.unwrap();
    let call = new.requests().remove(0);
    assert_eq!(call.headers["x-telegram-bot-api-secret-token"], "hush");
    assert!(matches!(&rig.bot.read_webhook(&call.text())[..], [Update::Message(message)] if message.body == "pushed"));

    let mut feed = Feed::new(&*rig.bot, feed.cursor);
    feed.status(State::Connected).await;
    assert_eq!(feed.statuses.len(), 1);
}

#[tokio::test]
async fn failing_deliveries_are_reported() {
    let rig = Rig::start().await;
    let mut feed = push(&rig, &Http::start([Canned::new(502, "")]), None);
    feed.status(State::Connected).await;
    rig.say("ada", "telegram-dm-ada", "hi");
    assert_eq!(feed.status(State::Degraded).await.unwrap(), "webhook_failing");
}

#[tokio::test]
async fn a_webhook_that_replaced_ours_is_left_alone_by_either_delivery() {
    let rig = Rig::start().await;
    let mut feed = push(&rig, &Http::start([Canned::new(200, "")]), None);
    feed.status(State::Connected).await;
    rig.configure(BotSettings { foreign_webhook: Some("https://other.example/hook".into()), ..Default::default() });
    feed.status(State::ForeignWebhook).await;
    Feed::new(&*rig.bot, feed.cursor).status(State::ForeignWebhook).await;
    assert!(rig.inspect(&rig.token()).await.unwrap().findings[0].message.contains("other.example"));
}

#[tokio::test]
async fn a_webhook_that_is_already_set_is_given_the_updates_wanted_now() {
    let url = "https://postern.example/hook";
    let server = Http::start([ok(json!({"url": url, "allowed_updates": ["message"]}))]);
    let (delivery, cursor) =
        (Delivery::Push(Webhook { url: url.into(), secret: "hush".into() }), json!({"bot": 42, "webhooks": [url]}));
    Feed::with(&*bot_at(&server.url()), ONLY_SHARD, delivery, Some(cursor.to_string())).status(State::Connected).await;
    assert_eq!(bodies(&server)[1]["allowed_updates"], json!(WANTED));
}

#[tokio::test]
async fn presses_and_edits_are_pushed() {
    let rig = Rig::start().await;
    let server = Http::start([Canned::new(200, "")]);
    push(&rig, &server, None).status(State::Connected).await;
    let card = rig.bot.post(&rig.outgoing("group", "Sure?"), &[]).await.unwrap().unwrap();
    rig.world.press_data("cleo", "group", &card, "yes").unwrap();
    rig.world.edit("group", &rig.say("cleo", "group", "then"), "now").unwrap();

    let mut calls = 0;
    let third_call = rig.world.wait_for(|entry| {
        calls += usize::from(matches!(entry.event, Event::Webhook { .. }));
        calls == 3
    });
    third_call.await.unwrap();
    let updates: Vec<_> = server.requests().iter().flat_map(|call| rig.bot.read_webhook(&call.text())).collect();
    assert!(updates.iter().any(|update| matches!(update, Update::Press(press) if press.data == "yes")));
    assert!(updates.iter().any(|update| matches!(update, Update::Edited(message) if message.body == "now")));
}
