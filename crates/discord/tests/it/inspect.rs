use postern_chat::PlatformError;
use postern_sandbox::{BotSettings, Effect, Platform, Scope, Target};

use crate::rig::Rig;

#[tokio::test]
async fn a_ready_bot_has_no_findings_even_if_its_token_was_pasted_with_a_prefix() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { shards: Some(2), ..Default::default() });
    let inspection = rig.inspect(&format!("Bot {}\n", rig.token())).await.unwrap();
    let bot = rig.world.bot("discord").unwrap();
    assert_eq!(inspection.identity.id.to_string(), bot.id);
    assert!(inspection.invite_url.contains(&format!("/oauth2/authorize?client_id={}&scope=bot&", bot.client_id)));
    assert_eq!((inspection.shards, inspection.hears_everything, inspection.findings), (2, true, vec![]));
}

#[tokio::test]
async fn a_missing_intent_and_few_identifies_are_named() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { message_content: Some(false), identifies_left: Some(12), ..Default::default() });
    let inspection = rig.inspect(&rig.token()).await.unwrap();
    let codes: Vec<_> = inspection.findings.iter().map(|finding| finding.code.as_str()).collect();
    assert_eq!((codes, inspection.hears_everything), (vec!["message_content_intent", "few_identifies"], false));
}

#[tokio::test]
async fn a_wrong_token_is_refused_whatever_its_shape() {
    let rig = Rig::start().await;
    for token in ["wrong", "two\nlines", ""] {
        assert_eq!(rig.inspect(token).await.unwrap_err(), PlatformError::BadToken, "{token}");
    }
}

#[tokio::test]
async fn a_429_for_one_token_holds_up_no_check_of_another() {
    let rig = Rig::start().await;
    let other = rig.world.add_bot("other", Platform::Discord).unwrap();
    rig.inject(Target::Request, Effect::RateLimit { retry_after: 600.0, scope: Scope::Global }, 1);
    for _ in 0..2 {
        assert!(matches!(rig.inspect(&rig.token()).await, Err(PlatformError::Unavailable(_))));
    }
    assert_eq!(rig.inspect(&other.token).await.unwrap().identity.username, "other_bot");
    assert_eq!(rig.answered_with(429).len(), 1);
}
