//! Searching a guild's messages.

use serde_json::{Value, json};

use super::{
    messages,
    permissions::{self, READ_MESSAGE_HISTORY},
    refusal::{MISSING_ACCESS, bounded},
    resources::joined_guild,
    rest::Call,
};
use crate::{
    exchange::Outcome,
    json::{flag, integer, list, merged, text},
    state::{Message, Room, State},
};

/// Searches all that the bot can read, which may be more than the person who asked it can.
pub fn in_guild(state: &mut State, call: &Call) -> Outcome {
    if !state.discord_account(call.bot).message_content {
        return Err(MISSING_ACCESS.into());
    }
    let (limit, offset) = (bounded(call.query, "limit", 1..=25, 25)?, bounded(call.query, "offset", 0..=9975, 0)?);
    let rooms = state.rooms_of(joined_guild(state, call)?);
    let readable = rooms.filter(|room| permissions::in_room(state, room, call.bot) & READ_MESSAGE_HISTORY != 0);
    let all = readable.flat_map(|room| state.messages(room).map(move |message| (room, message)));
    let mut hits: Vec<_> = all.filter(|(room, message)| matches(call.query, room, message)).collect();
    let direction = if text(call.query, "/sort_order") == "asc" { 1 } else { -1 };
    hits.sort_by_key(|(_, message)| direction * message.id);
    let page = hits.iter().skip(offset as usize).take(limit as usize);
    let page = page.map(|(room, it)| json!([merged(messages::shown(state, call, room, it), json!({"hit": true}))]));
    Ok(json!({"messages": page.collect::<Value>(), "total_results": hits.len(), "doing_deep_historical_index": false}))
}

fn matches(query: &Value, room: &Room, message: &Message) -> bool {
    let any_of = |filter, holds: &dyn Fn(&str) -> bool| {
        let wanted = list(query, filter);
        let is_met = |it: &str| it.strip_prefix('-').map_or_else(|| holds(it), |unwanted| !holds(unwanted));
        wanted.is_empty() || wanted.iter().filter_map(Value::as_str).any(is_met)
    };
    let content = message.content.text.to_lowercase();
    text(query, "/content").to_lowercase().split_whitespace().all(|word| content.contains(word))
        && any_of("/channel_id", &|id| id == room.id.to_string())
        && any_of("/author_id", &|id| id == message.author.discord.to_string())
        && any_of("/author_type", &|kind| kind == if message.author.is_bot() { "bot" } else { "user" })
        && any_of("/mentions", &|id| message.pings.users.iter().any(|user| id == user.discord.to_string()))
        && any_of("/has", &|what| has(message, what))
        && integer(query, "/min_id").is_none_or(|least| message.id > least)
        && integer(query, "/max_id").is_none_or(|most| message.id < most)
        && flag(query, "/pinned").is_none_or(|pinned| pinned == message.pinned_at.is_some())
}

fn has(message: &Message, what: &str) -> bool {
    match what {
        "link" => ["http://", "https://"].iter().any(|scheme| message.content.text.contains(scheme)),
        "file" => !message.files.is_empty(),
        "image" => message.files.iter().any(|file| file.is_image()),
        "sticker" => !message.stickers.is_empty(),
        "poll" => message.poll.is_some(),
        _ => false,
    }
}
