//! A guild's scheduled events.

use serde_json::{Value, json};

use super::{
    channels::VOICE,
    events, files,
    intents::GUILD_SCHEDULED_EVENTS,
    objects,
    permissions::{self, CONNECT, CREATE_EVENTS},
    refusal::{TOO_MANY_EVENTS, bounded, invalid, sized},
    resources::{guild_with, joined_guild},
    rest::Call,
};
use crate::{
    clock,
    exchange::Outcome,
    json::{flag, integer, merged, text},
    seed::secret,
    state::{Community, State},
};

const IN_VOICE: i64 = 2;
const EXTERNAL: i64 = 3;
const MAX_EVENTS: usize = 100;
const MAX_IMAGE_BYTES: usize = 10 << 20;

pub fn list(state: &mut State, call: &Call) -> Outcome {
    let count = (flag(call.query, "/with_user_count") == Some(true)).then(|| json!({"user_count": 0}));
    Ok(joined_guild(state, call)?.events.iter().map(|event| merged(event.clone(), count.clone().into())).collect())
}

/// Where an event takes place: in a voice channel, or somewhere outside Discord and with an end.
fn venue(state: &State, guild: &Community, call: &Call, has_end: bool) -> Outcome {
    let channel = integer(call.body, "/channel_id");
    match integer(call.body, "/entity_type") {
        Some(EXTERNAL) if channel.is_some() => Err(invalid("channel_id", "An external event has no channel.")),
        Some(EXTERNAL) if !has_end => Err(invalid("scheduled_end_time", "An external event needs an end.")),
        Some(EXTERNAL) => {
            let location = sized(call.body.get("entity_metadata").unwrap_or(&Value::Null), "location", 1..=100)?;
            Ok(json!({"entity_type": EXTERNAL, "channel_id": null, "entity_metadata": {"location": location}}))
        }
        Some(IN_VOICE) => {
            let found = state.rooms_of(guild).find(|it| Some(it.id) == channel && objects::channel_type(it) == VOICE);
            let room = found.ok_or_else(|| invalid("channel_id", "Must be a voice channel."))?;
            permissions::require(permissions::in_room(state, room, call.bot), CREATE_EVENTS | CONNECT)?;
            Ok(json!({"entity_type": IN_VOICE, "channel_id": room.id.to_string(), "entity_metadata": null}))
        }
        _ => Err(invalid("entity_type", "Value must be one of {2, 3}.")),
    }
}

pub fn create(state: &mut State, call: &Call) -> Outcome {
    let mut guild = guild_with(state, call, CREATE_EVENTS)?;
    let (name, description) = (sized(call.body, "name", 1..=100)?, sized(call.body, "description", 0..=1000)?);
    let start = clock::from_iso(text(call.body, "/scheduled_start_time")).filter(|start| *start > clock::now());
    let start = start.ok_or_else(|| invalid("scheduled_start_time", "Cannot schedule event in the past."))?;
    let end = call.body.get("scheduled_end_time").and_then(Value::as_str).map(|end| {
        let end = clock::from_iso(end).filter(|end| *end > start);
        end.ok_or_else(|| invalid("scheduled_end_time", "Cannot schedule event to end before starting."))
    });
    let end = end.transpose()?;
    let has_image = call.body.get("image").is_some_and(|image| !image.is_null());
    let image = has_image.then(|| files::image(call.body, "image", MAX_IMAGE_BYTES)).transpose()?;
    if guild.events.len() >= MAX_EVENTS {
        return Err(TOO_MANY_EVENTS.into());
    }
    let common = json!({
        "id": clock::snowflake().to_string(), "guild_id": guild.id.to_string(), "name": name,
        "description": Some(description).filter(|it| !it.is_empty()), "image": image.map(|_| secret()),
        "creator_id": call.bot.discord.to_string(), "creator": objects::user(call.bot), "status": 1,
        "scheduled_start_time": clock::iso(start), "scheduled_end_time": end.map(clock::iso),
        "privacy_level": bounded(call.body, "privacy_level", 2..=2, 0)?, "entity_id": null, "recurrence_rule": null,
        "guild_scheduled_event_exceptions": [],
    });
    let event = merged(common, venue(state, &guild, call, end.is_some())?);
    guild.events.push(event.clone());
    state.save_chat(&guild);
    events::broadcast(state, &guild, GUILD_SCHEDULED_EVENTS, "GUILD_SCHEDULED_EVENT_CREATE", event.clone());
    call.acted(state, None, &format!("{name}{}", if has_image { " with image" } else { "" }));
    Ok(event)
}
