//! Connecting bots.

use postern_api::{Bot, BotSettings, Delivery};
use postern_sandbox::{Effect, Fault, Target};
use postern_store::{Fence, slots::Condition};
use serde_json::json;

use crate::support::{App, GROUP, STRANGER, Setup, dm, joined_group, refusal, typed};

fn findings(bot: &Bot) -> Vec<&str> {
    assert!(bot.findings.iter().all(|finding| !finding.fix.is_empty()));
    bot.findings.iter().map(|finding| finding.code.as_str()).collect()
}

#[tokio::test]
async fn a_pasted_token_is_checked_at_once_and_says_who_the_bot_is() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for name in ["discord", "telegram"] {
        let (settings, expected) = (tenant.settings(name), tenant.world.bot(name).unwrap());
        let pasted = BotSettings { token: format!(" {}\n", settings.token), ..settings };
        let bot = tenant.api.put_bot(name, &pasted).await.unwrap();
        assert_eq!((bot.user_id.to_string(), &bot.username), (expected.id, &expected.username));
        assert!(findings(&bot).is_empty() && bot.invite_url.starts_with("http"));
        assert_eq!((bot.status.as_str(), bot.finding.unwrap().code.as_str()), ("connecting", "no_worker"));
    }
    tenant.api.delete_bot("discord").await.unwrap();
    assert_eq!(Vec::from_iter(tenant.api.bots().await.unwrap().into_iter().map(|bot| bot.name)), ["telegram"]);
}

#[tokio::test]
async fn a_bad_token_or_an_outage_leaves_the_saved_bot_as_it_was() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for (name, other) in [("discord", "telegram"), ("telegram", "discord")] {
        let revoked = tenant.settings(name).token;
        tenant.world.revoke_token(name).unwrap();
        tenant.api.put_bot(name, &tenant.settings(name)).await.unwrap();
        let saved = tenant.stored_bot(name).await;
        for token in [revoked, tenant.settings(other).token, String::new(), "not a/token ✗".into()] {
            let problem = refusal(tenant.api.put_bot(name, &BotSettings { token, ..tenant.settings(name) }).await);
            assert_eq!((problem.status, problem.code.as_str()), (422, "bad_token"));
        }
        tenant.world.inject(Fault::new(Target::Request, Effect::Status(503)).bot(name)).unwrap();
        assert_eq!(refusal(tenant.api.put_bot(name, &tenant.settings(name)).await).code, "platform_unavailable");
        assert_eq!(tenant.stored_bot(name).await, saved);
    }
}

#[tokio::test]
async fn what_would_keep_a_bot_deaf_is_named_until_it_is_fixed() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let configure = |bot, settings| tenant.world.configure(bot, typed(settings)).unwrap();
    configure("discord", json!({ "message_content": false }));
    configure("telegram", json!({ "privacy_mode": true, "foreign_webhook": "https://old.invalid/secret-path" }));

    let discord = tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    assert_eq!(findings(&discord), ["message_content_intent"]);
    configure("discord", json!({ "message_content": true }));
    assert!(findings(&tenant.api.restart_bot("discord").await.unwrap()).is_empty());

    let telegram = tenant.api.put_bot("telegram", &tenant.settings("telegram")).await.unwrap();
    assert!(["privacy_mode", "foreign_webhook"].iter().all(|code| findings(&telegram).contains(code)));
    assert_eq!(findings(&tenant.api.remove_bot_webhook("telegram").await.unwrap()), ["privacy_mode"]);
}

#[tokio::test]
async fn a_bot_belongs_to_one_tenant_and_a_name_to_one_platform() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    let settings = tenant.settings("telegram");
    tenant.api.put_bot("nova", &settings).await.unwrap();
    assert_eq!(refusal(other.api.put_bot("nova", &settings).await).code, "bot_taken");
    assert!(refusal(tenant.api.put_bot("nova", &tenant.settings("discord")).await).detail.contains("telegram bot"));
    tenant.api.delete_bot("nova").await.unwrap();
    other.api.put_bot("nova", &settings).await.unwrap();
}

#[tokio::test]
async fn a_webhook_needs_telegram_and_a_public_url() {
    for (local, bot) in [(true, "telegram"), (false, "discord")] {
        let app = App::with(Setup { local, ..Setup::default() }).await;
        let tenant = app.tenant("acme").await;
        let settings = BotSettings { delivery: Some(Delivery::Webhook), ..tenant.settings(bot) };
        assert!(refusal(tenant.api.put_bot(bot, &settings).await).detail.contains("public URL"));
    }
}

#[tokio::test]
async fn a_bot_is_connected_only_while_its_worker_lives() {
    let app = App::start().await;
    let (tenant, store) = (app.tenant("acme").await.with_bot().await, app.store());
    let slot = store.take_slot(&store.wanted_slots().await.unwrap()[0], "worker").await.unwrap().unwrap();
    let fence = Fence { bot_id: slot.bot_id, shard: slot.shard, epoch: slot.epoch };
    let condition = Condition { state: "connected".into(), finding: None, latency_ms: Some(12), parked: false };
    store.report_condition(&fence, slot.generation, &condition).await.unwrap();
    store.report_revision(&tenant.id, "worker", 1).await.unwrap();
    assert_eq!(tenant.api.bot("telegram").await.unwrap().status, "connecting");

    let bot = app.with_live_worker("worker", tenant.api.bot("telegram")).await.unwrap();
    assert_eq!((bot.status.as_str(), bot.revision, bot.slots[0].latency_ms), ("connected", 1, Some(12)));
}

#[tokio::test]
async fn the_chats_of_a_bot_say_which_are_served() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    for (chat, title, status) in
        [(GROUP, "Club", "administrator"), (-2, "<Other>", "member"), (-3, "Gone", "member"), (-3, "Gone", "left")]
    {
        tenant.deliver(joined_group(chat, title, status)).await.expect(200);
    }
    let chats = tenant.api.bot_chats("telegram").await.unwrap();
    let chats = Vec::from_iter(chats.iter().map(|chat| (chat.name.as_str(), chat.served, chat.bot_is_admin)));
    assert_eq!(chats, [("<Other>", false, Some(false)), ("Club", true, Some(true))]);
}

#[tokio::test]
async fn the_latest_owner_code_makes_its_first_sender_an_owner() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    assert_eq!(tenant.api.owner_code("telegram").await.unwrap(), None);
    let replaced = tenant.api.create_owner_code("telegram").await.unwrap().code;
    let code = tenant.api.create_owner_code("telegram").await.unwrap().code;
    for (update, sender, text) in [(1, 8001, &replaced), (2, STRANGER, &code), (3, 8002, &code)] {
        tenant.deliver(dm(update, sender, text)).await.expect(200);
    }
    let used_by = tenant.api.owner_code("telegram").await.unwrap().unwrap().used_by;
    assert_eq!(used_by.unwrap().to_string(), "tg:user:7003");
    let people = tenant.api.policy_document().await.unwrap()["people"].clone();
    assert_eq!((&people["tg:user:7003"]["tier"], people.as_object().unwrap().len()), (&json!("owner"), 3));
}
