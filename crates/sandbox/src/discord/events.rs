//! Which sessions hear of what.

use serde_json::{Value, json};

use super::{intents, objects, permissions};
use crate::{
    PlaceKind,
    json::merged,
    state::{Community, Message, Room, State, User},
};

/// Sends an event to those of a bot's sessions that cover `guild` and whose intents `wants` accepts.
fn dispatch(state: &mut State, bot: &User, guild: Option<i64>, wants: impl Fn(u64) -> bool, event: &str, data: &Value) {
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

pub fn message_created(state: &mut State, room: &Room, message: &Message) {
    let guild = state.chat_of(room);
    let origin: Value = guild.map(|guild| objects::message_origin(guild, &message.author)).into();
    let guild = guild.map(|guild| guild.id);
    let intent = if guild.is_some() { intents::GUILD_MESSAGES } else { intents::DIRECT_MESSAGES };
    let channel_type = json!({"channel_type": objects::channel_type(room)});
    let origin = merged(channel_type, origin);
    for bot in state.bots_near(room) {
        if permissions::in_room(state, room, &bot) == 0 {
            continue;
        }
        for with_content in [true, false] {
            let data = merged(objects::message(state, room, message, &bot, with_content), origin.clone());
            let wants = |asked| asked & intent != 0 && (asked & intents::MESSAGE_CONTENT != 0) == with_content;
            dispatch(state, &bot, guild, wants, "MESSAGE_CREATE", &data);
        }
    }
}

/// Announces a channel or thread. `change` is `CREATE` or `UPDATE`.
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
    for bot in before.bots() {
        for (position, role) in after.roles.values().enumerate().skip(before.roles.len()) {
            let data = merged(json!({"role": objects::role(role, position + 1)}), guild_id.clone());
            dispatch_guild(state, &bot, after.id, "GUILD_ROLE_CREATE", &data);
        }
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
