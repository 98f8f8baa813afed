//! Finding and moderating a guild's members.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::{Value, json};

use super::{
    edits, events, objects,
    permissions::{self, ADMINISTRATOR, BAN_MEMBERS, KICK_MEMBERS, MANAGE_NICKNAMES, MANAGE_ROLES, MODERATE_MEMBERS},
    refusal::{
        MISSING_PERMISSIONS, UNKNOWN_BAN, UNKNOWN_MEMBER, UNKNOWN_USER, UNKNOWN_VOICE_STATE, bounded, invalid, sized,
    },
    resources::{self, guild_with, joined_guild},
    rest::Call,
    roles,
};
use crate::{
    Platform, Standing, clock,
    exchange::Outcome,
    json::{integer, list},
    state::{Community, State, User},
};

const DAY_SECONDS: i64 = 86_400;
const MAX_TIME_OUT_MS: i64 = 28 * DAY_SECONDS * 1000;

/// The guild and the member in the path, if the bot has these permissions.
fn in_path(state: &State, call: &Call, needed: u64) -> Outcome<(Community, Arc<User>)> {
    let guild = guild_with(state, call, needed)?;
    let user = guild.present().find(|member| member.user.discord == call.item).ok_or(UNKNOWN_MEMBER)?.user.clone();
    Ok((guild, user))
}

/// Stores and announces a change to one member. The record names them, and then `what`.
fn save(state: &mut State, call: &Call, guild: &Community, user: &User, what: &str) -> Value {
    if let Some(before) = state.chats.insert(guild.name.clone(), guild.clone()) {
        events::member_changed(state, &before, guild, user);
    }
    call.acted(state, None, format!("{} {what}", user.name).trim_end());
    Value::Null
}

/// By the start of a name. Unlike listing, it needs no intent.
pub fn search(state: &mut State, call: &Call) -> Outcome {
    let guild = joined_guild(state, call)?;
    let start = sized(call.query, "query", 1..=100)?.to_lowercase();
    let found = guild.present().filter(|member| {
        let mut names = [&member.user.username, &member.user.label].into_iter().chain(&member.nick);
        names.any(|name| name.to_lowercase().starts_with(&start))
    });
    let limit = bounded(call.query, "limit", 1..=1000, 1)? as usize;
    Ok(found.take(limit).map(|member| objects::member(guild, &member.user)).collect())
}

pub fn voice_state(state: &mut State, call: &Call) -> Outcome {
    let guild = joined_guild(state, call)?;
    let member = guild.present().find(|member| member.user.discord == call.item).ok_or(UNKNOWN_VOICE_STATE)?;
    let channel = member.voice.and_then(|id| resources::room(state, id)).ok_or(UNKNOWN_VOICE_STATE)?;
    permissions::require(permissions::in_room(state, channel, call.bot), permissions::CONNECT)?;
    Ok(json!({
        "guild_id": guild.id.to_string(), "channel_id": channel.id.to_string(), "user_id": call.item.to_string(),
        "member": objects::member(guild, &member.user), "session_id": format!("{:032x}", call.item),
        "deaf": false, "mute": false, "self_deaf": false, "self_mute": false, "self_video": false,
        "self_stream": false, "suppress": false, "request_to_speak_timestamp": null,
    }))
}

/// Every role that is given or taken must be within the bot's reach. Those that stay need not.
fn set_roles(guild: &mut Community, call: &Call, user: &User, wanted: BTreeSet<i64>) -> Outcome<()> {
    permissions::require(permissions::in_guild(guild, call.bot), MANAGE_ROLES)?;
    let held: BTreeSet<i64> = guild.roles_of(user).iter().copied().collect();
    held.symmetric_difference(&wanted).try_for_each(|id| roles::assignable(guild, call, *id).map(drop))?;
    guild.members.entry(user.name.clone()).and_modify(|member| member.roles = wanted.into_iter().collect());
    Ok(())
}

fn time_out(guild: &mut Community, call: &Call, user: &Arc<User>, end: &Value) -> Outcome<()> {
    permissions::require(permissions::in_guild(guild, call.bot), MODERATE_MEMBERS)?;
    permissions::require_above_member(guild, call.bot, user)?;
    if permissions::in_guild(guild, user) & ADMINISTRATOR != 0 {
        return Err(MISSING_PERMISSIONS.into());
    }
    let until = end.as_str().and_then(clock::from_iso).filter(|until| *until <= clock::now() + MAX_TIME_OUT_MS);
    if until.is_none() && !end.is_null() {
        return Err(invalid("communication_disabled_until", "Invalid communication disabled timestamp"));
    }
    guild.set_standing_until(user, if until.is_some() { Standing::Restricted } else { Standing::Member }, until);
    Ok(())
}

/// Makes all the changes in the body, or none.
pub fn update(state: &mut State, call: &Call) -> Outcome {
    let (mut guild, user) = in_path(state, call, 0)?;
    if let Some(end) = call.body.get("communication_disabled_until") {
        time_out(&mut guild, call, &user, end)?;
    }
    if call.body.get("nick").is_some() {
        permissions::require(permissions::in_guild(&guild, call.bot), MANAGE_NICKNAMES)?;
        permissions::require_above_member(&guild, call.bot, &user)?;
        let nick = Some(sized(call.body, "nick", 0..=32)?.to_owned()).filter(|nick| !nick.is_empty());
        guild.members.entry(user.name.clone()).and_modify(|member| member.nick = nick);
    }
    if call.body.get("roles").is_some() {
        let ids = list(call.body, "/roles").iter().map(|id| integer(id, "").unwrap_or_default());
        let wanted = ids.filter(|id| *id != guild.id).collect();
        set_roles(&mut guild, call, &user, wanted)?;
    }
    let fields = ["communication_disabled_until", "nick", "roles"].into_iter().filter(|it| call.body.get(it).is_some());
    save(state, call, &guild, &user, &fields.collect::<Vec<_>>().join(" "));
    Ok(objects::member(&guild, &user))
}

pub fn add_role(state: &mut State, call: &Call) -> Outcome {
    toggle_role(state, call, true)
}

pub fn remove_role(state: &mut State, call: &Call) -> Outcome {
    toggle_role(state, call, false)
}

fn toggle_role(state: &mut State, call: &Call, held: bool) -> Outcome {
    let (mut guild, user) = in_path(state, call, MANAGE_ROLES)?;
    let role = roles::assignable(&guild, call, call.subitem)?.clone();
    let others = guild.roles_of(&user).iter().copied().filter(|id| *id != role.id);
    let wanted = others.chain(held.then_some(role.id)).collect();
    set_roles(&mut guild, call, &user, wanted)?;
    Ok(save(state, call, &guild, &user, &role.label))
}

pub fn kick(state: &mut State, call: &Call) -> Outcome {
    let (mut guild, user) = in_path(state, call, KICK_MEMBERS)?;
    permissions::require_above_member(&guild, call.bot, &user)?;
    guild.set_standing(&user, Standing::Left);
    Ok(save(state, call, &guild, &user, ""))
}

/// It also reaches someone who is not a member.
pub fn ban(state: &mut State, call: &Call) -> Outcome {
    let mut guild = guild_with(state, call, BAN_MEMBERS)?;
    let user = state.user_by_id(Platform::Discord, call.item).ok_or(UNKNOWN_USER)?;
    permissions::require_above_member(&guild, call.bot, &user)?;
    let days = bounded(call.body, "delete_message_days", 0..=7, 0)?;
    let seconds = bounded(call.body, "delete_message_seconds", 0..=7 * DAY_SECONDS, days * DAY_SECONDS)?;
    let since = clock::now() - seconds * 1000;
    for room in state.rooms_of(&guild).cloned().collect::<Vec<_>>() {
        let recent = state.messages(&room).filter(|message| message.is_by(&user) && message.at > since);
        recent.map(|message| message.id).collect::<Vec<_>>().into_iter().for_each(|id| edits::remove(state, &room, id));
    }
    guild.set_standing(&user, Standing::Kicked);
    Ok(save(state, call, &guild, &user, ""))
}

fn banned(state: &State, call: &Call) -> Outcome<(Community, Arc<User>)> {
    let guild = guild_with(state, call, BAN_MEMBERS)?;
    let user = state.user_by_id(Platform::Discord, call.item).filter(|user| guild.standing(user) == Standing::Kicked);
    Ok((guild, user.ok_or(UNKNOWN_BAN)?))
}

pub fn get_ban(state: &mut State, call: &Call) -> Outcome {
    Ok(json!({"user": objects::user(&banned(state, call)?.1), "reason": null}))
}

pub fn unban(state: &mut State, call: &Call) -> Outcome {
    let (mut guild, user) = banned(state, call)?;
    guild.set_standing(&user, Standing::Left);
    Ok(save(state, call, &guild, &user, ""))
}
