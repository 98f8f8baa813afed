//! Opening, changing and joining threads.

use serde_json::Value;

use super::{
    events, objects,
    permissions::{self, CREATE_PRIVATE_THREADS, CREATE_PUBLIC_THREADS, MANAGE_THREADS},
    refusal::{
        MISSING_ACCESS, THREAD_ARCHIVED, THREAD_EXISTS, UNKNOWN_MEMBER, UNKNOWN_MESSAGE, WRONG_CHANNEL_TYPE, sized,
    },
    resources::{self, visible_room, visible_thread},
    rest::Call,
};
use crate::{
    Platform, clock,
    exchange::Outcome,
    json::{flag, integer},
    state::{Room, State},
};

const PUBLIC: i64 = 11;

/// A thread takes the id of the message that it starts from.
pub fn open_at_message(state: &mut State, call: &Call) -> Outcome {
    let thread = plan(state, call, call.item, false)?;
    if resources::room(state, call.item).is_some() {
        return Err(THREAD_EXISTS.into());
    }
    state.parent_of(&thread).and_then(|channel| state.message(channel, call.item)).ok_or(UNKNOWN_MESSAGE)?;
    Ok(add(state, call, thread))
}

/// Without a message, a thread is private unless it is asked to be public.
pub fn open(state: &mut State, call: &Call) -> Outcome {
    let thread = plan(state, call, clock::snowflake(), integer(call.body, "/type") != Some(PUBLIC))?;
    Ok(add(state, call, thread))
}

fn plan(state: &State, call: &Call, id: i64, private: bool) -> Outcome<Room> {
    let (channel, granted) = visible_room(state, call)?;
    if objects::channel_type(&channel) != 0 {
        return Err(WRONG_CHANNEL_TYPE.into());
    }
    permissions::require(granted, if private { CREATE_PRIVATE_THREADS } else { CREATE_PUBLIC_THREADS })?;
    let label = sized(call.body, "name", 1..=100)?.to_owned();
    Ok(Room { label, private, ..channel.thread(&format!("thread-{id}"), id, call.bot) })
}

fn add(state: &mut State, call: &Call, thread: Room) -> Value {
    let thread = state.add_room(thread);
    events::room_changed(state, &thread, "CREATE");
    state.forget_old_threads();
    call.acted(state, Some(&thread), &thread.label);
    objects::channel(state, &thread)
}

/// The thread with a request's changes. Whoever opened it may rename and archive it.
pub fn revised(call: &Call, mut thread: Room, granted: u64) -> Outcome<Room> {
    let locked = flag(call.body, "/locked");
    if thread.owner.name != call.bot.name || thread.closed || locked.is_some() {
        permissions::require(granted, MANAGE_THREADS)?;
    }
    let archived = flag(call.body, "/archived");
    if thread.archived && archived != Some(false) {
        return Err(THREAD_ARCHIVED.into());
    }
    (thread.archived, thread.closed) = (archived.unwrap_or_default(), locked.unwrap_or(thread.closed));
    Ok(thread)
}

/// Adds the member in the path, or for `@me` the bot.
pub fn add_member(state: &mut State, call: &Call) -> Outcome {
    let mut thread = visible_thread(state, call)?;
    let user = if call.item == 0 {
        call.bot.clone()
    } else {
        state.user_by_id(Platform::Discord, call.item).ok_or(UNKNOWN_MEMBER)?
    };
    permissions::to_write(state, &thread, call.bot)?;
    if thread.archived {
        return Err(THREAD_ARCHIVED.into());
    }
    state
        .parent_of(&thread)
        .filter(|channel| permissions::in_room(state, channel, &user) != 0)
        .ok_or(MISSING_ACCESS)?;
    if !thread.has_member(&user) {
        thread.members.push(user.clone());
    }
    let thread = state.add_room(thread);
    call.acted(state, Some(&thread), &user.name);
    Ok(Value::Null)
}
