//! Reactions to messages.

use serde_json::{Value, json};

use super::{
    messages, objects,
    permissions::{self, ADD_REACTIONS, READ_MESSAGE_HISTORY},
    refusal::{THREAD_ARCHIVED, TOO_MANY_REACTIONS, UNKNOWN_EMOJI},
    resources,
    rest::Call,
};
use crate::{
    Platform,
    exchange::Outcome,
    json::text,
    state::{Message, State, User},
};

const MAX_EMOJIS: usize = 20;
const MAX_EMOJI_CHARS: usize = 10;

/// Whether text could be one Unicode emoji. It goes by blocks, which is enough to tell `👍` from `:thumbsup:`.
pub fn is_standard(emoji: &str) -> bool {
    let is_symbol = |c: char| {
        matches!(c, '\u{200d}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' | '\u{e0020}'..='\u{e007f}')
            || "©®〰〽㊗㊙\u{fe0f}".contains(c)
    };
    let is_keycap = |c: char| emoji.ends_with('\u{20e3}') && (c.is_ascii_digit() || c == '#' || c == '*');
    (1..=MAX_EMOJI_CHARS).contains(&emoji.chars().count()) && emoji.chars().all(|c| is_symbol(c) || is_keycap(c))
}

/// The emoji in the path: a standard one, or as `name:id` one from a guild that the bot is in.
fn emoji(state: &State, call: &Call) -> Outcome<String> {
    let Some((_, id)) = call.word.split_once(':') else {
        return Ok(is_standard(call.word).then(|| call.word.to_owned()).ok_or(UNKNOWN_EMOJI)?);
    };
    let joined = state.chats_on(Platform::Discord).filter(|guild| guild.standing(call.bot).is_in());
    let custom = joined.flat_map(|guild| &guild.emojis).find(|emoji| text(emoji, "/id") == id).ok_or(UNKNOWN_EMOJI)?;
    Ok(format!("{}:{id}", text(custom, "/name")))
}

/// A message's `reactions`, if it has any.
pub fn summary(message: &Message, reader: &User) -> Option<Value> {
    let each = message.reactions.iter().map(|(emoji, users)| {
        let (name, id) = emoji.split_once(':').map_or((emoji.as_str(), None), |(name, id)| (name, Some(id)));
        json!({
            "emoji": {"id": id, "name": name}, "count": users.len(),
            "count_details": {"burst": 0, "normal": users.len()},
            "me": users.iter().any(|user| user.name == reader.name), "me_burst": false, "burst_colors": [],
        })
    });
    (!message.reactions.is_empty()).then(|| each.collect())
}

/// Joining in with an emoji that is already there needs no permission to add one.
pub fn add(state: &mut State, call: &Call) -> Outcome {
    let (room, granted, mut message) = messages::in_path(state, call)?;
    let emoji = emoji(state, call)?;
    let is_new = !message.reactions.contains_key(&emoji);
    permissions::require(granted, READ_MESSAGE_HISTORY | if is_new { ADD_REACTIONS } else { 0 })?;
    if room.archived {
        return Err(THREAD_ARCHIVED.into());
    } else if is_new && message.reactions.len() >= MAX_EMOJIS {
        return Err(TOO_MANY_REACTIONS.into());
    }
    message.react(call.bot, &emoji);
    state.replace(&room, &message);
    call.acted(state, Some(&room), &emoji);
    Ok(Value::Null)
}

pub fn remove(state: &mut State, call: &Call) -> Outcome {
    let (room, _, mut message) = messages::in_path(state, call)?;
    let emoji = emoji(state, call)?;
    message.unreact(call.bot, Some(&emoji));
    state.replace(&room, &message);
    call.acted(state, Some(&room), &emoji);
    Ok(Value::Null)
}

pub fn users(state: &mut State, call: &Call) -> Outcome {
    let (_, granted, message) = messages::in_path(state, call)?;
    permissions::require(granted, READ_MESSAGE_HISTORY)?;
    let users = message.reactions.get(&emoji(state, call)?).into_iter().flatten();
    Ok(resources::page(call, 25, users.map(|user| (user.discord, objects::user(user)))))
}
