//! Writing and reading Discord messages.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{
    MAX_TEXT, events,
    mentions::{self, Allowed},
    objects,
    permissions::{self, CREATE_PUBLIC_THREADS, READ_MESSAGE_HISTORY},
    refusal::{self, invalid},
    resources::{self, visible_room},
    rest::Call,
};
use crate::{
    PlaceKind, Platform, clock,
    exchange::Outcome,
    json::{flag, integer, text},
    state::{Message, Room, State, User},
    transcript::Styled,
};

const MAX_NONCE: usize = 25;
/// How long an enforced nonce is remembered.
const NONCE_WINDOW_MS: i64 = 180_000;
const TYPING_MS: i64 = 10_000;

#[derive(Deserialize)]
struct NewMessage {
    content: Option<String>,
    nonce: Option<Value>,
    enforce_nonce: Option<bool>,
    allowed_mentions: Option<Allowed>,
    message_reference: Option<Value>,
}

/// Posts what a person typed.
pub fn say(state: &mut State, room: &Room, person: &Arc<User>, typed: &str, reply_to: Option<i64>) -> Message {
    let text = mentions::link(state, room, typed.trim());
    let message = compose(state, room, person, &text, reply_to, &Allowed::everything());
    post(state, room, &message);
    message
}

fn compose(
    state: &State,
    room: &Room,
    by: &Arc<User>,
    text: &str,
    reply_to: Option<i64>,
    allowed: &Allowed,
) -> Message {
    let pings = mentions::pings(state, room, by, text, reply_to, allowed);
    Message { pings, ..Message::new(Platform::Discord, by, Styled::plain(text), reply_to) }
}

fn post(state: &mut State, room: &Room, message: &Message) {
    if room.kind == PlaceKind::Thread && !room.has_member(&message.author) {
        state.rooms.entry(room.name.clone()).and_modify(|thread| thread.members.push(message.author.clone()));
    }
    state.store(room, message);
    events::message_created(state, room, message);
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
    let content = new.content.unwrap_or_default();
    if content.chars().count() > MAX_TEXT {
        return Err(invalid("content", "Must be 2000 or fewer in length."));
    }
    if content.trim().is_empty() {
        return Err(refusal::EMPTY_MESSAGE.into());
    }
    let nonce = new.nonce.map(|nonce| nonce.as_str().map_or_else(|| nonce.to_string(), str::to_owned));
    if nonce.as_ref().is_some_and(|nonce| nonce.chars().count() > MAX_NONCE) {
        return Err(invalid("nonce", "Must be 25 or fewer in length."));
    }
    let allowed = new.allowed_mentions.unwrap_or_else(Allowed::everything);
    allowed.check()?;
    let reply_to = new.message_reference.map(|reference| replied(state, &room, granted, &reference)).transpose()?;
    if let Some(nonce) = nonce.as_ref().filter(|_| new.enforce_nonce == Some(true))
        && let Some((room, earlier)) = sent_with(state, call.bot, nonce)
    {
        return Ok(objects::message(state, room, earlier, call.bot, true));
    }
    let message = Message { nonce, ..compose(state, &room, call.bot, content.trim(), reply_to.flatten(), &allowed) };
    post(state, &room, &message);
    let with_content = state.discord_account(call.bot).message_content;
    Ok(objects::message(state, &room, &message, call.bot, with_content))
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
    let limit = match integer(call.query, "/limit").unwrap_or(50) {
        limit @ 1..=100 => limit as usize,
        _ => return Err(invalid("limit", "Must be between 1 and 100.")),
    };
    let with_content = state.discord_account(call.bot).message_content;
    let readable = state.messages(&room).filter(|_| granted & READ_MESSAGE_HISTORY != 0);
    let before = integer(call.query, "/before").unwrap_or(i64::MAX);
    let mut page: Vec<&Message> = match integer(call.query, "/after") {
        Some(after) => readable.filter(|message| message.id > after).take(limit).collect(),
        None => readable.rev().filter(|message| message.id < before).take(limit).collect(),
    };
    page.sort_by_key(|message| -message.id);
    Ok(page.into_iter().map(|message| objects::message(state, &room, message, call.bot, with_content)).collect())
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    let (room, granted) = visible_room(state, call)?;
    if granted & READ_MESSAGE_HISTORY == 0 {
        return Err(refusal::MISSING_ACCESS.into());
    }
    let with_content = state.discord_account(call.bot).message_content;
    let message = state.message(&room, call.item).ok_or(refusal::UNKNOWN_MESSAGE)?;
    Ok(objects::message(state, &room, message, call.bot, with_content))
}

pub fn typing(state: &mut State, call: &Call) -> Outcome {
    let (room, _) = visible_room(state, call)?;
    permissions::to_write(state, &room, call.bot)?;
    state.show_typing(&room, call.bot, TYPING_MS);
    Ok(Value::Null)
}

/// A thread takes the id of the message that it starts from.
pub fn open_thread(state: &mut State, call: &Call) -> Outcome {
    let (channel, granted) = visible_room(state, call)?;
    let label = text(call.body, "/name").trim().to_owned();
    if channel.kind != PlaceKind::Channel {
        return Err(refusal::WRONG_CHANNEL_TYPE.into());
    } else if granted & CREATE_PUBLIC_THREADS == 0 {
        return Err(refusal::MISSING_PERMISSIONS.into());
    } else if !(1..=100).contains(&label.chars().count()) {
        return Err(invalid("name", "Must be between 1 and 100 in length."));
    } else if resources::room(state, call.item).is_some() {
        return Err(refusal::THREAD_EXISTS.into());
    }
    let id = state.message(&channel, call.item).ok_or(refusal::UNKNOWN_MESSAGE)?.id;
    let thread = state.add_room(Room { label, ..channel.thread(&format!("thread-{id}"), id, call.bot) });
    events::room_changed(state, &thread, "CREATE");
    state.forget_old_threads();
    Ok(objects::channel(state, &thread))
}
