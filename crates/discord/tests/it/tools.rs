use std::time::{Duration, Instant};

use postern_chat::{
    File, State,
    tools::{ActionError, Run, Tool},
};
use postern_policy::Platform;
use postern_sandbox::{BotSettings, Disruption, Effect, Event, Scope, Target};
use serde_json::{Value, json};

use crate::{asker::run, rig::Rig};

/// Every change that can be verified, in an order in which each can be made, with a field of its result.
async fn changes(rig: &Rig) -> Vec<(&'static str, Value, &'static str)> {
    let ada = rig.asker("ada", "general");
    let (said, spam) = (rig.say("cleo", "general", "hi"), rig.say("dev", "general", "spam"));
    let own = ada.call("send_message", json!({"text": "draft"})).await["message"].clone();
    let sticker = ada.list("list_stickers", json!({}), "id").await.remove(0);
    let category = ada.call("create_channel", json!({"name": "Projects", "kind": "category"})).await["channel"].clone();
    let role = ada.call("create_role", json!({"name": "crew"})).await["role"].clone();
    let (starts_at, ends_at) = ("2099-01-01T18:00:00Z", "2099-01-01T19:00:00Z");
    let event = json!({"name": "Picnic", "starts_at": starts_at, "ends_at": ends_at, "location": "Park", "image": "a"});
    vec![
        ("send_message", json!({"text": "@everyone **hello**", "reply_to": said}), "message"),
        ("edit_message", json!({"message": own, "text": "@everyone final"}), "edited"),
        ("delete_message", json!({"message": spam}), "deleted"),
        ("add_reaction", json!({"message": said, "emoji": "#\u{fe0f}\u{20e3}"}), "reacted"),
        ("pin_message", json!({"message": said}), "pinned"),
        ("unpin_message", json!({"message": said}), "unpinned"),
        ("create_thread", json!({"name": "On that", "message": said}), "thread"),
        ("create_thread", json!({"name": "Plans"}), "thread"),
        ("create_poll", json!({"channel": "#support", "question": "Tea?", "options": ["Yes", "No"]}), "message"),
        ("send_sticker", json!({"channel": "#ideas", "sticker": sticker}), "message"),
        ("send_file", json!({"channel": "#ideas", "name": "my notes.txt"}), "message"),
        ("create_event", event, "event"),
        ("upload_emoji", json!({"name": "logo", "image": "a.png"}), "emoji"),
        ("upload_sticker", json!({"name": "logo", "tags": "star", "image": "a.png"}), "sticker"),
        ("create_channel", json!({"name": "Big Plans", "topic": "Soon", "category": category}), "channel"),
        ("edit_channel", json!({"channel": "#support", "name": "Help Desk", "slowmode_seconds": 5}), "edited"),
        ("move_channel", json!({"channel": "#support", "category": category, "position": 7}), "moved"),
        ("delete_channel", json!({"channel": "#staff"}), "deleted"),
        ("create_role", json!({"name": "pinners", "color": "#3366ff", "permissions": ["PIN_MESSAGES"]}), "role"),
        ("edit_role", json!({"role": role, "name": "team", "permissions": ["KICK_MEMBERS"]}), "edited"),
        ("assign_roles", json!({"user": "@cleo", "add": [role], "remove": ["&supporters"]}), "added"),
        ("assign_roles", json!({"user": "@dev", "add": [role]}), "added"),
        ("assign_roles", json!({"user": "@dev", "remove": [role]}), "removed"),
        ("delete_role", json!({"role": role}), "deleted"),
        ("timeout_member", json!({"user": "@dev", "minutes": 40320}), "timed_out_until"),
        ("timeout_member", json!({"user": "@dev", "minutes": 0}), "user"),
        ("kick_member", json!({"user": "@dev", "reason": "spam, again ☹"}), "kicked"),
        ("ban_member", json!({"user": "@dev"}), "banned"),
        ("unban_member", json!({"user": "@dev"}), "unbanned"),
    ]
}

#[tokio::test]
async fn each_change_is_made_once_and_pings_nobody() {
    let rig = Rig::start().await;
    for (tool, arguments, field) in changes(&rig).await {
        let before = rig.changes();
        let result = rig.asker("ada", "general").call(tool, arguments).await;
        assert!(!result[field].is_null() && rig.changes() > before, "{tool}: {result}");
    }
    let pings = |event: &Event| match event {
        Event::Stored { pinged, .. } | Event::Edited { pinged, .. } => !pinged.is_empty(),
        _ => false,
    };
    assert_eq!(rig.entries(pings), []);
    let has_cover = |event: &Event| matches!(event, Event::Acted { detail, .. } if detail == "Picnic with image");
    assert_eq!(rig.entries(has_cover).len(), 1);
    assert_eq!(rig.written("general"), ["@everyone final", "@everyone **hello**"]);
}

#[tokio::test]
async fn an_unconfirmed_change_is_unknown_and_verifying_tells_whether_it_was_made() {
    let rig = Rig::start().await;
    let ada = rig.asker("ada", "general");
    for (tool, arguments, _) in changes(&rig).await {
        let arguments = rig.with_ids(arguments);
        let target = match tool {
            "send_message" | "send_file" => Target::Send,
            "edit_message" => Target::Edit,
            _ => Target::Action,
        };
        for (effect, is_made) in [(Effect::Status(502), false), (Effect::Cut, true)] {
            rig.inject(target, effect, 1);
            let run = run();
            let outcome = ada.perform(tool, arguments.clone(), &run).await;
            assert!(matches!(outcome, Err(ActionError::Unknown(_))), "{tool}: {outcome:?}");
            assert_eq!(ada.verify(tool, arguments.clone(), &run).await, Some(is_made), "{tool}");
        }
    }
}

#[tokio::test]
async fn verifying_is_unsure_of_a_recent_twin_and_while_discord_is_away() {
    let rig = Rig::start().await;
    let (ada, arguments) = (rig.asker("ada", "general"), json!({"text": "hi"}));
    ada.call("send_message", arguments.clone()).await;
    let later = |by| Run { started_at: run().started_at + by, ..run() };
    assert_eq!(ada.verify("send_message", arguments.clone(), &later(1)).await, None);
    assert_eq!(ada.verify("send_message", arguments.clone(), &later(60_000)).await, Some(false));
    rig.inject(Target::Request, Effect::Status(502), 10);
    assert_eq!(ada.verify("delete_channel", json!({"channel": "#support"}), &run()).await, None);
    assert!(matches!(ada.perform("list_pins", json!({}), &run()).await, Err(ActionError::Failed(_))));
}

#[tokio::test]
async fn each_read_gives_what_is_there() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { server_members: Some(true), ..Default::default() });
    let ada = rig.asker("ada", "general");
    let said = rig.say("cleo", "general", "a needle");
    let poll = ada.call("create_poll", json!({"question": "Tea?", "options": ["Yes", "No"]})).await["message"].clone();
    rig.world.vote("ben", "general", poll.as_str().unwrap(), "No").unwrap();
    rig.world.react("ben", "general", &said, "👍").unwrap();
    rig.world.set_voice("guild", "ben", Some("lounge")).unwrap();
    ada.call("pin_message", json!({"message": said})).await;
    ada.call("create_event", json!({"name": "Chat", "starts_at": "2099-01-01T18:00:00Z", "voice_channel": "#lounge"}))
        .await;

    let reads = [
        ("read_messages", json!({"before": poll, "limit": 1}), "/messages/0/author", json!("@cleo")),
        ("search_messages", json!({"query": "needle", "author": "@cleo"}), "/messages/0/id", json!(said)),
        ("list_reactions", json!({"message": said}), "/reactions/0/users/0/id", json!("@ben")),
        ("list_emojis", json!({}), "/total", json!(3)),
        ("list_stickers", json!({}), "/stickers/0/name", json!("wave")),
        ("list_pins", json!({}), "/pins/0/text", json!("a needle")),
        ("list_threads", json!({}), "/threads/0/id", json!("#ideas")),
        ("read_poll", json!({"message": poll}), "/answers/1", json!({"text": "No", "votes": 1})),
        ("list_events", json!({}), "/events/0/voice_channel", json!("#lounge")),
        ("get_member", json!({"user": "@ben"}), "/roles/0/id", json!("&moderators")),
        ("find_members", json!({"query": "cl"}), "/members/0/id", json!("@cleo")),
        ("find_members", json!({}), "/members/0/id", Value::Null),
        ("list_roles", json!({}), "/roles/0/id", json!("&moderators")),
        ("list_channels", json!({}), "/channels/0/id", Value::Null),
        ("get_permissions", json!({"channel": "#staff", "user": "@cleo"}), "/permissions", json!([])),
        ("get_voice_state", json!({"user": "@ben"}), "/channel", json!("#lounge")),
    ];
    let mut tried: Vec<_> = reads.iter().map(|read| read.0).chain(["set_presence"]).collect();
    for (tool, arguments, pointer, expected) in reads {
        let result = ada.call(tool, arguments).await;
        let found = result.pointer(pointer).unwrap_or_else(|| panic!("{tool}: {result}"));
        assert!(expected.is_null() || *found == rig.with_ids(expected), "{tool}: {result}");
    }
    tried.extend(changes(&rig).await.iter().map(|change| change.0));
    assert_eq!(Tool::on(Platform::Discord).find(|tool| !tried.contains(&tool.name)), None);
}

#[tokio::test]
async fn emojis_are_sorted_and_each_form_makes_a_reaction() {
    let rig = Rig::start().await;
    let (cleo, said) = (rig.asker("cleo", "general"), rig.say("cleo", "general", "hi"));
    assert_eq!(cleo.list("list_emojis", json!({"limit": 2}), "name").await, ["blob", "party"]);
    for (index, form) in ["emoji", "in_text"].into_iter().enumerate() {
        let emoji = cleo.list("list_emojis", json!({}), form).await.remove(index);
        cleo.call("add_reaction", json!({"message": said, "emoji": emoji})).await;
    }
    assert_eq!(rig.world.transcript("general").unwrap().messages[0].reactions, ["blob", "party"]);
    cleo.is_forbidden("add_reaction", json!({"message": said, "emoji": "<a:far:12>"}), "USE_EXTERNAL_EMOJIS").await;
}

#[tokio::test]
async fn arguments_that_discord_would_refuse_fail_in_planning() {
    let rig = Rig::start().await;
    let (ada, said) = (rig.asker("ada", "general"), rig.say("cleo", "general", "hi"));
    for (tool, arguments, cause) in [
        ("send_message", json!({"text": "word ".repeat(500)}), "too long"),
        ("send_message", json!({"text": " "}), "empty"),
        ("send_message", json!({"text": "hi", "reply_to": "12"}), "Unknown Message"),
        ("read_messages", json!({"limit": 101}), "`limit`"),
        ("delete_message", json!({"message": "1/../../2"}), "is not an id"),
        ("edit_message", json!({"message": said, "text": "hi"}), "only its own"),
        ("add_reaction", json!({"message": said, "emoji": "👍/../.."}), "`emoji`"),
        ("create_poll", json!({"question": "?", "options": ["one"]}), "`options`"),
        ("create_thread", json!({"channel": "#ideas", "name": "a"}), "text channel"),
        ("create_event", json!({"name": "a", "starts_at": "2001-01-01T00:00:00Z", "location": "b"}), "future"),
        ("create_event", json!({"name": "a", "starts_at": "2099-01-01T00:00:00Z", "location": "b"}), "`ends_at`"),
        ("upload_emoji", json!({"name": "no spaces", "image": "a"}), "`name`"),
        ("create_role", json!({"name": "a", "color": "blue"}), "`color`"),
        ("create_role", json!({"name": "a", "permissions": ["FLY"]}), "`FLY`"),
        ("edit_channel", json!({"channel": "#support"}), "give `name`"),
        ("move_channel", json!({"channel": "#support", "category": "#general"}), "not a category"),
        ("timeout_member", json!({"user": "@dev", "minutes": 40321}), "`minutes`"),
        ("kick_member", json!({"user": "&supporters"}), "not a Discord user"),
        ("kick_member", json!({"user": "@eve"}), "not a member"),
    ] {
        ada.fails(tool, arguments, cause).await;
    }
    let huge = Run { image: Some(File { media_type: "image/png".into(), bytes: vec![0; 300_000] }), ..run() };
    let outcome = ada.perform("upload_emoji", json!({"name": "big", "image": "a"}), &huge).await;
    assert_eq!(outcome, Err(ActionError::Failed("the image may have at most 256 KiB".into())));
}

#[tokio::test]
async fn a_short_429_is_waited_out_and_a_long_one_fails_at_once() {
    let rig = Rig::start().await;
    let ada = rig.asker("ada", "general");
    rig.inject(Target::Action, Effect::RateLimit { retry_after: 0.3, scope: Scope::User }, 1);
    ada.call("create_role", json!({"name": "one"})).await;
    rig.inject(Target::Action, Effect::RateLimit { retry_after: 120.0, scope: Scope::User }, 1);
    let started = Instant::now();
    assert!(matches!(ada.perform("create_role", json!({"name": "two"}), &run()).await, Err(ActionError::Failed(_))));
    assert!(started.elapsed() < Duration::from_secs(60));
    assert_eq!((rig.changes(), rig.answered_with(429).len()), (1, 2));
}

#[tokio::test]
async fn a_status_needs_a_socket_and_outlasts_it() {
    let rig = Rig::start().await;
    let (ada, arguments) = (rig.asker("ada", "general"), json!({"status": "dnd", "text": "Busy"}));
    assert!(matches!(ada.perform("set_presence", arguments.clone(), &run()).await, Err(ActionError::Failed(_))));
    let mut feed = rig.connect().await;
    ada.call("set_presence", arguments).await;
    let is_shown = |event: &Event| matches!(event, Event::Acted { detail, .. } if detail == "dnd Busy");
    let first = rig.world.wait_for(|entry| is_shown(&entry.event)).await.unwrap();
    rig.disrupt(Disruption::InvalidSession { resumable: false });
    feed.status(State::Connected).await;
    rig.world.wait_for(|entry| entry.seq > first.seq && is_shown(&entry.event)).await.unwrap();
}
