//! Each tool, for someone who may use it.

use postern_chat::tools::Tool;
use postern_policy::{Id, Platform, Target};
use postern_sandbox::{Event, Line, Standing};
use postern_test_services::Http;
use serde_json::{Value, json};

use crate::{
    calls::Caller,
    canned::{at, ok},
    rig::{Rig, bot_at},
};

fn last_line(rig: &Rig, place: &str) -> Line {
    rig.world.transcript(place).unwrap().messages.pop().unwrap()
}

#[tokio::test]
async fn every_tool_runs() {
    let rig = Rig::with_admin_bot().await;
    let ben = rig.caller("ben", "help");
    let said = rig.say("cleo", "help", "hello");
    let own = rig.bot.post(&rig.outgoing("help", "draft"), &[]).await.unwrap().unwrap();
    let (cleo, news) = (rig.person("cleo"), rig.channel("news"));
    let (done, status) = (("/done", json!(true)), |status: &str| ("/status", json!(status)));
    let posted = ("/message", Value::Null);
    let steps = [
        ("send_message", json!({"text": "hi", "reply_to": said}), posted.clone(), ""),
        ("edit_message", json!({"message": own, "text": "final"}), done.clone(), ""),
        ("add_reaction", json!({"message": said, "emoji": "❤\u{fe0f}"}), done.clone(), "setMessageReaction"),
        ("pin_message", json!({"message": said}), done.clone(), "pinChatMessage"),
        ("list_pins", json!({}), ("/pins/0/author", json!(cleo)), ""),
        ("list_pins", json!({"channel": news}), ("/pins", json!([])), ""),
        ("unpin_message", json!({"message": said}), done.clone(), "unpinChatMessage"),
        ("delete_message", json!({"message": said}), done.clone(), "deleteMessage"),
        ("create_poll", json!({"question": "Tea?", "options": ["Yes", "No"]}), posted.clone(), "sendPoll"),
        ("send_file", json!({"name": "notes.txt"}), posted.clone(), "sendDocument"),
        ("send_sticker", json!({"sticker": "wave"}), posted, "sendSticker"),
        ("edit_channel", json!({"channel": news, "name": "Olds"}), done.clone(), "editForumTopic"),
        ("edit_channel", json!({"channel": news, "name": "Olds"}), done.clone(), ""),
        ("delete_channel", json!({"channel": news}), done.clone(), "deleteForumTopic"),
        ("create_thread", json!({"name": "Plans"}), ("/channel", Value::Null), "createForumTopic"),
        ("list_channels", json!({}), ("/kind", json!("forum")), ""),
        ("find_members", json!({"query": "AD"}), ("/administrators/0/status", json!("creator")), ""),
        ("get_permissions", json!({"user": cleo}), ("/may/0", json!("send messages")), ""),
        ("timeout_member", json!({"user": cleo, "minutes": 1}), done.clone(), "restrictChatMember"),
        ("get_member", json!({"user": cleo}), status("restricted"), ""),
        ("get_member", json!({"user": cleo}), ("/seconds_left", Value::Null), ""),
        ("timeout_member", json!({"user": cleo, "minutes": 0}), done.clone(), "restrictChatMember"),
        ("get_member", json!({"user": cleo}), status("member"), ""),
        ("kick_member", json!({"user": cleo}), done.clone(), "unbanChatMember"),
        ("get_member", json!({"user": cleo}), status("left"), ""),
        ("ban_member", json!({"user": cleo}), done.clone(), "banChatMember"),
        ("get_member", json!({"user": cleo}), status("banned"), ""),
        ("unban_member", json!({"user": cleo}), done, "unbanChatMember"),
        ("get_member", json!({"user": cleo}), status("left"), ""),
    ];
    assert!(Tool::on(Platform::Telegram).all(|tool| steps.iter().any(|step| step.0 == tool.name)));

    for (tool, arguments, (path, expected), method) in steps {
        let before = rig.world.record().last().unwrap().seq;
        let result = ben.call(tool, &arguments).await;
        // Null stands for a value that the test cannot know.
        let found = result.pointer(path).filter(|found| !found.is_null());
        assert!(found.is_some_and(|found| expected.is_null() || *found == expected), "{tool}: {result}");
        let acts = rig.world.record_after(before).into_iter().filter_map(|entry| match entry.event {
            Event::Acted { operation, .. } => Some(operation),
            _ => None,
        });
        assert_eq!(acts.collect::<String>(), method, "{tool}");
    }
    assert_eq!(rig.written("help"), ["final", "hi", "", "", ""]);
    assert!(rig.answered_with(429).is_empty());
}

#[tokio::test]
async fn a_plan_names_the_real_chat_its_topic_and_the_user() {
    let rig = Rig::with_admin_bot().await;
    let (forum, group, help, cleo) = (rig.chat("forum"), rig.chat("group"), rig.channel("help"), rig.person("cleo"));
    let ben = rig.caller("ben", "help");
    for (tool, arguments, chat, ids, place) in [
        ("read_messages", json!({}), forum, [forum, help], Some("help")),
        ("list_pins", json!({"chat": forum}), forum, [forum, help], Some("help")),
        ("list_pins", json!({"channel": "tg:topic:1"}), forum, [forum, Id::TelegramTopic(1)], Some("forum")),
        ("list_pins", json!({"chat": group}), group, [group, Id::TelegramTopic(1)], Some("group")),
        ("kick_member", json!({"chat": group, "user": cleo}), group, [group, cleo], None),
    ] {
        let plan = ben.plan(tool, &arguments).await.unwrap();
        let targets: Vec<_> = plan.targets.iter().map(|&Target { id, chat, .. }| (id, chat)).collect();
        assert_eq!(targets, ids.map(|id| (id, Some(chat))), "{tool} {arguments}");
        assert_eq!((plan.chat, plan.address), (Some(chat), place.map(|place| rig.address(place))));
    }
    let subject = ben.plan("ban_member", &json!({"user": cleo})).await.unwrap().subject;
    assert!(subject.ends_with(&format!("({cleo}) in {}", rig.world.chat("forum").unwrap().label)), "{subject}");
}

#[tokio::test]
async fn ones_own_dm_needs_no_right_and_reaches_ones_groups() {
    let rig = Rig::with_admin_bot().await;
    let cleo = rig.caller("cleo", "telegram-dm-cleo");
    let plan = cleo.plan("read_messages", &json!({})).await.unwrap();
    assert_eq!((plan.targets, plan.chat, plan.address), (vec![], None, Some(rig.address("telegram-dm-cleo"))));

    let message = json!({"message": cleo.call("send_message", &json!({"text": "hi"})).await["message"]});
    cleo.call("pin_message", &message).await;
    assert_eq!(cleo.call("list_pins", &json!({})).await["pins"][0]["message"], message["message"]);
    cleo.call("delete_message", &message).await;
    assert!(rig.written("telegram-dm-cleo").is_empty());

    let arguments = json!({"chat": rig.chat("forum"), "channel": rig.channel("news"), "text": "**News**"});
    assert_eq!(cleo.call("send_message", &arguments).await["message"], last_line(&rig, "news").id);
}

#[tokio::test]
async fn a_kick_works_in_a_basic_group() {
    let rig = Rig::with_admin_bot().await;
    rig.world.set_member("group", "dev", Standing::Admin, "ada").unwrap();
    rig.caller("dev", "group").call("kick_member", &json!({"user": rig.person("cleo")})).await;
    assert!(!rig.world.place("group").unwrap().people.contains(&"cleo".into()));
}

#[tokio::test]
async fn general_is_renamed_by_a_method_of_its_own() {
    let server = Http::start([ok(json!(true))]);
    let (bot, arguments) = (bot_at(&server.url()), json!({"channel": "tg:topic:1", "name": "Lobby"}));
    Caller::new(&*bot, Id::TelegramUser(7), at(-5)).perform("edit_channel", &arguments).await.unwrap();
    let request = server.requests().remove(0);
    assert!(request.line.ends_with("/editGeneralForumTopic"), "{}", request.line);
    assert_eq!(request.text(), json!({"chat_id": -5, "name": "Lobby"}).to_string());
}
