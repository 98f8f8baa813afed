//! Which sessions hear of what.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{intents, objects, permissions};
use crate::{
    PlaceKind,
    json::{merged, without_nulls},
    state::{Community, GuildRole, Message, Room, State, User},
};

/// Sends an event to those of a bot's sessions that cover `guild` and whose intents `wants` accepts.
pub fn dispatch(
    state: &mut State,
    bot: &User,
    guild: Option<i64>,
    wants: impl Fn(u64) -> bool,
    event: &str,
    data: &Value,
) {
    let keep = state.keep;
    for session in &mut state.discord_account(bot).age().sessions {
        if session.covers(guild) && wants(session.intents) {
            session.dispatch(event, data, keep);
        }
    }
}

fn dispatch_guild(state: &mut State, bot: &User, guild: i64, event: &str, data: &Value) {
    dispatch(state, bot, Some(guild), |asked| asked & intents::GUILDS != 0, event, data);
}

/// Sends an event to every bot in a guild.
pub fn broadcast(state: &mut State, guild: &Community, intent: u64, event: &str, data: Value) {
    let data = merged(data, json!({"guild_id": guild.id.to_string()}));
    for bot in guild.bots() {
        dispatch(state, &bot, Some(guild.id), |asked| asked & intent != 0, event, &data);
    }
}

/// The bots that see a place, its guild, and the intent that its messages need.
fn audience(state: &State, room: &Room) -> (Vec<Arc<User>>, Option<i64>, u64) {
    let mut bots = state.bots_near(room);
    bots.retain(|bot| permissions::in_room(state, room, bot) != 0);
    let guild = state.chat_of(room).map(|guild| guild.id);
    (bots, guild, if guild.is_some() { intents::GUILD_MESSAGES } else { intents::DIRECT_MESSAGES })
}

/// Announces a message. `change` is `CREATE` or `UPDATE`.
pub fn message_changed(state: &mut State, room: &Room, message: &Message, change: &str) {
    let origin: Value = state.chat_of(room).map(|guild| objects::message_origin(guild, message)).into();
    let origin = merged(json!({"channel_type": objects::channel_type(room)}), origin);
    let (bots, guild, intent) = audience(state, room);
    for bot in bots {
        for with_content in [true, false] {
            let data = merged(objects::message(state, room, message, &bot, with_content), origin.clone());
            let wants = |asked| asked & intent != 0 && (asked & intents::MESSAGE_CONTENT != 0) == with_content;
            dispatch(state, &bot, guild, wants, &format!("MESSAGE_{change}"), &data);
        }
    }
}

pub fn message_deleted(state: &mut State, room: &Room, id: i64) {
    let (bots, guild, intent) = audience(state, room);
    let guild_id = guild.map(|id| id.to_string());
    let data = without_nulls(json!({"id": id.to_string(), "channel_id": room.id.to_string(), "guild_id": guild_id}));
    for bot in bots {
        dispatch(state, &bot, guild, |asked| asked & intent != 0, "MESSAGE_DELETE", &data);
    }
}

/// Announces a role. `change` is `CREATE` or `UPDATE`.
pub fn role_changed(state: &mut State, guild: &Community, role: &GuildRole, change: &str) {
    broadcast(state, guild, intents::GUILDS, &format!("GUILD_ROLE_{change}"), json!({"role": objects::role(role)}));
}

/// Announces a channel or thread. `change` is `CREATE`, `UPDATE` or `DELETE`.
pub fn room_changed(state: &mut State, room: &Room, change: &str) {
    let Some(guild) = state.chat_of(room).map(|guild| guild.id) else { return };
    let is_thread = room.kind == PlaceKind::Thread;
    let event = format!("{}_{change}", if is_thread { "THREAD" } else { "CHANNEL" });
    let is_new = (event == "THREAD_CREATE").then(|| json!({"newly_created": true}));
    let data = merged(objects::channel(state, room), is_new.into());
    for bot in state.bots_near(room) {
        if !is_thread || permissions::in_room(state, room, &bot) != 0 {
            dispatch_guild(state, &bot, guild, &event, &data);
        }
    }
}

/// Announces a change to one member's standing or roles, and any role that was made for it.
pub fn member_changed(state: &mut State, before: &Community, after: &Community, who: &User) {
    let guild_id = json!({"guild_id": after.id.to_string()});
    let (was_in, is_in) = (before.standing(who).is_in(), after.standing(who).is_in());
    after.roles.values().skip(before.roles.len()).for_each(|role| role_changed(state, before, role, "CREATE"));
    for bot in before.bots() {
        let event = match (was_in, is_in) {
            (true, true) => "GUILD_MEMBER_UPDATE",
            (false, true) => "GUILD_MEMBER_ADD",
            (true, false) => "GUILD_MEMBER_REMOVE",
            (false, false) => continue,
        };
        let wants = |asked| asked & intents::GUILD_MEMBERS != 0 || bot.name == who.name && is_in;
        dispatch(state, &bot, Some(after.id), wants, event, &merged(objects::member(after, who), guild_id.clone()));
    }
    if who.is_bot() && is_in && !was_in {
        let data = objects::whole_guild(state, after, who);
        dispatch_guild(state, who, after.id, "GUILD_CREATE", &data);
    } else if who.is_bot() && was_in && !is_in {
        dispatch_guild(state, who, after.id, "GUILD_DELETE", &json!({"id": after.id.to_string()}));
    }
}
