use std::time::Duration;

use postern_chat::{Outgoing, SendError};
use postern_sandbox::{Effect, Event, Fault, Scope, Target};

use crate::rig::{Rig, soon};

#[tokio::test]
async fn a_reply_goes_to_its_topic_even_if_the_question_is_gone() {
    let rig = Rig::start().await;
    let question = rig.say("cleo", "help", "hi");
    for reply_to in [question.as_str(), "999999"] {
        rig.send(&Outgoing { reply_to: Some(reply_to.into()), ..rig.outgoing("help", "**Hello**") }).await.unwrap();
    }
    let replies = rig.world.replies("help", 2).await.unwrap();
    assert_eq!([&replies[0].reply_to, &replies[1].reply_to], [&Some(question), &None]);
    assert_eq!(replies[0].spans[0].styles, ["bold"]);
}

#[tokio::test]
async fn a_cut_send_is_unsure_and_its_repeat_is_marked_and_still_fits() {
    let rig = Rig::start().await;
    let outgoing = rig.outgoing("group", &"😀".repeat(3000));
    rig.inject(Target::Send, Effect::Cut, 1);
    assert!(matches!(rig.send(&outgoing).await, Err(SendError::Unsure(_))));
    rig.send(&Outgoing { unsure_for: Some(Duration::ZERO), ..outgoing }).await.unwrap();
    let written = rig.written("group");
    assert_eq!(written[1], format!("{}\n(possible repeat)", written[0]));
}

#[tokio::test]
async fn a_429_silences_that_chat_on_every_worker_and_no_other() {
    let rig = Rig::start().await;
    let (other, outgoing) = (rig.other_worker(), rig.outgoing("group", "hi"));
    soon(other.reserve(&outgoing.address)).await;
    rig.inject(Target::Send, Effect::RateLimit { retry_after: 120.0, scope: Scope::User }, 1);
    assert_eq!(rig.send(&outgoing).await, Err(SendError::RateLimited));

    assert_eq!(other.send(&outgoing).await, Err(SendError::RateLimited));
    other.show_typing(&outgoing.address).await;
    assert!(tokio::time::timeout(Duration::from_millis(100), other.reserve(&outgoing.address)).await.is_err());
    assert_eq!(rig.entries(|event| matches!(event, Event::Request { .. })).len(), 1);
    rig.send(&rig.outgoing("forum", "hi")).await.unwrap();
}

#[tokio::test]
async fn a_run_of_messages_with_typing_meets_no_429() {
    let rig = Rig::start().await;
    for _ in 0..7 {
        rig.bot.show_typing(&rig.address("group")).await;
        rig.send(&rig.outgoing("group", "hi")).await.unwrap();
    }
    assert!(rig.answered_with(429).is_empty());
    assert!(!rig.entries(|event| matches!(event, Event::Typing { .. })).is_empty());
}

#[tokio::test]
async fn a_message_follows_its_group_to_the_supergroup() {
    let rig = Rig::start().await;
    let outgoing = rig.outgoing("group", "hi");
    rig.world.migrate("group").unwrap();
    for _ in 0..2 {
        rig.send(&outgoing).await.unwrap();
    }
    assert_eq!((rig.written("group").len(), rig.answered_with(400).len()), (2, 1));
}

#[tokio::test]
async fn a_block_is_a_refusal_and_a_server_error_is_not() {
    let rig = Rig::start().await;
    let outgoing = rig.outgoing("telegram-dm-ada", "hi");
    rig.inject(Target::Send, Effect::Status(502), 1);
    assert!(matches!(rig.send(&outgoing).await, Err(SendError::Failing(_))));
    rig.world.set_closed("telegram-dm-ada", true).unwrap();
    assert_eq!(rig.send(&outgoing).await, Err(SendError::Refused("Forbidden: bot was blocked by the user".into())));
}

#[tokio::test]
async fn a_storm_of_429s_is_waited_out_and_everything_arrives_once_in_order() {
    let rig = Rig::start().await;
    let limit = Effect::RateLimit { retry_after: 1.0, scope: Scope::User };
    rig.world.inject(Fault::new(Target::Request, limit).chance(0.5, 1).times(4)).unwrap();
    rig.weather_429s("help").await;
}

#[tokio::test]
async fn typing_shows_in_the_topic_where_the_question_was() {
    let rig = Rig::start().await;
    rig.bot.show_typing(&rig.address("help")).await;
    let typing = ["help", "forum"].map(|place| rig.world.transcript(place).unwrap().typing.len());
    assert_eq!(typing, [1, 0]);
}

#[tokio::test]
async fn every_kind_of_markup_is_taken_as_it_is_rendered() {
    let rig = Rig::start().await;
    let markdown =
        "# 😀 Plan\n> **a _b_** ~~c~~ `d`\n\n- [e](https://example.com)\n\n```rs\nf < g\n```\n| h |\n|-|\n| i |";
    rig.send(&rig.outgoing("group", markdown)).await.unwrap();
    assert!(rig.answered_with(400).is_empty());
    let spans = rig.world.replies("group", 1).await.unwrap().remove(0).spans;
    let span = |text: &str| spans.iter().find(|span| span.text == text).unwrap();
    for (text, style) in [("😀 Plan", "bold"), ("b", "italic"), ("c", "strikethrough"), ("d", "code"), ("f < g", "pre")]
    {
        assert!(span(text).styles.iter().any(|found| found == style), "{spans:?}");
    }
    assert_eq!(span("e").url.as_deref(), Some("https://example.com/"));
}
