//! Reactions and pins.

use super::{api::Call, chats, refusal};
use crate::{
    clock,
    exchange::Outcome,
    json::{list, text},
    state::{Message, Room, State},
};

const REACTIONS: &str = "❤ 👍 👎 🔥 🥰 👏 😁 🤔 🤯 😱 🤬 😢 🎉 🤩 🤮 💩 🙏 👌 🕊 🤡 🥱 🥴 😍 🐳 ❤\u{200d}🔥 🌚 🌭 💯 🤣 ⚡ \
    🍌 🏆 💔 🤨 😐 🍓 🍾 💋 🖕 😈 😴 😭 🤓 👻 👨\u{200d}💻 👀 🎃 🙈 😇 😨 🤝 ✍ 🤗 🫡 🎅 🎄 ☃ 💅 🤪 🗿 🆒 💘 🙉 🦄 😘 💊 \
    🙊 😎 👾 🤷\u{200d}♂ 🤷 🤷\u{200d}♀ 😡";

/// A bot has one reaction to a message, or none.
pub fn react(state: &mut State, call: &Call) -> Outcome {
    let (room, mut message) = chats::message(state, call)?;
    message.unreact(call.bot, None);
    match list(call.parameters, "/reaction") {
        [] => {}
        [one] if text(one, "/type") == "emoji" && REACTIONS.split(' ').any(|known| known == text(one, "/emoji")) => {
            message.react(call.bot, text(one, "/emoji"));
        }
        [_] => return Err(refusal(400, "REACTION_INVALID")),
        _ => return Err(refusal(400, "REACTIONS_TOO_MANY")),
    }
    state.replace(&room, &message);
    Ok(call.acted(state, &room, text(call.parameters, "/reaction/0/emoji")))
}

pub fn pin(state: &mut State, call: &Call) -> Outcome {
    let (room, message) = chats::message(state, call)?;
    set_pin(state, call, &room, Message { pinned_at: Some(clock::now()), ..message })
}

pub fn unpin(state: &mut State, call: &Call) -> Outcome {
    let (room, message) = match call.parameters.get("message_id") {
        Some(_) => chats::message(state, call)?,
        None => chats::last_pinned(state, &chats::room(state, call)?)
            .ok_or_else(|| refusal(400, "message to unpin not found"))?,
    };
    set_pin(state, call, &room, Message { pinned_at: None, ..message })
}

fn set_pin(state: &mut State, call: &Call, room: &Room, message: Message) -> Outcome {
    chats::require_admin(state, call, room, "not enough rights to manage pinned messages in the chat")?;
    state.replace(room, &message);
    Ok(call.acted(state, room, &message.id.to_string()))
}
