//! Deliveries to a webhook.

use postern_sandbox::Event;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

use crate::rig::Rig;

#[tokio::test]
async fn updates_are_posted_in_order_with_the_secret_until_they_are_taken() {
    let rig = Rig::start().await;
    let hook = Http::start([Canned::new(500, ""), Canned::new(200, "")]);
    rig.say("ada", "group", "first");
    rig.call("setWebhook", json!({"url": format!("{}/hook", hook.url()), "secret_token": "s3-cret_"})).await.result();
    rig.world.connected("telegram").await.unwrap();
    rig.say("ada", "group", "second");
    let mut attempts = 0;
    let third = rig.world.wait_for(|entry| {
        attempts += usize::from(matches!(entry.event, Event::Webhook { .. }));
        attempts == 3
    });
    third.await.unwrap();

    let requests = hook.requests();
    let text = |body: &[u8]| serde_json::from_slice::<Value>(body).unwrap()["message"]["text"].take();
    assert_eq!(requests.iter().map(|request| text(&request.body)).collect::<Vec<_>>(), ["first", "first", "second"]);
    assert_eq!(requests[0].line, "POST /hook");
    assert_eq!(requests[0].headers["x-telegram-bot-api-secret-token"], "s3-cret_");
    let info = rig.call("getWebhookInfo", json!({})).await.result();
    assert_eq!(info["pending_update_count"], 0);
    assert_eq!(info["last_error_message"], "Wrong response from the webhook: 500");
}

#[tokio::test]
async fn a_redirect_is_not_followed_and_the_update_is_kept() {
    let rig = Rig::start().await;
    let elsewhere = Http::start([Canned::new(200, "")]);
    let hook = Http::start([Canned::new(307, "").header("Location", &elsewhere.url())]);
    rig.call("setWebhook", json!({"url": hook.url()})).await.result();
    rig.say("ada", "group", "kept");
    rig.world.wait_for(|entry| matches!(entry.event, Event::Webhook { status: Some(307), .. })).await.unwrap();
    rig.call("setWebhook", json!({"url": ""})).await.result();
    assert_eq!(rig.updates().await[0]["message"]["text"], "kept");
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_webhook_is_set_only_on_telegrams_terms() {
    let rig = Rig::start().await;
    let cases = [
        (json!({"url": "no URL"}), "invalid webhook URL"),
        (json!({"url": "http://bot.example/"}), "An HTTPS URL"),
        (json!({"url": "https://bot.example:8080/"}), "only on ports"),
        (json!({"url": "https://bot.example/", "secret_token": "a b"}), "secret token"),
    ];
    for (parameters, cause) in cases {
        let answer = rig.call("setWebhook", parameters).await;
        assert!(answer.status == 400 && answer.description().contains(cause), "{}", answer.text);
    }
    assert_eq!(rig.call("getWebhookInfo", json!({})).await.result()["url"], "");
}
