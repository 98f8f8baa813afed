use std::time::Duration;

use postern_chat::{Bot, Outgoing, Preview};
use postern_sandbox::{Effect, Event, Target};
use postern_test_services::Http;
use serde_json::json;
use tokio::time::{sleep, timeout};

use crate::{
    canned::{at, bodies, ok},
    rig::{Rig, bot_at, outgoing},
};

/// Long enough for a chat's budget to take one more message.
const BEAT: Duration = Duration::from_millis(1100);

async fn show(bot: &dyn Bot, outgoing: Outgoing, message: Option<String>) -> Option<String> {
    bot.preview(&Preview { outgoing: Outgoing { nonce: "answer".into(), ..outgoing }, message }).await
}

#[tokio::test]
async fn a_private_chat_gets_a_draft_and_no_message() {
    let rig = Rig::start().await;
    assert_eq!(show(&*rig.bot, rig.outgoing("telegram-dm-ada", "**So** far"), None).await, None);
    assert_eq!(rig.entries(|event| matches!(event, Event::Draft { text, .. } if text == "So far")).len(), 1);
    assert!(rig.written("telegram-dm-ada").is_empty());
}

#[tokio::test]
async fn the_drafts_of_one_answer_share_an_id() {
    let server = Http::start([ok(json!(true))]);
    for nonce in ["one", "one", "two"] {
        let bot = bot_at(&server.url());
        let outgoing = Outgoing { nonce: nonce.into(), ..outgoing(&*bot, at(7), "hi") };
        bot.preview(&Preview { outgoing, message: None }).await;
    }
    let ids: Vec<_> = bodies(&server).iter().map(|draft| draft["draft_id"].as_u64().unwrap()).collect();
    assert!(ids[0] == ids[1] && ids[1] != ids[2], "{ids:?}");
}

#[tokio::test]
async fn a_group_gets_one_message_and_the_answer_never_waits_for_its_previews() {
    let rig = Rig::start().await;
    let mut message = None;
    for step in 0..20 {
        message = show(&*rig.bot, rig.outgoing("help", &format!("step {step}")), message).await;
    }
    let answer = rig.outgoing("help", "All of it");
    timeout(Duration::ZERO, rig.bot.reserve(&answer.address)).await.unwrap();
    rig.bot.edit(&answer, &message.unwrap(), &[]).await.unwrap();
    assert_eq!(rig.written("help"), ["All of it"]);
    assert!(!rig.entries(|event| matches!(event, Event::Edited { text, .. } if text == "step 1")).is_empty());
}

#[tokio::test]
async fn previews_in_a_group_have_an_allowance_of_their_own() {
    let rig = Rig::start().await;
    let mut message = None;
    for step in 0..5 {
        message = show(&*rig.other_worker(), rig.outgoing("group", &format!("step {step}")), message).await;
        sleep(BEAT).await;
    }
    assert_eq!(rig.written("group"), ["step 2"]);
}

#[tokio::test]
async fn a_preview_that_may_have_been_posted_is_not_posted_again() {
    let rig = Rig::start().await;
    rig.inject(Target::Send, Effect::Cut, 1);
    for text in ["one", "two"] {
        assert_eq!(show(&*rig.other_worker(), rig.outgoing("group", text), None).await, None);
    }
    assert_eq!(rig.written("group"), ["one"]);
}
