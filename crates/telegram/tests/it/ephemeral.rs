use postern_chat::{Button, PressReply, Tone, Update, Whisper};
use postern_sandbox::BotSettings;

use crate::rig::Rig;

async fn tell_cleo(rig: &Rig, text: &str, replaces: Option<&str>) -> String {
    let to = Whisper { person: rig.person("cleo"), handle: None, private: true };
    let next = Button { label: "Next".into(), data: "next".into(), tone: Tone::Neutral };
    rig.bot.whisper(&rig.outgoing("help", text), &to, replaces, &[next]).await.unwrap().unwrap()
}

#[tokio::test]
async fn an_ephemeral_message_is_edited_pressed_and_paged_unseen() {
    let rig = Rig::with_admin_bot().await;
    let mut feed = rig.connect().await;
    let name = tell_cleo(&rig, "one", None).await;
    tell_cleo(&rig, "two", Some(&name)).await;
    let line = rig.world.whispers("cleo").unwrap().remove(0);
    assert_eq!(line.text, "two");

    rig.world.press("cleo", "help", &line.id, "Next").unwrap();
    let press = loop {
        if let Update::Press(press) = feed.update().await {
            break press;
        }
    };
    assert_eq!((&press.event.message_id, &press.address), (&name, &rig.address("help")));
    let page = PressReply::Page { chunk: rig.bot.render("three").remove(0), buttons: Vec::new() };
    rig.bot.answer_press(&press, &page).await.unwrap();
    assert_eq!((rig.whispered("cleo"), rig.written("help")), (vec!["three".into()], vec![]));
}

#[tokio::test]
async fn on_an_older_server_it_goes_to_the_dm() {
    let rig = Rig::with_admin_bot().await;
    rig.configure(BotSettings { ephemeral: Some(false), ..Default::default() });
    rig.say("cleo", "telegram-dm-cleo", "/start");
    tell_cleo(&rig, "one", None).await;
    assert_eq!((rig.written("telegram-dm-cleo"), rig.written("help")), (vec!["one".into()], vec![]));
}
