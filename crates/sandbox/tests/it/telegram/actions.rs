//! What a bot can do in a group, and what needs an administrator.

use postern_sandbox::Standing;
use serde_json::json;

use crate::rig::{Rig, each, number, with};

fn promote(rig: &Rig, chat: &str) {
    rig.world.set_member(chat, "telegram", Standing::Admin, "ada").unwrap();
}

#[tokio::test]
async fn any_member_reacts_polls_and_sends_stickers() {
    let rig = Rig::start().await;
    let id = number(&rig.say("ada", "group", "lunch?"));
    for (emoji, status) in [("👍", 200), ("🔥", 200), ("🦀", 400)] {
        let reaction = json!({"message_id": id, "reaction": [{"type": "emoji", "emoji": emoji}]});
        assert_eq!(rig.call_in("group", "setMessageReaction", reaction).await.status, status);
    }
    rig.call_in("group", "sendPoll", json!({"question": "Where?", "options": [{"text": "Here"}]})).await.result();
    let set = rig.call("getStickerSet", json!({"name": "sandbox"})).await.result();
    rig.call_in("group", "sendSticker", json!({"sticker": set["stickers"][0]["file_id"]})).await.result();
    let lines = json!(rig.world.transcript("group").unwrap().messages);
    assert_eq!(
        json!([lines[0]["reactions"], lines[1]["poll"], lines[2]["stickers"]]),
        json!([["🔥"], "Where?", ["wave"]])
    );
}

#[tokio::test]
async fn pins_topics_and_deleting_need_an_administrator() {
    let rig = Rig::start().await;
    let message = json!({"message_id": number(&rig.say("ada", "help", "read this"))});
    let call = async |method, parameters: &serde_json::Value| rig.call_in("forum", method, parameters.clone()).await;
    let named = json!({"name": "plans"});
    for (method, parameters) in
        [("pinChatMessage", &message), ("deleteMessage", &message), ("createForumTopic", &named)]
    {
        assert_eq!(call(method, parameters).await.status, 400);
    }
    promote(&rig, "forum");
    call("pinChatMessage", &message).await.result();
    assert_eq!(call("getChat", &json!({})).await.result()["pinned_message"]["text"], "read this");
    call("unpinChatMessage", &json!({})).await.result();
    call("deleteMessage", &message).await.result();
    assert!(rig.written("help").is_empty());
    let topic = json!({"message_thread_id": call("createForumTopic", &named).await.result()["message_thread_id"]});
    call("editForumTopic", &with(topic.clone(), json!({"name": "Ideas"}))).await.result();
    assert_eq!(rig.world.place("plans").unwrap().label, "Example Forum › Ideas");
    call("deleteForumTopic", &topic).await.result();
    assert!(rig.world.place("plans").is_err());
    assert_eq!(each(&rig.noted("acted"), "/place"), json!(["help", "help", "help", "plans", "plans", "plans"]));
}

#[tokio::test]
async fn moderation_spares_administrators() {
    let rig = Rig::start().await;
    let call = async |chat, method, who, more| {
        let user = json!({"user_id": number(&rig.world.person(who).unwrap().telegram_id)});
        rig.call_in(chat, method, with(user, more)).await
    };
    let status = async |who| call("forum", "getChatMember", who, json!({})).await.result()["status"].take();
    assert_eq!(call("forum", "banChatMember", "dev", json!({})).await.status, 400);
    ["forum", "group"].into_iter().for_each(|chat| promote(&rig, chat));
    let admins = rig.call_in("forum", "getChatAdministrators", json!({})).await.result();
    assert_eq!(each(&admins, "/user/username"), json!(["ada", "ben", "demo_bot"]));
    for (chat, who, status) in
        [("forum", "ada", 400), ("forum", "ben", 400), ("group", "dev", 400), ("forum", "dev", 200)]
    {
        assert_eq!(call(chat, "restrictChatMember", who, json!({"permissions": {}})).await.status, status);
    }
    assert!(rig.world.say("dev", "help", "x").is_err());
    call("forum", "restrictChatMember", "dev", json!({"permissions": {"can_send_polls": true}})).await.result();
    rig.say("dev", "help", "x");
    call("forum", "unbanChatMember", "dev", json!({"only_if_banned": true})).await.result();
    assert_eq!(status("dev").await, "restricted");
    for (method, after) in [("banChatMember", "kicked"), ("unbanChatMember", "left")] {
        call("forum", method, "dev", json!({})).await.result();
        assert_eq!(status("dev").await, after);
    }
}
