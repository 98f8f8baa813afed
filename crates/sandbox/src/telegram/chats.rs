//! Methods about a bot and its chats.

use serde_json::json;

use super::{api::Call, business, events, files, objects, refusal, refusal_with};
use crate::{
    ChatKind, Platform, Standing,
    exchange::Outcome,
    json::{integer, merged, text, without_nulls},
    state::{Community, GENERAL_TOPIC, Message, Room, State},
};

/// The place that `chat_id` and `message_thread_id` name, if the bot is in it.
pub fn room(state: &State, call: &Call) -> Outcome<Room> {
    if call.parameters.get("business_connection_id").is_some() {
        return business::room(state, call);
    }
    let not_found = || refusal(400, "chat not found");
    let id = integer(call.parameters, "/chat_id").ok_or_else(not_found)?;
    let thread = integer(call.parameters, "/message_thread_id").filter(|&thread| thread != 0);
    let Some(chat) = state.chats_on(Platform::Telegram).find(|chat| chat.id == id || chat.former_id == Some(id)) else {
        let person = state.user_by_id(Platform::Telegram, id).ok_or_else(not_found)?;
        let dm = state.rooms.get(&format!("{}-dm-{}", call.bot.name, person.name));
        let dm = dm.ok_or_else(|| refusal(403, "bot can't initiate conversation with a user"))?;
        return if thread.is_some() { Err(refusal(400, "message thread not found")) } else { Ok(dm.clone()) };
    };
    check_presence(chat, call, id)?;
    let found = state.rooms_of(chat).find(|room| match thread {
        None => room.id == GENERAL_TOPIC,
        Some(thread) if chat.kind == ChatKind::Supergroup => state.message(room, thread).is_some(),
        Some(_) => room.topic() == thread,
    });
    found.cloned().ok_or_else(|| refusal(400, "message thread not found"))
}

/// The chat of a place, or its person, as `chat_id` names it.
pub fn id(state: &State, room: &Room) -> i64 {
    state.chat_of(room).map_or(room.id, |chat| chat.id)
}

/// The messages of the whole chat that `room` is in, since their ids run through all its topics.
fn messages<'a>(state: &'a State, room: &'a Room) -> impl Iterator<Item = (&'a Room, &'a Message)> {
    let rooms = state.rooms.values().filter(|it| it.name == room.name || it.chat.is_some() && it.chat == room.chat);
    rooms.flat_map(|room| state.messages(room).map(move |message| (room, message)))
}

/// The message that `chat_id` and `message_id` name.
pub fn message(state: &State, call: &Call) -> Outcome<(Room, Message)> {
    let verb = match call.method {
        "deleteMessage" => "delete",
        "setMessageReaction" => "react",
        "pinChatMessage" => "pin",
        "unpinChatMessage" => "unpin",
        _ => "edit",
    };
    let room = room(state, call)?;
    let found =
        integer(call.parameters, "/message_id").and_then(|id| messages(state, &room).find(|(_, it)| it.id == id));
    found
        .map(|(room, it)| (room.clone(), it.clone()))
        .ok_or_else(|| refusal(400, &format!("message to {verb} not found")))
}

/// Of a chat's pinned messages, the one that was sent last.
pub fn last_pinned(state: &State, room: &Room) -> Option<(Room, Message)> {
    let pinned = messages(state, room).filter(|(_, message)| message.pinned_at.is_some());
    pinned.max_by_key(|(_, message)| message.id).map(|(room, message)| (room.clone(), message.clone()))
}

/// Refuses unless the bot is an administrator, who has every right. A private chat needs none.
pub fn require_admin(state: &State, call: &Call, room: &Room, problem: &str) -> Outcome<()> {
    let is_admin = state.chat_of(room).is_none_or(|chat| chat.standing(call.bot) == Standing::Admin);
    if is_admin { Ok(()) } else { Err(refusal(400, problem)) }
}

fn check_presence(chat: &Community, call: &Call, id: i64) -> Outcome<()> {
    let kind = text(&objects::group(chat), "/type").to_owned();
    match chat.members.get(&call.bot.name).map(|member| member.standing()) {
        None => Err(refusal(400, "chat not found")),
        Some(_) if chat.id != id => {
            let parameters = json!({"migrate_to_chat_id": chat.id});
            Err(refusal_with(400, "group chat was upgraded to a supergroup chat", parameters))
        }
        Some(Standing::Kicked) => Err(refusal(403, &format!("bot was kicked from the {kind} chat"))),
        Some(Standing::Left) => Err(refusal(403, &format!("bot is not a member of the {kind} chat"))),
        Some(_) => Ok(()),
    }
}

pub fn get_me(state: &mut State, call: &Call) -> Outcome {
    let account = state.telegram_account(call.bot);
    let able = json!({
        "can_join_groups": true, "can_read_all_group_messages": !account.privacy_mode,
        "can_connect_to_business": true, "can_manage_bots": account.can_manage_bots,
    });
    let unable = objects::flags("supports_inline_queries has_main_web_app", false);
    Ok(merged(merged(objects::user(call.bot), able), unable))
}

pub fn get_chat(state: &mut State, call: &Call) -> Outcome {
    let gifts = "unlimited_gifts limited_gifts unique_gifts premium_subscription gifts_from_channels";
    let more =
        json!({"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": objects::flags(gifts, false)});
    let room = room(state, call)?;
    let pinned = last_pinned(state, &room).map(|(room, message)| objects::message(state, &room, &message));
    let permissions = state.chat_of(&room).map(|_| objects::default_permissions());
    let linked = state.chat_of(&room).and_then(Community::linked_channel);
    let photo = state.chat_of(&room).map(|chat| files::chat_photo(chat.id));
    let optional = without_nulls(
        json!({"pinned_message": pinned, "permissions": permissions, "linked_chat_id": linked, "photo": photo}),
    );
    Ok(merged(merged(objects::chat(state, &room), more), optional))
}

pub fn get_member(state: &mut State, call: &Call) -> Outcome {
    let room = room(state, call)?;
    let user = integer(call.parameters, "/user_id").and_then(|id| state.user_by_id(Platform::Telegram, id));
    match (user, state.chat_of(&room)) {
        (Some(user), Some(chat)) => Ok(objects::member_of(chat, &user)),
        (Some(user), None) if room.has_member(&user) => Ok(objects::member(&user, Standing::Member)),
        _ => Err(refusal(400, "member not found")),
    }
}

pub fn count_members(state: &mut State, call: &Call) -> Outcome {
    let room = room(state, call)?;
    Ok(state.chat_of(&room).map_or(room.members.len(), |chat| chat.present().count()).into())
}

pub fn leave(state: &mut State, call: &Call) -> Outcome {
    let chat = room(state, call)?.chat.and_then(|name| state.chats.get_mut(&name));
    let chat = chat.ok_or_else(|| refusal(400, "chat member status can't be changed in private chats"))?;
    let before = chat.clone();
    chat.set_standing(call.bot, Standing::Left);
    let chat = chat.clone();
    events::member_changed(state, &before, &chat, call.bot, call.bot);
    Ok(true.into())
}
