//! Messages in a group that only one member sees, as of Bot API 10.3.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{api::Call, chats, edits, formatting, objects, refusal};
use crate::{
    Platform, Standing, clock,
    exchange::Outcome,
    json::{integer, merged},
    state::{Message, Room, State, User},
    transcript::Styled,
};

const FRESH_MS: i64 = 15_000;

fn named_in(state: &State, parameters: &Value) -> Outcome<Arc<User>> {
    let user = integer(parameters, "/receiver_user_id").and_then(|id| state.user_by_id(Platform::Telegram, id));
    user.filter(|user| !user.is_bot()).ok_or_else(|| refusal(400, "invalid receiver_user_id specified"))
}

/// Who alone is to see what a call sends. An older server ignores the wish.
pub fn receiver(state: &mut State, call: &Call, room: &Room) -> Outcome<Option<Arc<User>>> {
    let is_known = !state.telegram_account(call.bot).lacks_ephemeral;
    let Some(asked) = call.parameters.get("ephemeral_message_parameters").filter(|_| is_known) else { return Ok(None) };
    let group = state.chat_of(room).filter(|chat| chat.is_telegram_group());
    let group = group.ok_or_else(|| refusal(400, "ephemeral messages can be sent only to groups"))?;
    let person = named_in(state, asked)?;
    let query = state.interactions.iter().rfind(|query| Some(query.id) == integer(asked, "/callback_query_id"));
    let is_fresh = query.is_some_and(|query| {
        let is_here = state.rooms.get(&query.place).is_some_and(|pressed| pressed.chat == room.chat);
        is_here && query.bot.name == call.bot.name && query.person.name == person.name && !query.is_older_than(FRESH_MS)
    });
    if !group.standing(&person).is_in() {
        Err(refusal(400, "USER_NOT_PARTICIPANT"))
    } else if is_fresh || group.standing(call.bot) == Standing::Admin {
        Ok(Some(person))
    } else {
        Err(refusal(400, "not enough rights to send ephemeral messages"))
    }
}

pub fn send(state: &mut State, room: &Room, person: &User, message: Message) -> Value {
    let marks = json!({"message_id": 0, "ephemeral_message_id": message.id, "receiver_user": objects::user(person)});
    let message = Message { extra: merged(message.extra, marks), ..message };
    state.save_whisper(person, room, &message);
    objects::message(state, room, &message)
}

fn find(state: &mut State, call: &Call) -> Outcome<(Arc<User>, Room, Message)> {
    if state.telegram_account(call.bot).lacks_ephemeral {
        return Err(refusal(404, ""));
    }
    let (chat, person) = (chats::room(state, call)?.chat, named_in(state, call.parameters)?);
    let id = integer(call.parameters, "/ephemeral_message_id").unwrap_or_default();
    let mut rooms = state.rooms.values().filter(|room| room.chat == chat);
    let found = rooms.find_map(|room| Some((room, state.whisper(&person, room, id)?)));
    let (room, message) =
        found.filter(|(_, it)| it.is_by(call.bot)).ok_or_else(|| refusal(400, "message not found"))?;
    Ok((person, room.clone(), message.clone()))
}

fn edit(state: &mut State, call: &Call, content: Outcome<Option<Styled>>) -> Outcome {
    let (person, room, mut message) = find(state, call)?;
    edits::revise(state, call, &room, &mut message, content?)?;
    state.save_whisper(&person, &room, &Message { edited_at: Some(clock::now()), ..message });
    Ok(true.into())
}

pub fn edit_text(state: &mut State, call: &Call) -> Outcome {
    edit(state, call, formatting::read(call.parameters).map(Some))
}

pub fn edit_markup(state: &mut State, call: &Call) -> Outcome {
    edit(state, call, Ok(None))
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let (.., message) = find(state, call)?;
    Ok(state.remove_whisper(message.id).into())
}
