use postern_chat::{ChatKind, Update};
use postern_policy::{Id, OnBehalfOf};
use postern_sandbox::{BotSettings, Say, Standing};

use crate::rig::Rig;

#[tokio::test]
async fn a_dm_has_no_chat_and_is_answered_where_it_came_from() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.say("ada", "telegram-dm-ada", "/start abc");
    let message = feed.message().await;
    assert_eq!((message.event.sender.id, &message.event.chat), (rig.person("ada"), &None));
    assert_eq!((message.event.command.as_deref(), message.body.as_str()), (Some("help"), "abc"));
    assert_eq!(message.address, rig.address("telegram-dm-ada"));
}

#[tokio::test]
async fn mentions_and_commands_are_told_apart() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    for (text, command, ours, others, body) in [
        ("😀 @Demo_Bot hi", None, true, false, "😀 hi"),
        ("@demo_bot_two hi", None, false, true, "@demo_bot_two hi"),
        ("me@demo_bot", None, false, false, "me@demo_bot"),
        ("/new@demo_bot now", Some("new"), true, false, "now"),
        ("/new@other_bot", None, false, true, "/new@other_bot"),
        ("/ask@demo_bot why", None, true, false, "/ask why"),
    ] {
        rig.say("cleo", "group", text);
        let message = feed.message().await;
        let event = &message.event;
        let read = (event.command.as_deref(), event.mentions_bot, event.mentions_others, message.body.as_str());
        assert_eq!(read, (command, ours, others, body), "{text}");
    }
}

#[tokio::test]
async fn in_privacy_mode_a_command_still_addresses_the_bot() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { privacy_mode: Some(true), ..Default::default() });
    let mut feed = rig.connect().await;
    rig.say("cleo", "group", "@demo_bot hi");
    rig.say("cleo", "group", "/ask@demo_bot hi");
    let event = feed.message().await.event;
    assert_eq!((event.text.as_str(), event.mentions_bot), ("/ask@demo_bot hi", true));
}

#[tokio::test]
async fn topics_are_channels_and_a_message_without_one_is_in_the_first() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    for (place, topic) in
        [("help", rig.channel("help")), ("forum", Id::TelegramTopic(1)), ("group", Id::TelegramTopic(1))]
    {
        rig.say("cleo", place, "hi");
        let message = feed.message().await;
        assert_eq!((message.event.channel.unwrap().id, message.address), (topic, rig.address(place)));
    }
}

#[tokio::test]
async fn a_reply_to_the_bot_and_an_anonymous_administrator_are_recognised() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.send(&rig.outgoing("forum", "hello")).await.unwrap();
    let reply_to = Some(rig.world.replies("forum", 1).await.unwrap().remove(0).id);
    rig.world.say_with(Say { reply_to, anonymous: true, ..Say::new("ben", "forum", "hi") }).unwrap();
    let message = feed.message().await;
    let sender = message.event.sender;
    assert_eq!((sender.id, sender.bot, sender.on_behalf_of), (rig.chat("forum"), false, Some(OnBehalfOf::Itself)));
    assert!(message.event.replies_to_bot && message.address.topic.is_none());
}

#[tokio::test]
async fn joining_moving_and_leaving_are_reported() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.world.add_chat("club", postern_sandbox::ChatKind::Group).unwrap();
    let before = rig.chat("club");
    rig.world.set_member("club", "telegram", Standing::Member, "ben").unwrap();
    let Update::Chat(chat) = feed.update().await else { panic!() };
    assert_eq!((chat.id, chat.kind, chat.added_by), (before, ChatKind::Group, Some(rig.person("ben"))));

    rig.world.migrate("club").unwrap();
    let after = rig.chat("club");
    while !matches!(feed.update().await, Update::Moved { from, to } if (from, to) == (before, after)) {}
    rig.world.set_member("club", "telegram", Standing::Kicked, "ben").unwrap();
    while !matches!(feed.update().await, Update::Left(chat) if chat == after) {}
}
