//! Updates that the sandbox's people cannot cause.

use postern_chat::{ChatKind, Message, Update};
use postern_policy::{Id, OnBehalfOf};
use serde_json::{Value, json};

use crate::{
    canned::{at, with},
    rig::bot_at,
};

fn update(fields: Value) -> String {
    let message = with(json!({"message_id": 9, "chat": {"id": -5, "title": "Club"}, "from": {"id": 7}}), &fields);
    json!({"update_id": 3, "message": message}).to_string()
}

fn read(fields: Value) -> Option<Message> {
    match bot_at("http://127.0.0.1").read_webhook(&update(fields)).pop()? {
        Update::Message(message) => Some(*message),
        _ => None,
    }
}

#[test]
fn a_caption_is_read_like_text_beside_entities_of_unknown_kinds() {
    let entities =
        json!([{"type": "new_kind", "offset": 0, "length": 2}, {"type": "mention", "offset": 3, "length": 9}]);
    let fields =
        json!({"caption": "😀 @demo_bot see", "caption_entities": entities, "document": {"file_name": "a.pdf"}});
    let message = read(fields).unwrap();
    assert_eq!((message.body.as_str(), message.event.mentions_bot), ("😀 see\n[document: a.pdf]", true));
    assert_eq!(message.key, "42:3:-5:9");
}

#[test]
fn a_topic_that_the_bot_created_makes_no_reply_to_it() {
    let created = json!({"message_id": 4, "from": {"id": 42}, "forum_topic_created": {"name": "Help"}});
    let fields = json!({"text": "hi", "is_topic_message": true, "message_thread_id": 4, "reply_to_message": created});
    let Message { event, reply_to, .. } = read(fields).unwrap();
    assert_eq!((event.replies_to_bot, reply_to, event.channel.unwrap().name.as_str()), (false, None, "Help"));
}

#[test]
fn a_reply_chain_is_no_topic() {
    let message = read(json!({"text": "hi", "message_thread_id": 4})).unwrap();
    assert_eq!((message.event.channel.unwrap().id, message.address.topic), (Id::TelegramTopic(1), None));
}

#[test]
fn a_post_as_a_channel_is_never_credited_to_the_placeholder() {
    for (is_forward, behalf) in [(true, OnBehalfOf::Linked), (false, OnBehalfOf::Other)] {
        let fields = json!({"text": "hi", "sender_chat": {"id": -6}, "is_automatic_forward": is_forward});
        let sender = read(fields).unwrap().event.sender;
        assert_eq!((sender.id, sender.on_behalf_of), (Id::TelegramChat(-6), Some(behalf)));
    }
}

#[test]
fn a_forwarded_or_displayed_command_is_only_text() {
    let shown = json!({"text": "/clear", "entities": [{"type": "code", "offset": 0, "length": 6}]});
    for fields in [shown, json!({"text": "/clear", "forward_origin": {"type": "hidden_user"}})] {
        assert_eq!(read(fields).unwrap().event.command, None);
    }
}

#[test]
fn service_messages_and_the_bots_own_are_dropped() {
    assert_eq!(read(json!({"pinned_message": {"text": "hi"}})), None);
    assert_eq!(read(json!({"text": "hi", "from": {"id": 42}})), None);
}

#[test]
fn a_chat_is_reported_when_first_heard_and_when_renamed() {
    let bot = bot_at("http://127.0.0.1");
    let reports = ["Club", "Club", "Society"].map(|title| {
        let updates = bot.read_webhook(&update(json!({"text": "hi", "chat": {"id": -5, "title": title}})));
        matches!(&updates[0], Update::Chat(chat) if chat.name == title)
    });
    assert_eq!(reports, [true, false, true]);
}

#[test]
fn what_cannot_be_read_is_reported() {
    for body in ["not json", r#"{"update_id": 1, "message": {"text": "no chat"}}"#] {
        assert!(matches!(bot_at("http://127.0.0.1").read_webhook(body)[..], [Update::Unreadable(_)]), "{body}");
    }
}

#[test]
fn a_file_is_an_attachment_and_a_photo_its_largest_size_that_a_model_takes() {
    let size =
        |id: &str, side: u32, bytes: u32| json!({"file_id": id, "width": side, "height": side, "file_size": bytes});
    let sizes = [size("middle", 800, 90_000), size("huge", 2560, 6_000_000), size("small", 90, 1000)];
    let document = json!({"file_id": "d", "file_name": "a.pdf", "mime_type": "application/pdf"});
    for (fields, expected) in [
        (json!({"photo": sizes}), Some(["photo", "image/jpeg", "middle"])),
        (json!({"document": document}), Some(["a.pdf", "application/pdf", "d"])),
        (json!({"voice": {"file_id": "v"}}), Some(["voice", "", "v"])),
        (json!({"sticker": {"file_id": "s", "emoji": "😀", "is_video": true}}), Some(["😀", "video/webm", "s"])),
        (json!({"location": {"latitude": 1, "longitude": 2}}), None),
    ] {
        let message = read(fields).unwrap();
        let file = message.attachments.first();
        assert_eq!(file.map(|file| [&file.name, &file.media_type, &file.source].map(String::as_str)), expected);
        assert!(file.is_none_or(|file| message.body.contains(&file.name)));
    }
}

#[test]
fn an_edited_channel_post_is_an_edit() {
    let post = json!({"message_id": 9, "chat": {"id": -5, "type": "channel"}, "text": "now"});
    let updates =
        bot_at("http://127.0.0.1").read_webhook(&json!({"update_id": 3, "edited_channel_post": post}).to_string());
    assert!(matches!(&updates[..], [Update::Edited(message)] if message.body == "now"), "{updates:?}");
}

#[test]
fn a_press_arrives_whatever_became_of_its_message() {
    for (fields, chat, message_id) in [
        (json!({"message": {"message_id": 9, "chat": {"id": -5}, "date": 0}}), -5, "9"),
        (json!({"message": {"shaped": "otherwise"}}), 7, ""),
        (json!({}), 7, ""),
    ] {
        let query = with(json!({"id": "q", "from": {"id": 7}}), &fields);
        let body = json!({"update_id": 3, "callback_query": query}).to_string();
        let Some(Update::Press(press)) = bot_at("http://127.0.0.1").read_webhook(&body).pop() else { panic!("{body}") };
        assert_eq!(
            (press.address, press.event.message_id.as_str(), press.handle.as_str()),
            (at(chat), message_id, "q")
        );
        assert_eq!((press.event.sender.id, press.event.chat.is_some()), (Id::TelegramUser(7), chat < 0));
    }
}

#[test]
fn mentions_commands_and_replies_say_whom_else_a_message_is_for() {
    let entities = json!([
        {"type": "bot_command", "offset": 0, "length": 14},
        {"type": "mention", "offset": 18, "length": 4},
        {"type": "text_mention", "offset": 23, "length": 3, "user": {"id": 8}},
    ]);
    let as_channel = json!({"message_id": 4, "from": {"id": 136_817_688}, "sender_chat": {"id": -6}});
    let fields = json!({"text": "/why@Other_Bot 😀 @Ada Ben", "entities": entities, "reply_to_message": as_channel});
    let Message { event, extras, .. } = read(fields).unwrap();
    assert_eq!(extras.aimed_at, ["ada", "other_bot", "tg:chat:-6", "tg:user:8"]);
    assert_eq!((event.command, event.mentions_bot, event.mentions_others), (None, false, true));
}

#[test]
fn a_command_keeps_the_message_that_it_replies_to() {
    let fields = json!({"text": "/why", "reply_to_message": {"message_id": 4, "from": {"id": 42}}});
    let Message { event, reply_to, extras, .. } = read(fields).unwrap();
    assert_eq!((event.command.as_deref(), reply_to.as_deref(), extras.aimed_at), (Some("why"), Some("4"), vec![]));
}

#[test]
fn the_parts_of_an_album_share_its_id() {
    let message = read(json!({"photo": [{"file_id": "p"}], "media_group_id": "77"})).unwrap();
    assert_eq!(message.extras.album.as_deref(), Some("77"));
}

#[test]
fn a_placeholder_is_never_a_sender_nor_an_inviter() {
    assert_eq!(read(json!({"text": "hi", "from": {"id": 1_087_968_824}})), None);
    for (from, inviter) in [(7, Some(Id::TelegramUser(7))), (1_087_968_824, None)] {
        let joined = update(json!({"from": {"id": from}, "new_chat_members": [{"id": 42}]}));
        let updates = bot_at("http://127.0.0.1").read_webhook(&joined);
        assert!(matches!(&updates[..], [Update::Chat(chat)] if chat.added_by == inviter && chat.name == "Club"));
    }
}

#[test]
fn a_broadcast_channel_is_a_chat_that_posts_as_itself() {
    let post = json!({"message_id": 9, "chat": {"id": -5, "type": "channel"}, "text": "news"});
    let updates = bot_at("http://127.0.0.1").read_webhook(&json!({"update_id": 3, "channel_post": post}).to_string());
    let [Update::Chat(chat), Update::Message(message)] = &updates[..] else { panic!("{updates:?}") };
    assert_eq!((chat.kind, message.event.sender.id, message.event.sender.bot), (ChatKind::Channel, chat.id, false));
}
