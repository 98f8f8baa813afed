//! A tool reaches no further than its requester.

use postern_chat::{Button, Tone};
use postern_policy::Target;
use postern_sandbox::{ChatKind, Standing};
use serde_json::json;

use crate::{
    asker::{HISTORY, SEND, VIEW},
    rig::Rig,
};

const MANAGE_CHANNELS: u64 = 1 << 4;
const MANAGE_THREADS: u64 = 1 << 34;
const SEND_IN_THREADS: u64 = 1 << 38;

fn add_guild(rig: &Rig, name: &str) {
    rig.world.add_chat(name, ChatKind::Guild).unwrap();
    rig.world.set_member(name, "discord", Standing::Member, "ada").unwrap();
}

#[tokio::test]
async fn a_hidden_place_gets_the_answer_of_one_that_does_not_exist() {
    let rig = Rig::start().await;
    rig.world.add_thread("minutes", "staff", &[]).unwrap();
    rig.world.add_thread("secret", "general", &["dev", "discord"]).unwrap();
    add_guild(&rig, "other");
    rig.world.set_member("other", "cleo", Standing::Left, "cleo").unwrap();
    let cleo = rig.asker("cleo", "general");
    let missing = cleo.refusal("read_messages", json!({"channel": "discord:channel:12"})).await;
    for channel in ["#staff", "#minutes", "#secret", "#other", "#discord-dm-ada", "#discord-dm-cleo"] {
        for (tool, arguments) in [
            ("read_messages", json!({"channel": channel})),
            ("send_message", json!({"channel": channel, "chat": "$guild", "text": "hi"})),
            ("get_permissions", json!({"channel": channel})),
            ("delete_channel", json!({"channel": channel})),
        ] {
            assert_eq!(cleo.refusal(tool, arguments).await, missing, "{tool} {channel}");
        }
    }
    for chat in ["$other", "discord:guild:12"] {
        assert_eq!(cleo.refusal("list_roles", json!({"chat": chat})).await, missing);
    }
    rig.asker("dev", "general").call("read_messages", json!({"channel": "#secret"})).await;
    rig.world.set_permissions("general", "cleo", MANAGE_THREADS, 0).unwrap();
    cleo.call("read_messages", json!({"channel": "#secret"})).await;
}

#[tokio::test]
async fn lists_hold_only_what_the_requester_can_see() {
    let rig = Rig::start().await;
    rig.world.add_thread("minutes", "staff", &[]).unwrap();
    rig.world.add_thread("secret", "general", &["ben", "discord"]).unwrap();
    for place in ["general", "ideas", "support", "staff", "minutes", "secret"] {
        rig.say("ben", place, &format!("needle {place}"));
    }
    rig.world.set_permissions("support", "cleo", 0, HISTORY).unwrap();
    rig.world.set_voice("guild", "ben", Some("booth")).unwrap();
    rig.world.set_permissions("booth", "cleo", 0, VIEW).unwrap();
    let event = json!({"name": "Talk", "starts_at": "2099-01-01T18:00:00Z", "voice_channel": "#booth"});
    rig.asker("ada", "general").call("create_event", event).await;

    let (cleo, ben) = (rig.asker("cleo", "general"), rig.asker("ben", "general"));
    for (tool, arguments, field, seen, of) in [
        ("list_channels", json!({}), "name", vec!["general", "support"], 4),
        ("list_threads", json!({}), "name", vec!["ideas"], 3),
        ("search_messages", json!({"query": "needle"}), "text", vec!["needle general", "needle ideas"], 6),
        ("list_events", json!({}), "name", vec![], 1),
    ] {
        let mut listed = cleo.list(tool, arguments.clone(), field).await;
        listed.sort();
        assert_eq!(listed, seen);
        assert_eq!(ben.list(tool, arguments, field).await.len(), of, "{tool}");
    }
    assert_eq!(cleo.call("get_voice_state", json!({"user": "@ben"})).await, json!({"channel": null}));
    assert_eq!(cleo.call("get_voice_state", json!({"user": "@dev"})).await, json!({"channel": null}));
}

#[tokio::test]
async fn each_change_takes_the_permission_that_it_would_by_hand() {
    let rig = Rig::start().await;
    rig.world.set_role_permissions("guild", "everyone", VIEW | HISTORY).unwrap();
    rig.world.set_permissions("general", "ben", SEND, 0).unwrap();
    let said = rig.say("ben", "general", "hi");
    let event =
        json!({"name": "a", "starts_at": "2099-01-01T00:00:00Z", "ends_at": "2099-01-02T00:00:00Z", "location": "b"});
    for (tool, arguments, permission) in [
        ("send_message", json!({"text": "hi"}), "SEND_MESSAGES"),
        ("send_message", json!({"text": "hi", "channel": "#ideas"}), "SEND_MESSAGES_IN_THREADS"),
        ("send_sticker", json!({"sticker": "1"}), "SEND_MESSAGES"),
        ("create_poll", json!({"question": "?", "options": ["a", "b"]}), "SEND_POLLS"),
        ("edit_message", json!({"message": said, "text": "hi"}), "MANAGE_MESSAGES"),
        ("delete_message", json!({"message": said}), "MANAGE_MESSAGES"),
        ("add_reaction", json!({"message": said, "emoji": "👍"}), "ADD_REACTIONS"),
        ("pin_message", json!({"message": said}), "PIN_MESSAGES"),
        ("unpin_message", json!({"message": said}), "PIN_MESSAGES"),
        ("create_thread", json!({"name": "a"}), "CREATE_PUBLIC_THREADS"),
        ("create_event", event, "CREATE_EVENTS"),
        ("upload_emoji", json!({"name": "ab", "image": "a"}), "CREATE_GUILD_EXPRESSIONS"),
        ("upload_sticker", json!({"name": "ab", "tags": "a", "image": "a"}), "CREATE_GUILD_EXPRESSIONS"),
        ("create_channel", json!({"name": "a"}), "MANAGE_CHANNELS"),
        ("edit_channel", json!({"channel": "#support", "name": "a"}), "MANAGE_CHANNELS"),
        ("move_channel", json!({"channel": "#support", "position": 1}), "MANAGE_CHANNELS"),
        ("delete_channel", json!({"channel": "#support"}), "MANAGE_CHANNELS"),
        ("delete_channel", json!({"channel": "#ideas"}), "MANAGE_THREADS"),
        ("create_role", json!({"name": "a"}), "MANAGE_ROLES"),
        ("edit_role", json!({"role": "&everyone", "permissions": []}), "MANAGE_ROLES"),
        ("assign_roles", json!({"user": "@dev", "add": ["&supporters"]}), "MANAGE_ROLES"),
        ("delete_role", json!({"role": "&supporters"}), "MANAGE_ROLES"),
        ("timeout_member", json!({"user": "@dev", "minutes": 1}), "MODERATE_MEMBERS"),
        ("kick_member", json!({"user": "@dev"}), "KICK_MEMBERS"),
        ("ban_member", json!({"user": "@eve"}), "BAN_MEMBERS"),
        ("unban_member", json!({"user": "@eve"}), "BAN_MEMBERS"),
    ] {
        rig.asker("cleo", "general").is_forbidden(tool, arguments, permission).await;
    }
    rig.asker("ada", "general").fails("send_message", json!({"text": "hi"}), "the bot lacks SEND_MESSAGES").await;
    assert_eq!(rig.answered_with(403), []);
}

#[tokio::test]
async fn history_time_outs_locks_and_leaving_count_at_once() {
    let rig = Rig::start().await;
    let (cleo, said) = (rig.asker("cleo", "general"), rig.say("cleo", "general", "hi"));
    let to_ideas = json!({"channel": "#ideas", "text": "hi"});
    rig.world.set_permissions("general", "cleo", 0, HISTORY | SEND_IN_THREADS).unwrap();
    cleo.call("send_message", json!({"text": "hi"})).await;
    cleo.is_forbidden("send_message", to_ideas.clone(), "SEND_MESSAGES_IN_THREADS").await;
    cleo.is_forbidden("send_message", json!({"text": "hi", "reply_to": said}), "READ_MESSAGE_HISTORY").await;
    cleo.is_forbidden("read_messages", json!({"channel": "#ideas"}), "READ_MESSAGE_HISTORY").await;

    rig.world.set_permissions("general", "cleo", 0, SEND).unwrap();
    cleo.call("send_message", to_ideas.clone()).await;
    cleo.call("delete_message", json!({"message": said})).await;
    rig.world.set_closed("ideas", true).unwrap();
    cleo.is_forbidden("send_message", to_ideas, "MANAGE_THREADS").await;

    let ben = rig.asker("ben", "general");
    rig.world.set_member("guild", "ben", Standing::Restricted, "ada").unwrap();
    ben.call("read_messages", json!({})).await;
    ben.is_forbidden("kick_member", json!({"user": "@dev"}), "KICK_MEMBERS").await;
    rig.world.set_member("guild", "ben", Standing::Left, "ben").unwrap();
    ben.is_forbidden("read_messages", json!({}), "no such").await;
}

#[tokio::test]
async fn a_dm_reaches_itself_and_the_guilds_that_it_names() {
    let rig = Rig::start().await;
    let cleo = rig.asker("cleo", "discord-dm-cleo");
    let plan = cleo.plan("send_message", json!({"text": "hi"})).await.unwrap();
    assert_eq!((plan.chat, plan.address), (None, Some(rig.address("discord-dm-cleo"))));
    cleo.call("send_message", json!({"text": "hi"})).await;
    cleo.fails("list_roles", json!({}), "`chat`").await;
    cleo.fails("send_message", json!({"chat": "$guild", "text": "hi"}), "not in that `chat`").await;
    cleo.call("list_roles", json!({"chat": "$guild"})).await;
    assert_eq!(cleo.plan("list_pins", json!({"channel": "#general"})).await.unwrap().chat, rig.id("$guild"));
}

#[tokio::test]
async fn a_message_with_buttons_cannot_be_reworded() {
    let rig = Rig::start().await;
    let button = Button { label: "Approve".into(), data: "yes".into(), tone: Tone::Yes };
    let card = rig.bot.post(&rig.outgoing("general", "Delete #staff?"), &[button]).await.unwrap();
    rig.asker("ada", "general").fails("edit_message", json!({"message": card, "text": "Wave?"}), "buttons").await;
}

#[tokio::test]
async fn a_plan_names_all_that_it_touches_in_its_real_guild() {
    let rig = Rig::start().await;
    add_guild(&rig, "other");
    let (ada, said) = (rig.asker("ada", "general"), rig.say("dev", "ideas", "hi"));
    ada.call("create_channel", json!({"name": "projects", "kind": "category"})).await;
    ada.call("move_channel", json!({"channel": "#support", "category": "#projects"})).await;
    let target =
        |id: &str, channel: &str| Target { id: rig.id(id).unwrap(), chat: rig.id("$guild"), channel: rig.id(channel) };
    for (tool, arguments, touched) in [
        ("list_roles", json!({}), vec![("$guild", "")]),
        (
            "delete_message",
            json!({"channel": "#ideas", "message": said}),
            vec![("#ideas", "#general"), ("@dev", "#general")],
        ),
        ("delete_channel", json!({"channel": "#general"}), vec![("#general", ""), ("#ideas", "#general")]),
        ("delete_channel", json!({"channel": "#projects"}), vec![("#projects", ""), ("#support", "")]),
        (
            "move_channel",
            json!({"channel": "#staff", "category": "#projects"}),
            vec![("#staff", ""), ("#projects", "")],
        ),
        (
            "assign_roles",
            json!({"user": "@dev", "add": ["&supporters"]}),
            vec![("$guild", ""), ("@dev", ""), ("&supporters", "")],
        ),
    ] {
        let expected: Vec<_> = touched.into_iter().map(|(id, channel)| target(id, channel)).collect();
        assert_eq!(ada.plan(tool, arguments).await.unwrap().targets, expected, "{tool}");
    }

    let plan = ada.plan("list_pins", json!({"channel": "#other"})).await.unwrap();
    assert_eq!((plan.targets[0].chat, plan.subject.as_str()), (rig.id("$other"), "#other in Example Other"));
    ada.fails("list_pins", json!({"channel": "#other", "chat": "$guild"}), "not in that `chat`").await;
    ada.is_forbidden("create_channel", json!({"chat": "$other", "name": "a", "category": "#projects"}), "no such")
        .await;

    rig.world.set_permissions("projects", "ben", 0, MANAGE_CHANNELS).unwrap();
    let into_projects = json!({"channel": "#general", "category": "#projects"});
    rig.asker("ben", "general").is_forbidden("move_channel", into_projects, "MANAGE_CHANNELS").await;
}
