//! Connections that go wrong, and what the tenant learns of it.

use std::net::TcpListener;

use postern_api::{BotSettings, Delivery};
use postern_sandbox::{Disruption, Effect, Event, Fault, Platform, Script, Target};
use postern_test_services::{Canned, Http, Postgres};
use serde_json::Value;

use crate::rig::{BOTS, Site, until};

#[tokio::test]
async fn a_revoked_token_parks_the_bot_and_alerts_its_tenant_until_there_is_a_new_one() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let mut tenant = site.tenant("revoked", &postern).await.ready().await;
    let hook = Http::start([Canned::new(204, ""), Canned::new(204, "")]);
    site.secrets.plant(&tenant.api.put_alert_webhook(&hook.url()).await.unwrap().secret);

    for bot in BOTS {
        tenant.world.revoke_token(bot).unwrap();
        assert!(tenant.status(bot, "token_revoked").await.finding.unwrap().fix.to_lowercase().contains("token"));
    }
    for alert in until(async || hook.requests(), |alerts| alerts.len() == 2).await {
        assert_eq!(serde_json::from_str::<Value>(&alert.text()).unwrap()["status"], "token_revoked");
    }

    // A parked bot stays parked through a restart.
    let refusals =
        |tenant: &crate::rig::Tenant| tenant.count(|event| matches!(event, Event::Request { status: 401, .. }));
    let before = refusals(&tenant);
    postern.drain().await;
    let postern = site.start("serve").await;
    tenant.turn_to(&postern);
    for bot in BOTS {
        tenant.connect(bot).await;
        assert!(tenant.ask("ada", &format!("{bot}-dm-ada"), "back").await.contains("back"));
    }
    assert_eq!(refusals(&tenant), before);
}

#[tokio::test]
async fn what_was_said_while_the_session_was_dead_is_answered_once() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let mut tenant = site.tenant("gap", &postern).await.ready().await;
    tenant.ask("ada", "discord-dm-ada", "hello").await;
    postern.drain().await;
    tenant.world.disrupt("discord", Disruption::InvalidSession { resumable: false }).unwrap();
    tenant.world.say("ben", "general", "@demo_bot missed here").unwrap();
    tenant.world.say("ada", "discord-dm-ada", "missed there").unwrap();

    let postern = site.start("serve").await;
    tenant.turn_to(&postern);
    tenant.reply_with("general", "missed here").await;
    tenant.reply_with("discord-dm-ada", "missed there").await;
    tenant.incident("gap").await;

    tenant.world.disrupt("discord", Disruption::InvalidSession { resumable: false }).unwrap();
    assert!(tenant.ask("ben", "general", "@demo_bot later").await.contains("later"));
    assert_eq!([tenant.turns_on("hello"), tenant.turns_on("missed here"), tenant.turns_on("missed there")], [1, 1, 1]);
}

#[tokio::test]
async fn trouble_with_a_connection_has_a_status_and_a_fix() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("deaf", &postern).await.ready().await;

    tenant.world.inject(Fault::new(Target::Poll, Effect::Conflict)).unwrap();
    tenant.ask("ada", "telegram-dm-ada", "this ends the open poll").await;
    assert!(!tenant.status("telegram", "conflict").await.finding.unwrap().fix.is_empty());
    tenant.world.clear_faults();
    assert!(tenant.ask("ada", "telegram-dm-ada", "alone again").await.contains("alone again"));

    let foreign_webhook = Some("https://example.com/hook".to_owned());
    tenant.world.configure("telegram", postern_sandbox::BotSettings { foreign_webhook, ..Default::default() }).unwrap();
    assert!(tenant.status("telegram", "foreign_webhook").await.finding.unwrap().fix.contains("webhook"));
    tenant.world.say("ada", "telegram-dm-ada", "kept for later").unwrap();
    tenant.api.remove_bot_webhook("telegram").await.unwrap();
    tenant.reply_with("telegram-dm-ada", "kept for later").await;

    tenant.world.disrupt("discord", Disruption::Close(4013)).unwrap();
    assert!(!tenant.status("discord", "rejected").await.finding.unwrap().fix.is_empty());
    tenant.api.restart_bot("discord").await.unwrap();
    tenant.status("discord", "connected").await;
}

#[tokio::test]
async fn lower_update_ids_and_another_bots_token_lose_nothing() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("swapped", &postern).await.ready().await;
    tenant.ask("ada", "telegram-dm-ada", "high").await;
    tenant.world.disrupt("telegram", Disruption::RestartUpdateIds).unwrap();
    assert!(tenant.ask("ada", "telegram-dm-ada", "low").await.contains("low"));

    tenant.world.add_bot("other", Platform::Telegram).unwrap();
    tenant.world.say("ada", "other-dm-ada", "before the swap").unwrap();
    tenant.world.script(Script { when: Some("owed".into()), hold: true, ..Script::default() });
    tenant.decision_on("ada", "telegram-dm-ada", "owed").await;
    let refused = tenant.api.put_bot("telegram", &tenant.settings("other")).await.unwrap_err();
    assert!(refused.to_string().contains("still answering"), "{refused}");
    tenant.world.release();
    tenant.reply_with("telegram-dm-ada", "owed").await;
    tenant.api.put_bot("telegram", &tenant.settings("other")).await.unwrap();
    tenant.reply_with("other-dm-ada", "before the swap").await;
}

#[tokio::test]
async fn telegram_can_post_its_updates_to_a_server_even_while_no_worker_runs() {
    let site = Site::shared(Postgres::shared()).await;
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    site.set("PUBLIC_URL", format!("http://{address}"));
    site.set("LISTEN", address);
    let server = site.start("server").await;
    site.set("LISTEN", "127.0.0.1:0");
    let worker = site.worker("first").await;
    let tenant = site.tenant("pushed", &server).await;
    tenant.publish(&tenant.policy()).await;
    let settings = BotSettings { delivery: Some(Delivery::Webhook), ..tenant.settings("telegram") };
    tenant.api.put_bot("telegram", &settings).await.unwrap();
    site.plant_webhook_secret(&tenant).await;
    tenant.status("telegram", "connected").await;
    assert!(tenant.ask("ada", "telegram-dm-ada", "pushed").await.contains("pushed"));

    worker.drain().await;
    assert_eq!(tenant.decision_on("ada", "telegram-dm-ada", "nobody home").await.outcome, "answer");
    let _worker = site.worker("second").await;
    tenant.reply_with("telegram-dm-ada", "nobody home").await;
    assert_eq!(tenant.count(|event| matches!(event, Event::Poll { .. })), 0);
}
