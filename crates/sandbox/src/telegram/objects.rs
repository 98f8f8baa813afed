//! Telegram's JSON objects.

use serde_json::{Value, json};

use super::{business, files, media};
use crate::{
    ChatKind, Standing, clock,
    json::{merged, without_nulls},
    state::{Community, Message, Room, State, User},
};

pub const TOPIC_COLOR: i64 = 0x6F_B9F0;
const ADMIN_RIGHTS: &str = "can_manage_chat can_delete_messages can_manage_video_chats can_restrict_members \
    can_promote_members can_change_info can_invite_users can_post_stories can_edit_stories can_delete_stories \
    can_pin_messages can_manage_topics";
pub const MEMBER_RIGHTS: &str = "can_send_messages can_send_audios can_send_documents can_send_photos can_send_videos \
    can_send_video_notes can_send_voice_notes can_send_polls can_send_other_messages can_add_web_page_previews \
    can_react_to_messages can_edit_tag can_change_info can_invite_users can_pin_messages can_manage_topics";

/// An object with `value` under each of the space-separated `names`.
pub fn flags(names: &str, value: bool) -> Value {
    names.split(' ').map(|name| (name, value)).collect()
}

fn names(user: &User) -> Value {
    let (first, last) = user.label.split_once(' ').map_or((&*user.label, None), |(first, last)| (first, Some(last)));
    without_nulls(json!({"id": user.telegram, "first_name": first, "last_name": last, "username": user.username}))
}

pub fn user(user: &User) -> Value {
    merged(names(user), json!({"is_bot": user.is_bot()}))
}

pub fn group(chat: &Community) -> Value {
    let kind = match chat.kind {
        ChatKind::Group => "group",
        ChatKind::Channel => "channel",
        _ => "supergroup",
    };
    let is_forum = (chat.kind == ChatKind::Forum).then_some(true);
    without_nulls(json!({"id": chat.id, "type": kind, "title": chat.label, "is_forum": is_forum}))
}

/// The group or private chat that a place is in.
pub fn chat(state: &State, room: &Room) -> Value {
    state.chat_of(room).map_or_else(|| merged(names(&room.owner), json!({"type": "private"})), group)
}

/// What a group lets its members do.
pub fn default_permissions() -> Value {
    merged(flags(MEMBER_RIGHTS, true), flags("can_edit_tag can_change_info can_pin_messages can_manage_topics", false))
}

pub fn member_of(chat: &Community, who: &User) -> Value {
    let standing = chat.standing(who);
    if chat.owner.name == who.name && standing.is_in() {
        return json!({"status": "creator", "is_anonymous": false, "user": user(who)});
    }
    let limited = chat.members.get(&who.name).filter(|_| matches!(standing, Standing::Restricted | Standing::Kicked));
    let terms = limited.map(|it| merged(json!({"until_date": it.until.unwrap_or_default() / 1000}), it.rights.clone()));
    merged(member(who, standing), terms.into())
}

pub fn member(who: &User, standing: Standing) -> Value {
    let status = match standing {
        Standing::Admin => {
            let admin = json!({"status": "administrator", "can_be_edited": false, "is_anonymous": false});
            merged(admin, flags(ADMIN_RIGHTS, true))
        }
        Standing::Member => json!({"status": "member"}),
        Standing::Restricted => {
            merged(json!({"status": "restricted", "is_member": true, "until_date": 0}), flags(MEMBER_RIGHTS, false))
        }
        Standing::Left => json!({"status": "left"}),
        Standing::Kicked => json!({"status": "kicked", "until_date": 0}),
    };
    merged(status, json!({"user": user(who)}))
}

/// A new message that reports `what` in place of text.
pub fn service_message(chat: Value, from: &User, what: Value) -> Value {
    merged(json!({"message_id": clock::tick(), "from": user(from), "chat": chat, "date": clock::now() / 1000}), what)
}

/// The message that opened a topic, and gave it its id.
pub fn topic_opening(state: &State, room: &Room) -> Value {
    let what = json!({
        "message_id": room.id, "message_thread_id": room.id, "is_topic_message": true,
        "forum_topic_created": {"name": room.label, "icon_color": TOPIC_COLOR},
    });
    service_message(chat(state, room), &room.owner, what)
}

pub fn message(state: &State, room: &Room, message: &Message) -> Value {
    let render = |message: &Message| {
        let kind = state.chat_of(room).map(|chat| chat.kind);
        let in_supergroup = matches!(kind, Some(ChatKind::Supergroup | ChatKind::Forum));
        // In a supergroup, a plain reply has a thread id too, though it is in no topic.
        let thread = room.topic().or(message.reply_to.filter(|_| in_supergroup));
        let is_post = kind == Some(ChatKind::Channel);
        let (text, entities) =
            if message.files.is_empty() { ("text", "entities") } else { ("caption", "caption_entities") };
        let common = without_nulls(json!({
            "message_id": message.id, "message_thread_id": thread, "is_topic_message": room.topic().map(|_| true),
            "from": (!is_post).then(|| user(&message.author)),
            "sender_chat": is_post.then(|| chat(state, room)),
            "chat": chat(state, room), "date": message.at / 1000, "edit_date": message.edited_at.map(|at| at / 1000),
            text: Some(&message.content.text).filter(|text| !text.is_empty()),
            entities: Some(&message.content.entities).filter(|entities| !entities.is_empty()),
            "reply_markup": message.keyboard.markup,
            "poll": message.poll.as_ref().map(|poll| media::poll(message.id, poll)),
        }));
        let common = merged(common, business::fields(state, room, message).into());
        merged(merged(common, message.files.first().map(files::fields).into()), message.extra.clone())
    };
    let replied = message.reply_to.and_then(|id| state.message(room, id)).map(render);
    let replied = replied.or_else(|| room.topic().map(|_| topic_opening(state, room)));
    merged(render(message), without_nulls(json!({"reply_to_message": replied})))
}
