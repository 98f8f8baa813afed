//! The bot is nobody's way into a chat, or past their rights in it.

use postern_chat::tools::ActionError;
use postern_policy::Id;
use postern_sandbox::{ChatKind, Standing};
use serde_json::json;

use crate::{BOT, calls::Caller, rig::Rig};

#[tokio::test]
async fn every_chat_out_of_reach_gets_the_same_answer() {
    let rig = Rig::with_admin_bot().await;
    rig.world.add_chat("botless", ChatKind::Supergroup).unwrap();
    rig.world.set_member("group", "eve", Standing::Kicked, "ada").unwrap();
    let dm_of = |person: &str| Id::TelegramChat(rig.address(&format!("telegram-dm-{person}")).place.parse().unwrap());
    let eve = rig.caller("eve", "telegram-dm-eve");
    let unknown = eve.plan("read_messages", &json!({"chat": "tg:chat:-404"})).await;
    assert!(matches!(unknown, Err(ActionError::Forbidden(_))), "{unknown:?}");

    for chat in [rig.chat("forum"), rig.chat("group"), rig.chat("botless"), rig.chat("guild"), dm_of("ada")] {
        assert_eq!(eve.plan("read_messages", &json!({"chat": chat})).await, unknown, "{chat}");
        assert_eq!(eve.plan("send_message", &json!({"chat": chat, "text": "hi"})).await, unknown, "{chat}");
        assert_eq!(eve.perform("list_channels", &json!({"chat": chat})).await.err(), unknown.clone().err(), "{chat}");
    }
    assert_eq!(rig.caller("ada", "group").plan("read_messages", &json!({"chat": dm_of("ada")})).await, unknown);
}

#[tokio::test]
async fn each_plan_fetches_the_standing_afresh() {
    let rig = Rig::with_admin_bot().await;
    let dev = rig.caller("dev", "help");
    let calls = [
        ("read_messages", json!({})),
        ("send_message", json!({"text": "hi"})),
        ("pin_message", json!({"message": "3"})),
    ];
    for (standing, expected) in [
        (Standing::Admin, ["ok", "ok", "ok"]),
        (Standing::Member, ["ok", "ok", "forbidden"]),
        (Standing::Restricted, ["ok", "forbidden", "forbidden"]),
        (Standing::Left, ["forbidden"; 3]),
    ] {
        rig.world.set_member("forum", "dev", standing, "ada").unwrap();
        for ((tool, arguments), expected) in calls.iter().zip(expected) {
            assert_eq!(dev.verdict(tool, arguments).await, expected, "{tool} as {standing:?}");
        }
    }
}

#[tokio::test]
async fn rights_in_one_chat_count_for_nothing_in_another() {
    let rig = Rig::with_admin_bot().await;
    rig.world.set_member("group", "dev", Standing::Admin, "ada").unwrap();
    let arguments = json!({"chat": rig.chat("forum"), "user": rig.person("cleo")});
    assert_eq!(rig.caller("dev", "group").verdict("ban_member", &arguments).await, "forbidden");
}

#[tokio::test]
async fn nobody_moderates_an_administrator_or_the_bot_or_lifts_a_ban_by_another_tool() {
    let rig = Rig::start().await;
    rig.world.set_member("forum", "dev", Standing::Kicked, "ada").unwrap();
    let (ada, bot) = (rig.caller("ada", "forum"), rig.world.bot(BOT).unwrap().id.parse().unwrap());
    for (user, expected) in [
        (rig.person("ada"), ["forbidden"; 4]),
        (rig.person("ben"), ["forbidden"; 4]),
        (bot, ["forbidden"; 4]),
        (rig.person("dev"), ["failed", "failed", "ok", "ok"]),
        (rig.person("cleo"), ["ok", "ok", "ok", "failed"]),
    ] {
        let mut verdicts = vec![ada.verdict("timeout_member", &json!({"user": user, "minutes": 0})).await];
        for tool in ["kick_member", "ban_member", "unban_member"] {
            verdicts.push(ada.verdict(tool, &json!({"user": user})).await);
        }
        assert_eq!(verdicts, expected, "{user}");
    }
}

#[tokio::test]
async fn a_sender_that_is_a_chat_may_only_post_where_it_posted() {
    let rig = Rig::with_admin_bot().await;
    let anonymous = Caller::new(&*rig.bot, rig.chat("forum"), rig.address("help"));
    anonymous.call("send_message", &json!({"text": "hi"})).await;
    for (tool, arguments) in [
        ("send_message", json!({"text": "hi", "channel": rig.channel("news")})),
        ("send_message", json!({"text": "hi", "chat": rig.chat("group")})),
        ("delete_message", json!({"message": "3"})),
        ("read_messages", json!({})),
    ] {
        assert_eq!(anonymous.verdict(tool, &arguments).await, "forbidden", "{tool} {arguments}");
    }
}

#[tokio::test]
async fn what_a_place_cannot_do_is_not_planned() {
    let rig = Rig::with_admin_bot().await;
    let cleo = rig.person("cleo");
    for (place, tool, arguments, cause) in [
        ("telegram-dm-ada", "ban_member", json!({"user": cleo}), "`chat`"),
        ("telegram-dm-ada", "create_thread", json!({"name": "a"}), "`chat`"),
        ("telegram-dm-ada", "list_pins", json!({"channel": rig.channel("help")}), "`chat`"),
        ("group", "send_message", json!({"text": "hi", "channel": "tg:topic:4"}), "no topics"),
        ("group", "create_thread", json!({"name": "a"}), "no topics"),
        ("group", "timeout_member", json!({"user": cleo, "minutes": 5}), "supergroups"),
        ("help", "delete_channel", json!({"channel": "tg:topic:1"}), "General"),
    ] {
        let error = rig.caller("ada", place).plan(tool, &arguments).await.unwrap_err();
        assert!(matches!(&error, ActionError::Failed(why) if why.contains(cause)), "{tool} in {place}: {error}");
    }
}
