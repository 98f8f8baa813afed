//! What a bot hears, and in what shape.

use postern_sandbox::{Say, Standing};
use serde_json::{Value, json};

use crate::rig::{Rig, each, number};

fn reply(rig: &Rig, place: &str, to: &str, text: &str) {
    rig.world.say_with(Say { reply_to: Some(to.to_owned()), ..Say::new("ada", place, text) }).unwrap();
}

async fn hears_chatter(rig: &Rig) -> bool {
    rig.updates().await;
    rig.say("ada", "group", "chatter");
    rig.updates().await != json!([])
}

#[tokio::test]
async fn entities_count_utf_16_units() {
    let rig = Rig::start().await;
    rig.say("ada", "group", "/ask@demo_bot 😀 @demo_bot, not ada@example.com");
    let expected =
        json!([{"type": "bot_command", "offset": 0, "length": 13}, {"type": "mention", "offset": 17, "length": 9}]);
    assert_eq!(rig.updates().await[0]["message"]["entities"], expected);
}

#[tokio::test]
async fn privacy_mode_lets_through_commands_replies_and_dms_but_no_mention() {
    let rig = Rig::start().await;
    rig.configure("telegram", json!({"privacy_mode": true}));
    assert_eq!(rig.call("getMe", json!({})).await.result()["can_read_all_group_messages"], false);
    for text in ["chatter", "@demo_bot hello", "/early", "/ask@other_bot", "/ask@demo_bot"] {
        rig.say("ada", "group", text);
    }
    let own = rig.tell("group", json!({"text": "own"})).await.result();
    rig.say("ada", "group", "/late");
    reply(&rig, "group", &own["message_id"].to_string(), "a reply");
    rig.say("ada", "telegram-dm-ada", "a DM");
    assert_eq!(each(&rig.updates().await, "/message/text"), json!(["/ask@demo_bot", "/late", "a reply", "a DM"]));
    rig.world.set_member("group", "telegram", Standing::Admin, "ada").unwrap();
    assert!(hears_chatter(&rig).await);
}

#[tokio::test]
async fn turning_privacy_mode_off_needs_the_bot_added_again() {
    let rig = Rig::start().await;
    rig.configure("telegram", json!({"privacy_mode": true}));
    rig.configure("telegram", json!({"privacy_mode": false}));
    assert_eq!(rig.call("getMe", json!({})).await.result()["can_read_all_group_messages"], true);
    assert!(!hears_chatter(&rig).await);
    for standing in [Standing::Left, Standing::Member] {
        rig.world.set_member("group", "telegram", standing, "ada").unwrap();
    }
    assert!(hears_chatter(&rig).await);
}

#[tokio::test]
async fn a_thread_id_is_a_topic_only_with_its_flag() {
    let rig = Rig::start().await;
    rig.say("ada", "help", "in a topic");
    let general = rig.say("ada", "forum", "in General");
    reply(&rig, "forum", &general, "a plain reply");
    let updates = rig.updates().await;
    let topic = number(&rig.world.place("help").unwrap().topic.unwrap());
    assert_eq!(each(&updates, "/message/message_thread_id"), json!([topic, null, number(&general)]));
    assert_eq!(each(&updates, "/message/is_topic_message"), json!([true, null, null]));
    assert_eq!(updates[0]["message"]["reply_to_message"]["forum_topic_created"]["name"], "help");
}

#[tokio::test]
async fn an_anonymous_message_has_the_shared_placeholder() {
    let rig = Rig::start().await;
    rig.world.say_with(Say { anonymous: true, ..Say::new("ben", "forum", "from the admins") }).unwrap();
    let message = rig.updates().await[0]["message"].take();
    assert_eq!(message["from"]["id"], 1_087_968_824);
    assert_eq!(message["sender_chat"]["id"], message["chat"]["id"]);
}

#[tokio::test]
async fn an_upgrade_is_announced_on_both_ids_and_to_a_late_sender() {
    let rig = Rig::start().await;
    let old = number(&rig.address("group"));
    let new = number(&rig.world.migrate("group").unwrap().id);
    let updates = rig.updates().await;
    assert_eq!(each(&updates, "/message/chat/id"), json!([old, new]));
    assert_eq!(updates[0]["message"]["migrate_to_chat_id"], new);
    assert_eq!(updates[1]["message"]["migrate_from_chat_id"], old);
    let late = rig.call("sendMessage", json!({"chat_id": old, "text": "x"})).await;
    assert_eq!((late.status, &late.body["parameters"]), (400, &json!({"migrate_to_chat_id": new})));
}

#[tokio::test]
async fn the_bot_learns_who_removed_or_blocked_it() {
    let rig = Rig::start().await;
    rig.world.set_member("group", "telegram", Standing::Kicked, "ben").unwrap();
    rig.world.set_closed("telegram-dm-cleo", true).unwrap();
    rig.say("ada", "group", "unheard");
    let changes: Value = each(&rig.updates().await, "/my_chat_member");
    assert_eq!(each(&changes, "/from/username"), json!(["ben", "cleo"]));
    assert_eq!(each(&changes, "/new_chat_member/status"), json!(["kicked", "kicked"]));
}
