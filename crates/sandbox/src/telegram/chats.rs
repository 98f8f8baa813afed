//! Methods about a bot and its chats.

use serde_json::json;

use super::{api::Call, events, objects, refusal, refusal_with};
use crate::{
    ChatKind, Platform, Standing,
    exchange::Outcome,
    json::{integer, merged, text},
    state::{Community, GENERAL_TOPIC, Room, State},
};

/// The place that `chat_id` and `message_thread_id` name, if the bot is in it.
pub fn room(state: &State, call: &Call) -> Outcome<Room> {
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

fn check_presence(chat: &Community, call: &Call, id: i64) -> Outcome<()> {
    let kind = text(&objects::group(chat), "/type").to_owned();
    match chat.members.get(&call.bot.name).map(|member| member.standing) {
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
    let hears_all = !state.telegram_account(call.bot).privacy_mode;
    let able = json!({"can_join_groups": true, "can_read_all_group_messages": hears_all});
    let unable = objects::flags("supports_inline_queries can_connect_to_business has_main_web_app", false);
    Ok(merged(merged(objects::user(call.bot), able), unable))
}

pub fn get_chat(state: &mut State, call: &Call) -> Outcome {
    let gifts = "unlimited_gifts limited_gifts unique_gifts premium_subscription gifts_from_channels";
    let more =
        json!({"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": objects::flags(gifts, false)});
    Ok(merged(objects::chat(state, &room(state, call)?), more))
}

pub fn get_member(state: &mut State, call: &Call) -> Outcome {
    let room = room(state, call)?;
    let user = integer(call.parameters, "/user_id").and_then(|id| state.user_by_id(Platform::Telegram, id));
    match (user, state.chat_of(&room)) {
        (Some(user), Some(chat)) => Ok(objects::member(&user, chat.standing(&user), chat.owner.name == user.name)),
        (Some(user), None) if room.has_member(&user) => Ok(objects::member(&user, Standing::Member, false)),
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
    let before = chat.standing(call.bot);
    chat.set_standing(call.bot, Standing::Left);
    let chat = chat.clone();
    events::member_changed(state, &chat, call.bot, before, call.bot);
    Ok(true.into())
}
