//! The updates that Telegram posts.

use postern_api::{BotSettings, Delivery};
use postern_server::admin;
use sea_orm::{ConnectionTrait, Database};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{App, GROUP, OWNER, Setup, dm};

#[tokio::test]
async fn an_update_counts_only_with_that_bots_secret() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await.with_bot().await, app.tenant("other").await.with_bot().await);
    let ((path, secret), (_, others)) = (tenant.webhook().await, other.webhook().await);
    let (visitor, update) = (app.visitor(), dm(1, OWNER, "forged"));
    let post = async |path: &str, secret: &str| {
        visitor
            .send(visitor.request("POST", path).header("x-telegram-bot-api-secret-token", secret).json(&update))
            .await
    };
    let without = visitor.post(&path, update.clone()).await.refused(401, "unauthenticated");
    for (path, secret) in [(path.as_str(), ""), (&path, &others), ("/webhooks/telegram/unknown", &secret)] {
        assert_eq!(post(path, secret).await.refused(401, "unauthenticated"), without);
    }

    let polling = BotSettings { delivery: Some(Delivery::Polling), ..tenant.settings("telegram") };
    tenant.api.put_bot("telegram", &polling).await.unwrap();
    post(&path, &secret).await.refused(401, "unauthenticated");
    assert_eq!(tenant.decisions().await, []);
}

#[tokio::test]
async fn an_update_is_committed_before_it_is_confirmed_and_only_once() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    for _ in 0..2 {
        tenant.deliver(dm(1, OWNER, "hello")).await.expect(200);
        assert_eq!(app.store().queue_depths().await.unwrap()[0].inbox, 1);
    }
    assert_eq!(tenant.decisions().await.len(), 1);
}

#[tokio::test]
async fn an_unreadable_update_is_confirmed_so_that_it_holds_up_no_other() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.deliver(json!({ "update_id": 1, "message": [] })).await.expect(200);
    tenant.deliver(dm(2, OWNER, &"x".repeat(1 << 20))).await.refused(413, "too_large");
    assert_eq!(tenant.decide(dm(3, OWNER, "hello")).await.outcome, "answer");
}

#[tokio::test]
async fn a_suspended_tenants_updates_are_left_with_telegram() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.gate.set_suspended(&tenant.id, true, &admin::command_line()).await.unwrap();
    tenant.deliver(dm(1, OWNER, "hello")).await.refused(403, "tenant_suspended");
    app.gate.set_suspended(&tenant.id, false, &admin::command_line()).await.unwrap();
    assert_eq!(tenant.decide(dm(1, OWNER, "hello")).await.outcome, "answer");
}

#[tokio::test]
async fn edits_are_left_with_telegram_while_the_chat_log_cannot_be_written() {
    let directory = TempDir::new().unwrap();
    let url = format!("sqlite://{}/postern.db", directory.path().display());
    let app = App::with(Setup { database_url: Some(url.clone()), ..Setup::default() }).await;
    let (tenant, db) = (app.tenant("acme").await.with_bot().await, Database::connect(url).await.unwrap());
    let bot = app.store().bots(&tenant.id).await.unwrap().remove(0);
    let update = |number: u32, kind: &str, text: &str| {
        let mut message = dm(1, OWNER, text)["message"].take();
        message["chat"] = json!({"id": GROUP, "type": "supergroup", "title": "Club"});
        message["edit_date"] = (1_800_000_000 + number).into();
        json!({"update_id": number, kind: message})
    };
    let logged = async || {
        app.gate.flush_chat_log().await.unwrap();
        app.store().logged_message(&bot.id, &format!("tg:chat:{GROUP}"), "1").await.unwrap().unwrap().text.unwrap()
    };
    tenant.deliver(update(1, "message", "first")).await.expect(200);
    assert_eq!(logged().await, "first");

    let jam = "CREATE TRIGGER jam BEFORE UPDATE ON chat_log BEGIN SELECT RAISE(ABORT, 'jammed'); END";
    db.execute_unprepared(jam).await.unwrap();
    for (number, text) in [(2, "second"), (3, "third")] {
        assert!(tenant.deliver(update(number, "edited_message", text)).await.status >= 500);
    }
    db.execute_unprepared("DROP TRIGGER jam").await.unwrap();
    assert_eq!(logged().await, "second");
    tenant.deliver(update(3, "edited_message", "third")).await.expect(200);
    assert_eq!(logged().await, "third");
}
