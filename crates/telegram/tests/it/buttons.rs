//! Buttons, presses and edits.

use postern_chat::{Button, PressReply, SendError, Tone, Update};
use postern_policy::Id;
use postern_sandbox::{Effect, Event, Say, Scope, Target};

use crate::rig::Rig;

fn buttons() -> [Button; 3] {
    [("Approve", Tone::Yes), ("Deny", Tone::No), ("Correct", Tone::Neutral)].map(|(label, tone)| Button {
        label: label.into(),
        data: label.to_lowercase(),
        tone,
    })
}

async fn card(rig: &Rig, place: &str) -> String {
    rig.bot.post(&rig.outgoing(place, "Sure?"), &buttons()).await.unwrap().unwrap()
}

#[tokio::test]
async fn a_press_is_placed_as_a_message_would_be_and_answered_privately() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    for place in ["help", "group", "telegram-dm-cleo"] {
        rig.say("cleo", place, "hi");
        let (said, card) = (feed.message().await, card(&rig, place).await);
        rig.world.press("cleo", place, &card, "Deny").unwrap();
        let Update::Press(press) = feed.update().await else { panic!("no press in {place}") };

        let expected = postern_policy::Event { press: true, message_id: card, text: String::new(), ..said.event };
        assert_eq!((&press.event, &press.address, &press.display_name), (&expected, &said.address, &said.display_name));
        assert_eq!((press.data.as_str(), press.takes_forms), ("deny", false));
        let form = PressReply::Form { title: "Why?".into(), data: "why".into() };
        rig.bot.answer_press(&press, &form).await.unwrap_err();
        rig.bot.answer_press(&press, &PressReply::Note("😀".repeat(200))).await.unwrap();
    }
    assert_eq!(rig.entries(|event| matches!(event, Event::Told { person, .. } if person == "cleo")).len(), 3);
}

#[tokio::test]
async fn an_edit_leaves_just_its_text_and_buttons_and_may_change_nothing() {
    let rig = Rig::start().await;
    let (card, done) = (card(&rig, "help").await, rig.outgoing("help", "**Done**"));
    let all = buttons();
    for (buttons, labels) in [(&all[..1], &["Approve"][..]), (&[], &[]), (&[], &[])] {
        rig.bot.edit(&done, &card, buttons).await.unwrap();
        let line = rig.world.replies("help", 1).await.unwrap().remove(0);
        assert_eq!((line.text.as_str(), line.spans[0].styles[0].as_str()), ("Done", "bold"));
        assert_eq!(line.buttons, labels);
    }
    assert!(matches!(rig.bot.edit(&done, "999", &[]).await, Err(SendError::Refused(_))));
}

#[tokio::test]
async fn a_429_on_an_edit_pauses_the_chat_for_every_worker() {
    let rig = Rig::start().await;
    let (card, done) = (card(&rig, "group").await, rig.outgoing("group", "Done"));
    rig.inject(Target::Edit, Effect::RateLimit { retry_after: 120.0, scope: Scope::User }, 1);
    assert_eq!(rig.bot.edit(&done, &card, &[]).await, Err(SendError::RateLimited));
    assert_eq!(rig.other_worker().send(&done).await, Err(SendError::RateLimited));
    assert_eq!(rig.answered_with(429).len(), 1);
}

#[tokio::test]
async fn a_message_id_is_never_carried_between_a_group_and_its_supergroup() {
    let rig = Rig::start().await;
    let (card, outgoing) = (card(&rig, "group").await, rig.outgoing("group", "hi"));
    rig.world.migrate("group").unwrap();
    assert_eq!(rig.bot.post(&outgoing, &[]).await, Ok(None));
    assert!(matches!(rig.bot.edit(&outgoing, &card, &[]).await, Err(SendError::Refused(_))));
}

#[tokio::test]
async fn a_persons_reply_and_edit_name_their_messages() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    let first = rig.say("cleo", "help", "first");
    let reply = rig.world.say_with(Say { reply_to: Some(first.clone()), ..Say::new("dev", "help", "then") }).unwrap();
    let (opening, said) = (feed.message().await, feed.message().await);
    assert_eq!((opening.reply_to, said.reply_to), (None, Some(first)));

    rig.world.edit("help", &reply.id, "now").unwrap();
    let Update::Edited(edited) = feed.update().await else { panic!("no edit") };
    assert_eq!((edited.body.as_str(), &edited.event.message_id, &edited.address), ("now", &reply.id, &said.address));
    assert_ne!(edited.key, said.key);
}

#[tokio::test]
async fn a_person_and_a_group_have_an_address_and_a_topic_alone_has_none() {
    let rig = Rig::start().await;
    assert_eq!(rig.bot.address_of(rig.person("ada")).await, Ok(rig.address("telegram-dm-ada")));
    assert_eq!(rig.bot.address_of(rig.chat("forum")).await, Ok(rig.address("forum")));
    rig.bot.address_of(Id::TelegramTopic(4)).await.unwrap_err();
}
