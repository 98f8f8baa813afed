//! Making, changing and deleting a guild's channels.

use serde_json::{Value, json};

use super::{
    events,
    objects::{self, channel_type},
    permissions::{self, MANAGE_CHANNELS, MANAGE_ROLES, MANAGE_THREADS},
    refusal::{NOT_IN_DM, TOO_MANY_CHANNELS, UNKNOWN_CHANNEL, bounded, invalid, sized},
    resources::{guild_with, visible_room},
    rest::Call,
    threads,
};
use crate::{
    PlaceKind, clock,
    error::Result,
    exchange::Outcome,
    json::{integer, list, merged, only, without_nulls},
    state::{Community, Overwrite, Room, State, name_for, vacant},
};

const TEXT: i64 = 0;
pub const VOICE: i64 = 2;
pub const CATEGORY: i64 = 4;
pub const FORUM: i64 = 15;
const MAX_CHANNELS: usize = 500;

/// The id of the voice channel of this name, made if it is new.
pub fn voice(state: &mut State, guild: &Community, name: &str) -> Result<i64> {
    if let Some(known) = state.rooms_of(guild).find(|room| room.name == name && channel_type(room) == VOICE) {
        return Ok(known.id);
    }
    Ok(add(state, guild, name, VOICE)?.id)
}

pub fn add(state: &mut State, guild: &Community, name: &str, kind: i64) -> Result<Room> {
    vacant(&state.rooms, name)?;
    let channel = state.add_room(of_type(state.new_room_in(guild, name), kind));
    events::room_changed(state, &channel, "CREATE");
    Ok(channel)
}

fn of_type(channel: Room, kind: i64) -> Room {
    let sound = (kind == VOICE).then(|| json!({"bitrate": 64_000, "user_limit": 0}));
    let settings = merged(merged(channel.settings, json!({"type": kind})), sound.into());
    Room { settings, ..channel }
}

/// Discord rewrites the name of a text channel.
fn label(body: &Value, kind: i64) -> Outcome<String> {
    let name = sized(body, "name", 1..=100)?;
    Ok(if kind == TEXT {
        name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-")
    } else {
        name.to_owned()
    })
}

/// The channel with the settings that a body gives.
fn configured(state: &State, guild: &Community, mut channel: Room, body: &Value) -> Outcome<Room> {
    sized(body, "topic", 0..=1024)?;
    bounded(body, "rate_limit_per_user", 0..=21_600, 0)?;
    bounded(body, "position", 0..=i32::MAX.into(), 0)?;
    let parent = integer(body, "/parent_id");
    let is_category = |id| state.rooms_of(guild).any(|room| room.id == id && channel_type(room) == CATEGORY);
    if parent.is_some_and(|id| !is_category(id) || channel_type(&channel) == CATEGORY) {
        return Err(invalid("parent_id", "Category does not exist"));
    }
    let moved = body.get("parent_id").map(|_| json!({"parent_id": parent.map(|id| id.to_string())}));
    let given = merged(without_nulls(only(body, "position nsfw rate_limit_per_user")), only(body, "topic"));
    channel.settings = merged(merged(channel.settings, given), moved.into());
    Ok(channel)
}

/// A bot can allow or deny only what it may do itself.
fn overwrites(guild: &Community, call: &Call) -> Outcome<Vec<Overwrite>> {
    let read = |given: &Value| {
        let [allow, deny] = ["/allow", "/deny"].map(|field| integer(given, field).unwrap_or_default() as u64);
        permissions::require(permissions::in_guild(guild, call.bot), allow | deny)?;
        let id = integer(given, "/id").ok_or_else(|| invalid("permission_overwrites", "An overwrite needs an id."))?;
        Ok(Overwrite { id, is_member: integer(given, "/type") == Some(1), allow, deny })
    };
    list(call.body, "/permission_overwrites").iter().map(read).collect()
}

fn save(state: &mut State, call: &Call, room: Room, change: &str) -> Value {
    let room = state.add_room(room);
    events::room_changed(state, &room, change);
    call.acted(state, Some(&room), &room.label);
    objects::channel(state, &room)
}

pub fn create(state: &mut State, call: &Call) -> Outcome {
    let guild = guild_with(state, call, MANAGE_CHANNELS)?;
    let kind = integer(call.body, "/type").unwrap_or(TEXT);
    if ![TEXT, VOICE, CATEGORY].contains(&kind) {
        return Err(invalid("type", "Value must be one of {0, 2, 4}."));
    } else if state.rooms_of(&guild).filter(|room| room.kind == PlaceKind::Channel).count() >= MAX_CHANNELS {
        return Err(TOO_MANY_CHANNELS.into());
    }
    let (id, label, overwrites) = (clock::snowflake(), label(call.body, kind)?, overwrites(&guild, call)?);
    let blank = of_type(state.new_room_in(&guild, &name_for(&state.rooms, &label, "channel", id)), kind);
    let channel = configured(state, &guild, Room { id, label, overwrites, ..blank }, call.body)?;
    Ok(save(state, call, channel, "CREATE"))
}

pub fn update(state: &mut State, call: &Call) -> Outcome {
    let (room, granted) = visible_room(state, call)?;
    let guild = state.chat_of(&room).ok_or(NOT_IN_DM)?;
    let mut room = if room.kind == PlaceKind::Thread {
        threads::revised(call, room, granted)?
    } else {
        permissions::require(granted, MANAGE_CHANNELS)?;
        configured(state, guild, room, call.body)?
    };
    if call.body.get("name").is_some() {
        room.label = label(call.body, channel_type(&room))?;
    }
    if call.body.get("permission_overwrites").is_some_and(Value::is_array) {
        permissions::require(granted, MANAGE_ROLES)?;
        room.overwrites = overwrites(guild, call)?;
    }
    Ok(save(state, call, room, "UPDATE"))
}

/// Moves all the channels in the body, or none.
pub fn reorder(state: &mut State, call: &Call) -> Outcome {
    let guild = guild_with(state, call, MANAGE_CHANNELS)?;
    let moved = list(call.body, "").iter().map(|entry| {
        let is_named = |room: &&Room| room.kind == PlaceKind::Channel && Some(room.id) == integer(entry, "/id");
        let channel = state.rooms_of(&guild).find(is_named).ok_or(UNKNOWN_CHANNEL)?;
        configured(state, &guild, channel.clone(), &only(entry, "position parent_id"))
    });
    for channel in moved.collect::<Outcome<Vec<_>>>()? {
        save(state, call, channel, "UPDATE");
    }
    Ok(Value::Null)
}

/// A category's channels outlive it.
pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let (room, granted) = visible_room(state, call)?;
    state.chat_of(&room).ok_or(NOT_IN_DM)?;
    permissions::require(granted, if room.kind == PlaceKind::Thread { MANAGE_THREADS } else { MANAGE_CHANNELS })?;
    let children = state.rooms.values().filter(|child| integer(&child.settings, "/parent_id") == Some(room.id));
    for child in children.cloned().collect::<Vec<_>>() {
        let child = state.add_room(Room { settings: merged(child.settings, json!({"parent_id": null})), ..child });
        events::room_changed(state, &child, "UPDATE");
    }
    let name = room.name.clone();
    let deleted = save(state, call, room, "DELETE");
    state.remove_room(&name);
    Ok(deleted)
}
