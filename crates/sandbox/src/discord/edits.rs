//! Editing and deleting messages.

use serde_json::Value;

use super::{
    contents, events,
    mentions::Allowed,
    messages,
    permissions::{self, MANAGE_MESSAGES},
    refusal::{NOT_IN_DM, NOT_THE_AUTHOR, POLL_IS_FIXED, THREAD_ARCHIVED},
    rest::Call,
};
use crate::{
    exchange::Outcome,
    state::{Message, Room, State},
};

/// Changes a person's message to what they typed.
pub fn retype(state: &mut State, room: &Room, mut message: Message, typed: &str) -> Message {
    contents::type_in(state, room, &mut message, typed);
    publish(state, room, message)
}

pub fn publish(state: &mut State, room: &Room, mut message: Message) -> Message {
    state.store_edit(room, &mut message);
    events::message_changed(state, room, &message, "UPDATE");
    message
}

pub fn remove(state: &mut State, room: &Room, id: i64) {
    state.remove_message(room, id);
    events::message_deleted(state, room, id);
}

pub fn update(state: &mut State, call: &Call) -> Outcome {
    let (room, _, message) = messages::in_path(state, call)?;
    if !message.is_by(call.bot) {
        return Err(NOT_THE_AUTHOR.into());
    } else if room.archived {
        return Err(THREAD_ARCHIVED.into());
    } else if message.poll.is_some() {
        return Err(POLL_IS_FIXED.into());
    }
    let revised = contents::revise(state, &room, message, call.body, Allowed::everything())?;
    let message = publish(state, &room, revised);
    Ok(messages::shown(state, call, &room, &message))
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let (room, granted, message) = messages::in_path(state, call)?;
    if !message.is_by(call.bot) {
        state.chat_of(&room).ok_or(NOT_IN_DM)?;
        permissions::require(granted, MANAGE_MESSAGES)?;
    }
    remove(state, &room, message.id);
    call.acted(state, Some(&room), &message.id.to_string());
    Ok(Value::Null)
}
