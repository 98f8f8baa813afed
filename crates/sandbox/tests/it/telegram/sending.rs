//! Sending, its formatting and its limits.

use std::time::Duration;

use postern_sandbox::{Effect, Scope, Standing, Target};
use serde_json::json;

use crate::rig::{Rig, number, until_refused};

#[tokio::test]
async fn a_malformed_message_is_refused_and_not_stored() {
    let rig = Rig::start().await;
    let html = |text: &str| json!({"text": text, "parse_mode": "HTML"});
    let bold = |offset, length| json!({"type": "bold", "offset": offset, "length": length});
    let cases = [
        (json!({"text": " "}), "message text is empty"),
        (json!({"text": "😀".repeat(2049)}), "message is too long"),
        (html(&"<b></b>".repeat(5000)), "text is too long"),
        (html("1 < 2"), "Unclosed start tag"),
        (html("a & b"), "must be escaped"),
        (html("<b>open"), "Can't find end tag"),
        (html("<b><i>x</b></i>"), "Unmatched end tag"),
        (html("<h1>x</h1>"), "Unsupported start tag"),
        (html("<a href=\"javascript:x\">x</a>"), "lacks a usable URL"),
        (json!({"text": "x", "entities": [bold(0, 2)]}), "ends after the text"),
        (json!({"text": "😀", "entities": [bold(0, 1)]}), "splits a character"),
        (json!({"text": "abc", "entities": [bold(0, 2), bold(1, 2)]}), "overlaps"),
        (json!({"text": "x", "reply_parameters": {"message_id": 5}}), "message to be replied not found"),
        (json!({"text": "x", "message_thread_id": 1}), "message thread not found"),
        (json!({"text": "x", "chat_id": -5}), "chat not found"),
    ];
    for (message, cause) in cases {
        let answer = rig.tell("forum", message).await;
        assert!(answer.status == 400 && answer.description().contains(cause), "{cause}: {}", answer.text);
    }
    assert!(rig.written("forum").is_empty());
}

#[tokio::test]
async fn html_becomes_entities_and_the_limit_counts_what_is_left() {
    let rig = Rig::start().await;
    let text = format!("😀<b>&lt;</b><pre><code class=\"language-rust\">{}</code></pre>", "x".repeat(4093));
    let sent = rig.tell("group", json!({"text": text, "parse_mode": "HTML"})).await.result();
    let pre = json!({"type": "pre", "offset": 3, "length": 4093, "language": "rust"});
    assert_eq!(sent["entities"], json!([{"type": "bold", "offset": 2, "length": 1}, pre]));
}

#[tokio::test]
async fn entities_beyond_a_hundred_are_dropped() {
    let rig = Rig::start().await;
    let sent = rig.tell("group", json!({"text": "<b>x</b> ".repeat(101), "parse_mode": "HTML"})).await.result();
    assert_eq!(sent["entities"].as_array().unwrap().len(), 100);
}

#[tokio::test]
async fn a_message_lands_in_its_topic_and_pings_whom_it_names() {
    let rig = Rig::start().await;
    let message = json!({
        "text": "@ben <code>@cleo</code>", "parse_mode": "HTML",
        "message_thread_id": number(&rig.world.place("help").unwrap().topic.unwrap()),
        "reply_parameters": {"message_id": 5, "allow_sending_without_reply": true},
    });
    rig.tell("help", message).await.result();
    assert_eq!(rig.written("help"), ["@ben @cleo"]);
    assert_eq!(rig.pinged(), ["ben"]);
}

#[tokio::test]
async fn each_closed_door_has_its_description() {
    let rig = Rig::start().await;
    let refusal = async |chat: &str| {
        rig.call("sendMessage", json!({"chat_id": number(chat), "text": "x"})).await.description().to_owned()
    };
    rig.world.set_closed("telegram-dm-ada", true).unwrap();
    assert_eq!(refusal(&rig.address("telegram-dm-ada")).await, "Forbidden: bot was blocked by the user");
    rig.world.set_member("group", "telegram", Standing::Kicked, "ada").unwrap();
    assert_eq!(refusal(&rig.address("group")).await, "Forbidden: bot was kicked from the group chat");
    rig.world.set_closed("forum", true).unwrap();
    assert_eq!(refusal(&rig.address("forum")).await, "Bad Request: TOPIC_CLOSED");
    let stranger = rig.world.add_person("finn", false).unwrap().telegram_id;
    assert_eq!(refusal(&stranger).await, "Forbidden: bot can't initiate conversation with a user");
}

#[tokio::test]
async fn a_flood_gets_whole_seconds_to_wait_in_that_chat_alone() {
    let rig = Rig::unchecked().await;
    let tell = async |place| rig.tell(place, json!({"text": "x"})).await;
    let (taken, refusal) = until_refused(async || tell("telegram-dm-ada").await).await;
    assert!(taken.len() >= 5);
    assert_eq!((refusal.status, &refusal.body["parameters"]), (429, &json!({"retry_after": 1})));
    assert_eq!(tell("telegram-dm-ben").await.status, 200);
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert_eq!(tell("telegram-dm-ada").await.status, 200);
}

#[tokio::test]
async fn a_group_takes_twenty_messages_a_minute() {
    let rig = Rig::unchecked().await;
    loop {
        let (_, refusal) = until_refused(async || rig.tell("group", json!({"text": "x"})).await).await;
        if refusal.body["parameters"]["retry_after"] != 1 {
            break;
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    assert_eq!(rig.written("group").len(), 20);
}

#[tokio::test]
async fn an_injected_limit_holds_but_never_stops_polling() {
    for (scope, elsewhere) in [(Scope::User, 200), (Scope::Global, 429)] {
        let rig = Rig::start().await;
        let tell = async |place| rig.tell(place, json!({"text": "x"})).await;
        rig.inject_once(Target::Send, Effect::RateLimit { retry_after: 599.5, scope });
        assert_eq!(tell("group").await.body["parameters"]["retry_after"], 600);
        assert_eq!([tell("group").await.status, tell("forum").await.status], [429, elsewhere]);
        assert_eq!(rig.updates().await, json!([]));
    }
}

#[tokio::test]
async fn a_chat_action_must_be_a_known_one() {
    let rig = Rig::start().await;
    let act =
        async |action| rig.call("sendChatAction", json!({"chat_id": rig.address("group"), "action": action})).await;
    assert_eq!([act("thinking").await.status, act("typing").await.status], [400, 200]);
    assert_eq!(rig.world.transcript("group").unwrap().typing, ["demo_bot"]);
}
