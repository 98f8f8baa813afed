use postern_chat::{Button, Press, PressReply, SendError, Tone, Update};
use postern_policy::Event;
use postern_sandbox::{Effect, Event as Recorded, Scope, Target};

use crate::{
    log,
    rig::{Feed, Rig},
};

pub fn buttons(count: usize) -> Vec<Button> {
    let button = |number| Button { label: format!("No. {number}"), data: format!("b{number}"), tone: Tone::Neutral };
    (0..count).map(button).collect()
}

async fn card(rig: &Rig, place: &str) -> String {
    rig.bot.post(&rig.outgoing(place, "Well?"), &buttons(10)).await.unwrap().unwrap()
}

pub async fn next_press(feed: &mut Feed) -> Press {
    loop {
        if let Update::Press(press) = feed.update().await {
            return *press;
        }
    }
}

#[tokio::test]
async fn a_press_has_the_sender_and_place_that_a_message_would() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    for place in ["general", "ideas", "discord-dm-cleo"] {
        rig.say("cleo", place, "hi");
        let (message, card) = (feed.message().await, card(&rig, place).await);
        rig.world.press("cleo", place, &card, "No. 9").unwrap();
        let press = next_press(&mut feed).await;
        assert_eq!(press.event, Event { press: true, message_id: card, text: String::new(), ..message.event });
        assert_eq!((press.address, press.display_name), (message.address, message.display_name));
        assert_eq!((press.data.as_str(), press.text, press.takes_forms), ("b9", None, true));
    }
}

#[tokio::test]
async fn a_form_comes_back_as_a_press_and_a_note_is_private_even_while_the_bot_is_paused() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    let card = card(&rig, "general").await;
    rig.inject(Target::Send, Effect::RateLimit { retry_after: 120.0, scope: Scope::Global }, 1);
    assert_eq!(rig.send(&rig.outgoing("general", "hi")).await, Err(SendError::RateLimited));

    rig.world.press("ben", "general", &card, "No. 0").unwrap();
    let form = PressReply::Form { title: "What should it do instead? ".repeat(3), data: "why".into() };
    rig.bot.answer_press(&next_press(&mut feed).await, &form).await.unwrap();
    rig.world.submit("ben", "Less").unwrap();
    let sent = next_press(&mut feed).await;
    assert_eq!((sent.data.as_str(), sent.text.as_deref(), sent.takes_forms), ("why", Some("Less"), false));
    assert_eq!(sent.event.message_id, card);

    rig.bot.answer_press(&sent, &PressReply::Note("Noted".into())).await.unwrap();
    let is_told =
        |event: &_| matches!(event, Recorded::Told { person, text, .. } if person == "ben" && text == "Noted");
    assert_eq!((rig.entries(is_told).len(), rig.written("general").len()), (1, 1));
    let handle: serde_json::Value = serde_json::from_str(&sent.handle).unwrap();
    assert_eq!(log::line_with(handle["token"].as_str().unwrap()), None);
}

#[tokio::test]
async fn people_and_channels_have_addresses() {
    let rig = Rig::start().await;
    assert_eq!(rig.bot.address_of(rig.person("ada")).await, Ok(rig.address("discord-dm-ada")));
    assert_eq!(rig.bot.address_of(rig.channel("staff")).await, Ok(rig.address("staff")));
    assert!(rig.bot.address_of(rig.chat("guild")).await.is_err());
}

#[tokio::test]
async fn a_note_is_cut_to_one_message() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.world.press("ben", "general", &card(&rig, "general").await, "No. 0").unwrap();
    rig.bot.answer_press(&next_press(&mut feed).await, &PressReply::Note("x".repeat(2001))).await.unwrap();
    assert_eq!(rig.whispered("ben"), ["x".repeat(2000)]);
}
