//! Channels, business accounts and managed bots.

use postern_sandbox::{ChatKind, Say, Standing};
use serde_json::json;

use crate::rig::{Rig, each, number, with};

#[tokio::test]
async fn channels_write_under_their_own_ids() {
    let rig = Rig::start().await;
    rig.world.say_with(Say { as_channel: true, ..Say::new("dev", "group", "mine") }).unwrap();
    rig.world.say_with(Say { linked: true, ..Say::new("ada", "group", "news") }).unwrap();
    let (own, linked) = (rig.world.person("dev").unwrap().own_channel, rig.world.chat("group").unwrap().linked_channel);
    let updates = rig.updates().await;
    assert_eq!(each(&updates, "/message/from/id"), json!([136_817_688, 777_000]));
    assert_eq!(each(&updates, "/message/sender_chat/id"), json!([number(&own), number(&linked.unwrap())]));

    let channel = number(&rig.world.add_chat("herald", ChatKind::Channel).unwrap().id);
    assert!(rig.world.set_member("herald", "telegram", Standing::Member, "ada").is_err());
    rig.world.set_member("herald", "telegram", Standing::Admin, "ada").unwrap();
    assert!(rig.world.say("dev", "herald", "me too").is_err());
    rig.world.say_album("ada", "herald", "look", 2).unwrap();
    assert_eq!(each(&rig.updates().await, "/channel_post/sender_chat/id"), json!([null, channel, channel]));
}

#[tokio::test]
async fn a_business_chat_is_kept_apart_from_the_dm_with_the_same_id() {
    let rig = Rig::start().await;
    let place = "business-ada-dev";
    let through = json!({"business_connection_id": rig.world.connect_business("telegram", "ada", true).unwrap()});
    let answer = with(through.clone(), json!({"text": "She is away"}));
    rig.say("ada", place, "Hi");
    assert_eq!(rig.tell(place, answer.clone()).await.description(), "Bad Request: BUSINESS_PEER_USAGE_MISSING");
    rig.say("dev", place, "Hello?");
    assert_eq!(each(&rig.updates().await, "/business_message/from/username"), json!([null, "ada", "dev"]));
    assert_eq!(rig.tell(place, answer.clone()).await.result()["from"]["username"], "ada");
    rig.tell(place, json!({"text": "astray"})).await.result();
    assert_eq!(rig.written(place), ["Hi", "Hello?", "She is away"]);
    assert_eq!(rig.written("telegram-dm-dev"), ["astray"]);

    rig.world.connect_business("telegram", "ada", false).unwrap();
    rig.say("dev", place, "unheard");
    assert_eq!(each(&rig.updates().await, "/business_connection/is_enabled"), json!([false]));
    assert_eq!(rig.call("getBusinessConnection", through).await.result()["is_enabled"], false);
    assert_eq!(rig.tell(place, answer).await.status, 400);
}

#[tokio::test]
async fn a_manager_is_told_of_each_token_of_its_own_bots() {
    let rig = Rig::start().await;
    assert!(rig.world.create_managed_bot("telegram", "ada", "child").is_err());
    rig.configure("telegram", json!({"can_manage_bots": true}));
    assert_eq!(rig.call("getMe", json!({})).await.result()["can_manage_bots"], true);
    let id = number(&rig.world.create_managed_bot("telegram", "ada", "child").unwrap().id);
    let token = rig.world.revoke_token("child").unwrap().token;
    assert_eq!(each(&rig.updates().await, "/managed_bot/bot/id"), json!([id, id]));
    assert_eq!(rig.call("getManagedBotToken", json!({"user_id": id})).await.result(), token);
    let own = number(&rig.world.bot("telegram").unwrap().id);
    assert_eq!(rig.call("getManagedBotToken", json!({"user_id": own})).await.status, 400);
}
