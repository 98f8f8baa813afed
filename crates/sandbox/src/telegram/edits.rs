//! Drafts, edits and deletions.

use super::{api::Call, buttons, chats, formatting, objects, refusal, send};
use crate::{
    Event, PlaceKind,
    exchange::Outcome,
    json::{integer, text},
    state::{Message, Room, State},
    transcript::Styled,
};

const NOT_MODIFIED: &str = "message is not modified: specified new message content and reply markup are exactly the \
    same as a current content and reply markup of the message";

pub fn draft(state: &mut State, call: &Call) -> Outcome {
    let room = send::writable_room(state, call)?;
    if room.kind != PlaceKind::Dm {
        return Err(refusal(400, "TEXTDRAFT_PEER_INVALID"));
    } else if integer(call.parameters, "/draft_id").is_none_or(|id| id == 0) {
        return Err(refusal(400, "RANDOM_ID_INVALID"));
    }
    let is_blank = text(call.parameters, "/text").is_empty();
    let text = if is_blank { String::new() } else { formatting::read(call.parameters)?.text };
    state.note(Event::Draft { bot: call.bot.name.clone(), place: room.name, text });
    Ok(true.into())
}

pub fn edit_text(state: &mut State, call: &Call) -> Outcome {
    edit(state, call, Some(formatting::read(call.parameters)?))
}

pub fn edit_markup(state: &mut State, call: &Call) -> Outcome {
    edit(state, call, None)
}

fn edit(state: &mut State, call: &Call, content: Option<Styled>) -> Outcome {
    let (room, mut message) = chats::message(state, call)?;
    revise(state, call, &room, &mut message, content)?;
    state.store_edit(&room, &mut message);
    Ok(objects::message(state, &room, &message))
}

/// An edit without `reply_markup` takes the buttons away.
pub fn revise(
    state: &mut State,
    call: &Call,
    room: &Room,
    message: &mut Message,
    content: Option<Styled>,
) -> Outcome<()> {
    if room.kind == PlaceKind::Dm && room.closed {
        return Err(refusal(403, "bot was blocked by the user"));
    } else if !message.is_by(call.bot) {
        return Err(refusal(400, "message can't be edited"));
    } else if content.is_some() && message.content.text.is_empty() {
        return Err(refusal(400, "there is no text in the message to edit"));
    }
    let (content, keyboard) = (content.unwrap_or_else(|| message.content.clone()), buttons::read(call.parameters)?);
    send::count(state, call, room)?;
    if content == message.content && keyboard.markup == message.keyboard.markup {
        return Err(refusal(400, NOT_MODIFIED));
    }
    (message.pings, message.content, message.keyboard) = (send::pings(state, &content), content, keyboard);
    Ok(())
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let (room, message) = chats::message(state, call)?;
    if !message.is_by(call.bot) {
        chats::require_admin(state, call, &room, "message can't be deleted")?;
    }
    state.remove_message(&room, message.id);
    Ok(call.acted(state, &room, &message.id.to_string()))
}
