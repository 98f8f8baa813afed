//! A forum's topics.

use serde_json::json;

use super::{api::Call, chats, events, objects::TOPIC_COLOR, refusal};
use crate::{
    ChatKind, clock,
    exchange::Outcome,
    json::{integer, text},
    state::{Room, State, name_for},
};

const MAX_NAME: usize = 128;

fn name<'a>(call: &Call<'a>) -> Outcome<&'a str> {
    let name = text(call.parameters, "/name").trim();
    if name.chars().count() > MAX_NAME { Err(refusal(400, "topic name is too long")) } else { Ok(name) }
}

/// General has methods of its own.
fn topic(state: &State, call: &Call) -> Outcome<Room> {
    Some(chats::room(state, call)?)
        .filter(|room| room.topic().is_some())
        .ok_or_else(|| refusal(400, "TOPIC_ID_INVALID"))
}

pub fn create(state: &mut State, call: &Call) -> Outcome {
    let general = chats::room(state, call)?;
    let forum = state.chat_of(&general).filter(|chat| chat.kind == ChatKind::Forum);
    let forum = forum.ok_or_else(|| refusal(400, "the chat is not a forum"))?;
    chats::require_admin(state, call, &general, "not enough rights to create a topic")?;
    let (label, id) = (name(call)?, clock::tick());
    if label.is_empty() {
        return Err(refusal(400, "TOPIC_TITLE_EMPTY"));
    }
    let topic = state.new_room_in(forum, &name_for(&state.rooms, label, "topic", id));
    let topic = state.add_room(Room { id, label: label.to_owned(), owner: call.bot.clone(), ..topic });
    events::topic_created(state, &topic);
    state.forget_old_threads();
    call.acted(state, &topic, label);
    let color = integer(call.parameters, "/icon_color").unwrap_or(TOPIC_COLOR);
    Ok(json!({"message_thread_id": id, "name": label, "icon_color": color}))
}

pub fn edit(state: &mut State, call: &Call) -> Outcome {
    let topic = topic(state, call)?;
    if topic.owner.name != call.bot.name {
        chats::require_admin(state, call, &topic, "not enough rights to edit the topic")?;
    }
    let label = Some(name(call)?).filter(|name| !name.is_empty()).unwrap_or(&topic.label).to_owned();
    if label == topic.label && call.parameters.get("icon_custom_emoji_id").is_none() {
        return Err(refusal(400, "TOPIC_NOT_MODIFIED"));
    }
    let topic = state.add_room(Room { label, ..topic });
    Ok(call.acted(state, &topic, &topic.label))
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let topic = topic(state, call)?;
    chats::require_admin(state, call, &topic, "not enough rights to delete the topic")?;
    state.remove_room(&topic.name);
    Ok(call.acted(state, &topic, &topic.label))
}
