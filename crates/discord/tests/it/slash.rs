//! Commands from their registration to their last reply, in the sandbox.

use postern_chat::{Acknowledgement, MenuScope, Message, PressReply, Update, Whisper};
use postern_policy::Event;
use postern_sandbox::{BotSettings, Event as Recorded};

use crate::{
    menus::MENU,
    presses::{buttons, next_press},
    rig::{Feed, Rig},
};

async fn with_menu(rig: &Rig) -> Feed {
    rig.bot.set_menu(MenuScope::Everywhere, &MENU).await.unwrap();
    rig.connect().await
}

async fn talk(rig: &Rig, feed: &mut Feed, place: &str) -> Message {
    rig.world.command("cleo", place, "talk", &[("text", "hi")]).unwrap();
    feed.message().await
}

async fn deferred(rig: &Rig, feed: &mut Feed, private: bool) -> Whisper {
    let handle = talk(rig, feed, "general").await.extras.handle.unwrap();
    rig.bot.acknowledge(&handle, &Acknowledgement::Later { private }).await.unwrap();
    Whisper { person: rig.person("cleo"), handle: Some(handle), private: true }
}

#[tokio::test]
async fn a_menu_is_registered_once_however_many_workers_set_it() {
    let rig = Rig::start().await;
    for items in [&MENU[..], &MENU, &[], &[]] {
        rig.other_worker().set_menu(MenuScope::Everywhere, items).await.unwrap();
    }
    assert_eq!(rig.entries(|event| matches!(event, Recorded::Commands { .. })).len(), 2);
}

#[tokio::test]
async fn a_command_has_the_sender_and_place_that_a_message_would() {
    let rig = Rig::start().await;
    rig.world.add_thread("secret", "general", &["cleo", "discord"]).unwrap();
    rig.world.add_forum("board", "guild").unwrap();
    rig.world.add_forum_post("post", "board", "cleo", "first").unwrap();
    let mut feed = with_menu(&rig).await;
    for place in ["general", "ideas", "secret", "post", "discord-dm-cleo"] {
        rig.say("cleo", place, "hi");
        let (said, command) = (feed.message().await, talk(&rig, &mut feed, place).await);
        assert_eq!(command.event, Event { command: Some("talk".into()), message_id: String::new(), ..said.event });
        assert_eq!((command.address, command.display_name), (said.address, said.display_name));
    }
}

#[tokio::test]
async fn commands_and_mentions_need_no_message_content() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { message_content: Some(false), ..Default::default() });
    let mut feed = with_menu(&rig).await;
    rig.say("cleo", "general", "@demo_bot hello");
    assert_eq!(feed.message().await.body, "hello");
    assert_eq!(talk(&rig, &mut feed, "general").await.body, "hi");

    rig.world.autocomplete("cleo", "general", "talk", "task_id", "t").unwrap();
    let Update::Autocomplete(typing) = feed.update().await else { panic!() };
    let choices = Acknowledgement::Choices(vec![("A task".into(), "t1".into())]);
    rig.bot.acknowledge(&typing.handle, &choices).await.unwrap();
    assert_eq!(rig.entries(|event| matches!(event, Recorded::Choices { values, .. } if values == &["t1"])).len(), 1);
}

#[tokio::test]
async fn a_private_reply_stays_private_however_it_was_deferred_and_after_the_tokens_end() {
    for (private, in_the_room) in [(true, vec![]), (false, vec!["Answered privately."])] {
        let rig = Rig::start().await;
        let mut feed = with_menu(&rig).await;
        let (to, bot) = (deferred(&rig, &mut feed, private).await, rig.other_worker());
        let name = bot.whisper(&rig.outgoing("general", "one"), &to, None, &[]).await.unwrap();
        bot.whisper(&rig.outgoing("general", "two"), &to, name.as_deref(), &buttons(1)).await.unwrap();
        let line = rig.world.whispers("cleo").unwrap().remove(0);
        assert_eq!(line.text, "two");

        rig.world.press("cleo", "general", &line.id, "No. 0").unwrap();
        let page = PressReply::Page { chunk: bot.render("three").remove(0), buttons: Vec::new() };
        bot.answer_press(&next_press(&mut feed).await, &page).await.unwrap();
        rig.world.expire_interactions();
        bot.whisper(&rig.outgoing("general", "four"), &to, None, &[]).await.unwrap();
        assert_eq!(
            (rig.whispered("cleo"), rig.written("discord-dm-cleo")),
            (vec!["three".into()], vec!["four".into()])
        );
        assert_eq!(rig.written("general"), in_the_room);
    }
}

#[tokio::test]
async fn a_public_reply_is_still_edited_after_the_tokens_end() {
    let rig = Rig::start().await;
    let mut feed = with_menu(&rig).await;
    let to = Whisper { private: false, ..deferred(&rig, &mut feed, false).await };
    let name = rig.bot.whisper(&rig.outgoing("general", "one"), &to, None, &[]).await.unwrap();
    rig.world.expire_interactions();
    rig.bot.whisper(&rig.outgoing("general", "two"), &to, name.as_deref(), &[]).await.unwrap();
    rig.bot.whisper(&rig.outgoing("general", "three"), &to, None, &[]).await.unwrap();
    assert_eq!(rig.written("general"), ["two", "three"]);
}
