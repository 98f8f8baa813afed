use postern_chat::Update;
use postern_policy::Id;
use postern_sandbox::{ChatKind, Effect, Say, Standing, Target};

use crate::rig::{Feed, Rig};

/// A feed on a worker that never saw the guilds announced.
async fn resumed(rig: &Rig) -> Feed {
    let mut first = rig.connect().await;
    assert!(matches!(first.update().await, Update::Chat(_)));
    first.connection.close().await;
    Feed::new(&*rig.other_worker(), first.cursor)
}

#[tokio::test]
async fn a_dm_has_no_chat_and_no_roles() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.say("ben", "discord-dm-ben", "hi");
    let message = feed.message().await;
    assert_eq!((message.event.chat, message.event.sender.roles), (None, Some(vec![])));
    assert_eq!((message.event.sender.id, message.address), (rig.person("ben"), rig.address("discord-dm-ben")));
}

#[tokio::test]
async fn the_bots_own_role_is_a_mention_and_no_other_is_even_after_a_resume() {
    let rig = Rig::start().await;
    let mut feed = resumed(&rig).await;
    for (text, command, ours, others, body) in [
        ("@demo_bot hi", None, true, false, "hi"),
        ("so @discord-role hi", None, true, false, "so hi"),
        ("@moderators hi", None, false, true, "@moderators hi"),
        ("@everyone 1 < 2", None, false, false, "@everyone 1 < 2"),
        ("@demo_bot /steer left", Some("steer"), true, false, "left"),
        ("/shrug", None, false, false, "/shrug"),
    ] {
        rig.say("ada", "general", text);
        let message = feed.message().await;
        let event = &message.event;
        let read = (event.command.as_deref(), event.mentions_bot, event.mentions_others, message.body.as_str());
        assert_eq!(read, (command, ours, others, body), "{text}");
    }
}

#[tokio::test]
async fn a_thread_has_its_parent_names_and_roles_after_a_resume_despite_failing_requests() {
    let rig = Rig::start().await;
    let mut feed = resumed(&rig).await;
    rig.inject(Target::Request, Effect::Status(500), 3);
    rig.say("cleo", "ideas", "hi");
    let message = feed.message().await;
    let (guild, event) = (rig.world.chat("guild").unwrap(), message.event);
    let (channel, thread) = (event.channel.unwrap(), event.thread.unwrap());
    assert_eq!((channel.id, channel.name.as_str()), (rig.channel("general"), "general"));
    assert_eq!((Some(thread.id.to_string()), thread.opened_by_bot), (rig.world.place("ideas").unwrap().thread, false));
    assert_eq!((event.chat.unwrap().name, message.address), (guild.label, rig.address("ideas")));
    let supporters: Id = guild.roles.iter().find(|role| role.name == "supporters").unwrap().id.parse().unwrap();
    assert_eq!(event.sender.roles, Some(vec![supporters]));
}

#[tokio::test]
async fn a_message_whose_place_discord_will_not_tell_is_unreadable() {
    let rig = Rig::start().await;
    let mut feed = resumed(&rig).await;
    rig.inject(Target::Request, Effect::Status(404), 100);
    rig.say("cleo", "ideas", "hi");
    assert!(matches!(feed.update().await, Update::Unreadable(_)));
}

#[tokio::test]
async fn a_thread_is_opened_once_and_known_as_the_bots() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    let id = rig.say("cleo", "general", "hi");
    let question = feed.message().await;
    let thread = rig.bot.open_thread(&question, &"😀\n".repeat(80)).await.unwrap().unwrap();
    assert_eq!(rig.bot.open_thread(&question, "").await.unwrap().as_ref(), Some(&thread));

    let place = format!("thread-{id}");
    rig.send(&rig.outgoing(&place, "the bot's own, which is dropped")).await.unwrap();
    let reply_to = Some(rig.world.replies(&place, 1).await.unwrap().remove(0).id);
    rig.world.say_with(Say { reply_to, ..Say::new("cleo", &place, "more") }).unwrap();
    let message = feed.message().await;
    assert_eq!((message.body.as_str(), message.address), ("more", thread));
    assert!(message.event.thread.unwrap().opened_by_bot && message.event.replies_to_bot);
}

#[tokio::test]
async fn guilds_and_their_channels_are_reported_as_they_change() {
    let rig = Rig::start().await;
    let mut feed = resumed(&rig).await;
    rig.world.add_channel("extra", "guild").unwrap();
    let Update::Chat(chat) = feed.update().await else { panic!() };
    let mut names: Vec<_> = chat.channels.unwrap().into_iter().map(|channel| channel.name).collect();
    names.sort();
    assert_eq!(names, ["extra", "general", "staff", "support"]);

    rig.world.add_chat("club", ChatKind::Guild).unwrap();
    rig.world.set_member("club", "discord", Standing::Member, "ada").unwrap();
    assert!(matches!(feed.update().await, Update::Chat(chat) if chat.id == rig.chat("club")));
    rig.world.set_member("club", "discord", Standing::Kicked, "ada").unwrap();
    assert!(matches!(feed.update().await, Update::Left(chat) if chat == rig.chat("club")));
}
