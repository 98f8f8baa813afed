use postern_chat::{Address, Preview, Update};
use postern_policy::Id;
use postern_test_services::Http;
use serde_json::{Value, json};

use crate::{
    calls::Caller,
    canned::{at, bodies, methods, ok, refused, with},
    rig::{Rig, bot_at, outgoing},
};

fn message(from: u64) -> Value {
    json!({"message_id": 9, "business_connection_id": "c1", "chat": {"id": 7}, "from": {"id": from}, "text": "/help"})
}

fn read(kind: &str, content: Value) -> Option<Update> {
    bot_at("http://127.0.0.1").read_webhook(&json!({"update_id": 3, kind: content}).to_string()).pop()
}

fn address() -> Address {
    let Some(Update::Message(message)) = read("business_message", message(7)) else { panic!() };
    message.address
}

#[test]
fn a_business_chat_is_a_conversation_of_its_own_without_commands() {
    let Some(Update::Message(said)) = read("business_message", message(7)) else { panic!() };
    assert_eq!((said.event.business, said.event.chat, said.event.command, &*said.body), (true, None, None, "/help"));
    assert_ne!(said.address, at(7));

    assert!(matches!(read("edited_business_message", message(7)), Some(Update::Edited(it)) if it.event.business));
    let gone = json!({"business_connection_id": "c1", "chat": {"id": 7}, "message_ids": [9]});
    let Some(Update::Deleted { address, messages, .. }) = read("deleted_business_messages", gone) else { panic!() };
    assert_eq!((&address, messages), (&said.address, vec!["9".to_owned()]));
    let query = json!({"id": "q", "from": {"id": 7}, "message": message(8)});
    let Some(Update::Press(press)) = read("callback_query", query) else { panic!() };
    assert_eq!((press.event.business, press.address), (true, address));
}

#[test]
fn what_the_accounts_owner_or_the_bot_writes_there_is_dropped() {
    for written in [message(8), with(message(8), &json!({"sender_business_bot": {"id": 42}}))] {
        assert!(read("business_message", written).is_none());
    }
}

#[tokio::test]
async fn every_reply_carries_the_connection_and_there_are_no_drafts_or_tools() {
    let server = Http::start([ok(json!({"message_id": 10}))]);
    let bot = bot_at(&server.url());
    let outgoing = outgoing(&*bot, address(), "hi");
    bot.show_typing(&outgoing.address).await;
    bot.preview(&Preview { outgoing: outgoing.clone(), message: None }).await;
    let id = bot.post(&outgoing, &[]).await.unwrap().unwrap();
    bot.edit(&outgoing, &id, &[]).await.unwrap();
    let caller = Caller::new(&*bot, Id::TelegramUser(7), address());
    assert_eq!(caller.verdict("send_message", &json!({"text": "hi"})).await, "forbidden");
    assert!(caller.perform("send_message", &json!({"text": "hi"})).await.is_err());

    assert_eq!(methods(&server), ["sendChatAction", "sendMessage", "editMessageText"]);
    for body in bodies(&server) {
        assert_eq!((&body["business_connection_id"], body.get("message_thread_id")), (&json!("c1"), None));
    }
}

#[tokio::test]
async fn a_connection_has_an_owner_only_while_the_bot_may_reply() {
    let connection = |is_enabled, rights| ok(json!({"user": {"id": 8}, "is_enabled": is_enabled, "rights": rights}));
    for (reply, owner) in [
        (connection(true, json!({"can_reply": true})), Some(Id::TelegramUser(8))),
        (connection(false, json!({"can_reply": true})), None),
        (connection(true, json!({})), None),
        (refused(400, "Bad Request: business connection not found"), None),
    ] {
        let bot = bot_at(&Http::start([reply]).url());
        assert_eq!(bot.business_owner(&address()).await, Ok(owner));
        assert_eq!(bot.business_owner(&at(7)).await, Ok(None));
    }
}

#[tokio::test]
async fn a_counterpart_is_answered_in_the_business_chat_and_not_in_their_dm() {
    let (rig, place) = (Rig::start().await, "business-ada-cleo");
    rig.world.connect_business("telegram", "ada", true).unwrap();
    let mut feed = rig.connect().await;
    rig.say("ada", place, "the owner's own words");
    rig.say("cleo", place, "hi");
    let said = feed.message().await;
    assert_eq!((&*said.body, rig.bot.business_owner(&said.address).await), ("hi", Ok(Some(rig.person("ada")))));
    rig.bot.show_typing(&said.address).await;
    rig.send(&outgoing(&*rig.bot, said.address.clone(), "hello")).await.unwrap();
    assert_eq!((rig.written(place), rig.written("telegram-dm-cleo")), (vec!["hello".into()], vec![]));
    rig.world.connect_business("telegram", "ada", false).unwrap();
    assert_eq!(rig.bot.business_owner(&said.address).await, Ok(None));
}
