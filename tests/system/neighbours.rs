//! One tenant, or one person, can't hurt another.

use postern_api::{ProviderKind, ProviderSettings};
use postern_sandbox::{BotSettings, Disruption, Script};
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::rig::{Site, until};

#[tokio::test]
async fn a_flood_and_a_stuck_model_fill_only_their_own_queue() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let (noisy, calm) =
        (site.tenant("noisy", &postern).await.ready().await, site.tenant("calm", &postern).await.ready().await);
    noisy.world.script(Script { when: Some("flood".into()), hold: true, ..Script::default() });
    for number in 0..260 {
        noisy.world.say("ben", "telegram-dm-ben", &format!("flood {number}")).unwrap();
    }
    noisy.incident("queue_full").await;

    assert!(calm.ask("ben", "telegram-dm-ben", "unharmed").await.contains("unharmed"));
    assert!(noisy.ask("ada", "telegram-dm-ada", "unharmed").await.contains("unharmed"));
    assert!(noisy.decisions().await.iter().any(|decision| decision.reason.as_deref() == Some("queue_full")));
    noisy.world.release();
    noisy.reply_with("telegram-dm-ben", "flood 199").await;
}

#[tokio::test]
async fn a_bot_belongs_to_one_tenant() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let (first, second) = (site.tenant("first", &postern).await.ready().await, site.tenant("second", &postern).await);
    let refused = second.api.put_bot("telegram", &first.settings("telegram")).await.unwrap_err();
    assert_eq!(refused.problem().unwrap().status, 409, "{refused}");
    assert!(first.ask("ada", "telegram-dm-ada", "still mine").await.contains("still mine"));
}

#[tokio::test]
async fn a_crash_loop_stops_at_the_reserve_of_identifies() {
    let site = Site::local().await;
    let mut postern = site.start("serve").await;
    let mut tenant = site.tenant("looping", &postern).await.ready().await;
    tenant.world.configure("discord", BotSettings { identifies_left: Some(3), ..BotSettings::default() }).unwrap();
    for _ in 0..2 {
        postern.drain().await;
        tenant.world.disrupt("discord", Disruption::InvalidSession { resumable: false }).unwrap();
        postern = site.start("serve").await;
        tenant.turn_to(&postern);
        until(async || postern.output(), |log| log.contains("identifies_spent")).await;
        assert!(tenant.status("discord", "identifies_spent").await.finding.is_some());
    }
    assert_eq!(tenant.identifies(), 1);
}

#[tokio::test]
async fn a_huge_answer_is_cut_short_before_it_is_rendered() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("wordy", &postern).await.ready().await;
    let reply = format!("Start\n\n{}{}", "\n".repeat(64_000), "*a* ".repeat(500_000));
    let model = Http::start([Canned::new(200, json!({"choices": [{"message": {"content": reply}}]}))]);
    let provider = ProviderSettings { kind: ProviderKind::Openai, base_url: model.url(), api_key: None };
    tenant.api.put_provider("main", &provider).await.unwrap();
    tenant.world.say("ada", "telegram-dm-ada", "go on").unwrap();
    tenant.reply_with("telegram-dm-ada", "too long").await;
    assert_eq!(tenant.replies("telegram-dm-ada"), ["Start", "(The rest of this answer is too long to send.)"]);
}
