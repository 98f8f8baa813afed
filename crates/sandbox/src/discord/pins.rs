//! Pinned messages.

use serde_json::{Value, json};

use super::{
    events, messages,
    permissions::{self, PIN_MESSAGES, READ_MESSAGE_HISTORY},
    refusal::{TOO_MANY_PINS, bounded},
    resources::visible_room,
    rest::Call,
};
use crate::{clock, exchange::Outcome, json::text, state::State};

const MAX_PINS: usize = 250;

/// The one that was pinned last comes first.
pub fn list(state: &mut State, call: &Call) -> Outcome {
    let (room, granted) = visible_room(state, call)?;
    let limit = bounded(call.query, "limit", 1..=50, 50)? as usize;
    let before = clock::from_iso(text(call.query, "/before")).unwrap_or(i64::MAX);
    let readable = state.messages(&room).filter(|_| granted & READ_MESSAGE_HISTORY != 0);
    let mut pins: Vec<_> = readable.filter_map(|it| Some((it.pinned_at.filter(|at| *at < before)?, it))).collect();
    pins.sort_by_key(|(at, _)| -at);
    let items = pins.iter().take(limit).map(
        |(at, message)| json!({"pinned_at": clock::iso(*at), "message": messages::shown(state, call, &room, message)}),
    );
    Ok(json!({"items": items.collect::<Value>(), "has_more": pins.len() > limit}))
}

pub fn pin(state: &mut State, call: &Call) -> Outcome {
    set(state, call, true)
}

pub fn unpin(state: &mut State, call: &Call) -> Outcome {
    set(state, call, false)
}

/// Discord announces it as an update of the message, though that is not edited.
fn set(state: &mut State, call: &Call, pinned: bool) -> Outcome {
    let (room, granted, mut message) = messages::in_path(state, call)?;
    permissions::require(granted, PIN_MESSAGES)?;
    if pinned && state.messages(&room).filter(|it| it.pinned_at.is_some()).count() >= MAX_PINS {
        return Err(TOO_MANY_PINS.into());
    }
    message.pinned_at = pinned.then(|| message.pinned_at.unwrap_or_else(clock::now));
    state.replace(&room, &message);
    events::message_changed(state, &room, &message, "UPDATE");
    call.acted(state, Some(&room), &message.id.to_string());
    Ok(Value::Null)
}
