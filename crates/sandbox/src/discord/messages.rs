//! Writing and reading Discord messages.

use serde::Deserialize;
use serde_json::Value;

use super::{
    contents, events,
    mentions::Allowed,
    objects,
    permissions::{self, ATTACH_FILES, READ_MESSAGE_HISTORY, SEND_POLLS},
    refusal::{self, bounded, invalid},
    resources::visible_room,
    rest::Call,
};
use crate::{
    PlaceKind, clock,
    exchange::Outcome,
    json::{flag, integer},
    state::{Message, Room, State, User},
};

const MAX_NONCE: usize = 25;
/// How long an enforced nonce is remembered.
const NONCE_WINDOW_MS: i64 = 180_000;
const TYPING_MS: i64 = 10_000;

#[derive(Deserialize)]
struct NewMessage {
    nonce: Option<Value>,
    enforce_nonce: Option<bool>,
    message_reference: Option<Value>,
}

/// Posts what a person typed.
pub fn say(state: &mut State, room: &Room, mut message: Message, typed: &str) -> Message {
    contents::type_in(state, room, &mut message, typed);
    post(state, room, &message);
    message
}

pub fn post(state: &mut State, room: &Room, message: &Message) {
    if room.kind == PlaceKind::Thread && !room.has_member(&message.author) {
        state.rooms.entry(room.name.clone()).and_modify(|thread| thread.members.push(message.author.clone()));
    }
    state.store(room, message);
    events::message_changed(state, room, message, "CREATE");
    // Discord promises no order, and this is the one in which a bot meets a channel that it does not know.
    if let Some(thread) = state.rooms.get_mut(&room.name).filter(|room| room.archived) {
        thread.archived = false;
        let thread = thread.clone();
        events::room_changed(state, &thread, "UPDATE");
    }
}

pub fn create(state: &mut State, call: &Call) -> Outcome {
    let (room, _) = visible_room(state, call)?;
    let granted = permissions::to_write(state, &room, call.bot)?;
    let new = NewMessage::deserialize(call.body).map_err(|error| invalid("body", &error.to_string()))?;
    let nonce = new.nonce.map(|nonce| nonce.as_str().map_or_else(|| nonce.to_string(), str::to_owned));
    if nonce.as_ref().is_some_and(|nonce| nonce.chars().count() > MAX_NONCE) {
        return Err(invalid("nonce", "Must be 25 or fewer in length."));
    }
    let reply_to = new.message_reference.map(|reference| replied(state, &room, granted, &reference)).transpose()?;
    let message = contents::compose(state, &room, call.bot, call.body, reply_to.flatten(), Allowed::everything())?;
    permissions::require(granted, if message.poll.is_some() { SEND_POLLS } else { 0 })?;
    if let Some(nonce) = nonce.as_ref().filter(|_| new.enforce_nonce == Some(true))
        && let Some((room, earlier)) = sent_with(state, call.bot, nonce)
    {
        return Ok(objects::message(state, room, earlier, call.bot, true));
    }
    let file = call.body.get("files[0]").and_then(crate::upload::file);
    permissions::require(granted, if file.is_some() { ATTACH_FILES } else { 0 })?;
    let message = Message { nonce, files: Vec::from_iter(file.map(|file| state.add_file(file))), ..message };
    post(state, &room, &message);
    let question = message.poll.iter().map(|poll| &poll.question);
    question.chain(message.stickers.iter().map(|(name, _)| name)).for_each(|it| call.acted(state, Some(&room), it));
    Ok(shown(state, call, &room, &message))
}

/// A message as REST gives it to the bot.
pub fn shown(state: &State, call: &Call, room: &Room, message: &Message) -> Value {
    let with_content = state.discord.get(&call.bot.discord).is_none_or(|account| account.message_content);
    objects::message(state, room, message, call.bot, with_content)
}

/// The message in the path, with its place and the bot's permissions there.
pub fn in_path(state: &State, call: &Call) -> Outcome<(Room, u64, Message)> {
    let (room, granted) = visible_room(state, call)?;
    let message = state.message(&room, call.item).ok_or(refusal::UNKNOWN_MESSAGE)?.clone();
    Ok((room, granted, message))
}

/// The bot's recent message with this nonce, in whatever channel.
fn sent_with<'a>(state: &'a State, bot: &User, nonce: &str) -> Option<(&'a Room, &'a Message)> {
    let since = clock::now() - NONCE_WINDOW_MS;
    state.rooms.values().find_map(|room| {
        let mut recent = state.messages(room).rev().take_while(|message| message.at > since);
        Some((room, recent.find(|it| it.nonce.as_deref() == Some(nonce) && it.author.name == bot.name)?))
    })
}

fn replied(state: &State, room: &Room, granted: u64, reference: &Value) -> Outcome<Option<i64>> {
    if granted & READ_MESSAGE_HISTORY == 0 {
        return Err(refusal::REPLY_NEEDS_HISTORY.into());
    }
    if integer(reference, "/channel_id").is_some_and(|channel| channel != room.id) {
        return Err(invalid("message_reference", "Cannot reply to a message in a different channel"));
    }
    match integer(reference, "/message_id").filter(|&id| state.message(room, id).is_some()) {
        None if flag(reference, "/fail_if_not_exists") != Some(false) => {
            Err(invalid("message_reference", "Unknown message"))
        }
        found => Ok(found),
    }
}

/// Newest first. With `after`, the page holds the oldest messages past it.
pub fn list(state: &mut State, call: &Call) -> Outcome {
    let (room, granted) = visible_room(state, call)?;
    let limit = bounded(call.query, "limit", 1..=100, 50)? as usize;
    let readable = state.messages(&room).filter(|_| granted & READ_MESSAGE_HISTORY != 0);
    let before = integer(call.query, "/before").unwrap_or(i64::MAX);
    let mut page: Vec<&Message> = match (integer(call.query, "/after"), integer(call.query, "/around")) {
        (Some(after), _) => readable.filter(|message| message.id > after).take(limit).collect(),
        (None, Some(middle)) => {
            let older = state.messages(&room).filter(|message| message.id < middle).count();
            readable.skip(older.saturating_sub(limit / 2)).take(limit).collect()
        }
        (None, None) => readable.rev().filter(|message| message.id < before).take(limit).collect(),
    };
    page.sort_by_key(|message| -message.id);
    Ok(page.into_iter().map(|message| shown(state, call, &room, message)).collect())
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    let (room, granted) = visible_room(state, call)?;
    if granted & READ_MESSAGE_HISTORY == 0 {
        return Err(refusal::MISSING_ACCESS.into());
    }
    Ok(shown(state, call, &room, state.message(&room, call.item).ok_or(refusal::UNKNOWN_MESSAGE)?))
}

pub fn typing(state: &mut State, call: &Call) -> Outcome {
    let (room, _) = visible_room(state, call)?;
    permissions::to_write(state, &room, call.bot)?;
    state.show_typing(&room, call.bot, TYPING_MS);
    Ok(Value::Null)
}
