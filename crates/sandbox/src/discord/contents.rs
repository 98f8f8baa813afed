//! What goes into a message, however it is sent or edited.

use std::sync::Arc;

use serde_json::Value;

use super::{
    MAX_TEXT, components,
    mentions::{self, Allowed},
    polls,
    refusal::{EMPTY_MESSAGE, INVALID_STICKER, invalid},
};
use crate::{
    Platform,
    exchange::Outcome,
    json::{integer, list, text},
    state::{Message, Room, State, User},
    transcript::Styled,
};

const MAX_STICKERS: usize = 3;

/// Sets the text of a person's message.
pub fn type_in(state: &State, room: &Room, message: &mut Message, typed: &str) {
    message.content = Styled::plain(&mentions::link(state, room, typed.trim()));
    message.pings = mentions::pings(state, room, message, &Allowed::everything());
}

/// The new message that a request's body describes.
pub fn compose(
    state: &State,
    room: &Room,
    bot: &Arc<User>,
    body: &Value,
    reply_to: Option<i64>,
    usual: Allowed,
) -> Outcome<Message> {
    let message = Message {
        poll: body.get("poll").filter(|poll| !poll.is_null()).map(polls::read).transpose()?.map(Box::new),
        stickers: stickers(state, room, list(body, "/sticker_ids"))?,
        ..Message::new(Platform::Discord, bot, Styled::default(), reply_to)
    };
    revise(state, room, message, body, usual)
}

/// Takes the text and the buttons that a body gives. Mentions are parsed afresh, whatever was allowed before.
pub fn revise(state: &State, room: &Room, mut message: Message, body: &Value, usual: Allowed) -> Outcome<Message> {
    match body.get("content") {
        Some(Value::String(content)) if content.chars().count() > MAX_TEXT => {
            return Err(invalid("content", "Must be 2000 or fewer in length."));
        }
        Some(Value::String(_) | Value::Null) => message.content = Styled::plain(text(body, "/content").trim()),
        Some(_) => return Err(invalid("content", "Could not interpret it as a string.")),
        None => {}
    }
    if body.get("components").is_some() {
        message.keyboard = components::keyboard(list(body, "/components"))?;
    }
    let has_more = !message.keyboard.buttons.is_empty() || !message.stickers.is_empty() || message.poll.is_some();
    if message.content.text.is_empty() && !has_more && body.get("files[0]").is_none() {
        return Err(EMPTY_MESSAGE.into());
    }
    message.pings = mentions::pings(state, room, &message, &Allowed::read(body, usual)?);
    Ok(message)
}

/// A bot can send a guild's stickers only there.
fn stickers(state: &State, room: &Room, ids: &[Value]) -> Outcome<Vec<(String, i64)>> {
    if ids.len() > MAX_STICKERS {
        return Err(invalid("sticker_ids", "Must be 3 or fewer in length."));
    }
    let named = |id: &Value| {
        let id = integer(id, "")?;
        let sticker = state.chat_of(room)?.stickers.iter().find(|sticker| integer(sticker, "/id") == Some(id))?;
        Some((text(sticker, "/name").to_owned(), id))
    };
    Ok(ids.iter().map(named).collect::<Option<_>>().ok_or(INVALID_STICKER)?)
}
