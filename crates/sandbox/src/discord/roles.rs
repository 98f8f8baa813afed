//! Making, changing and deleting roles.

use serde_json::{Value, json};

use super::{
    events, intents, objects,
    permissions::{self, MANAGE_ROLES},
    refusal::{INVALID_ROLE, TOO_MANY_ROLES, UNKNOWN_ROLE, bounded, sized},
    resources::{guild_with, joined_guild},
    rest::Call,
};
use crate::{
    clock,
    exchange::Outcome,
    json::flag,
    state::{Community, GuildRole, State, name_for},
};

const MAX_ROLES: usize = 250;

fn find(guild: &Community, id: i64) -> Outcome<&GuildRole> {
    Ok(guild.all_roles().find(|role| role.id == id).ok_or(UNKNOWN_ROLE)?)
}

/// A role that the bot can give, take or delete: below its own, and neither `@everyone` nor a bot's.
pub fn assignable<'a>(guild: &'a Community, call: &Call, id: i64) -> Outcome<&'a GuildRole> {
    let role = find(guild, id)?;
    permissions::require(permissions::in_guild(guild, call.bot), MANAGE_ROLES)?;
    permissions::require_above_role(guild, call.bot, role)?;
    if role.id == guild.id || role.bot.is_some() { Err(INVALID_ROLE.into()) } else { Ok(role) }
}

/// The role with a request's changes. A bot can add only permissions that it has.
fn revised(guild: &Community, call: &Call, role: &GuildRole) -> Outcome<GuildRole> {
    let granted = bounded(call.body, "permissions", 0..=i64::MAX, role.permissions as i64)? as u64;
    permissions::require(permissions::in_guild(guild, call.bot), granted & !role.permissions)?;
    let is_named = call.body.get("name").is_some_and(|name| !name.is_null()) && role.id != guild.id;
    let color = bounded(call.body, "color", 0..=0xFF_FFFF, role.color)?;
    Ok(GuildRole {
        label: if is_named { sized(call.body, "name", 1..=100)? } else { &role.label }.to_owned(),
        permissions: granted,
        color: bounded(call.body.get("colors").unwrap_or(&Value::Null), "primary_color", 0..=0xFF_FFFF, color)?,
        hoist: flag(call.body, "/hoist").unwrap_or(role.hoist),
        mentionable: flag(call.body, "/mentionable").unwrap_or(role.mentionable),
        ..role.clone()
    })
}

fn save(state: &mut State, call: &Call, guild: &Community, role: &GuildRole, change: &str) -> Value {
    state.save_chat(guild);
    events::role_changed(state, guild, role, change);
    call.acted(state, None, &role.label);
    objects::role(role)
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    find(joined_guild(state, call)?, call.item).map(objects::role)
}

/// Unless it is given others, a new role has the permissions of `@everyone`.
pub fn create(state: &mut State, call: &Call) -> Outcome {
    let mut guild = guild_with(state, call, MANAGE_ROLES)?;
    if guild.all_roles().count() >= MAX_ROLES {
        return Err(TOO_MANY_ROLES.into());
    }
    let role = revised(&guild, call, &GuildRole::new(clock::snowflake(), "new role", guild.everyone.permissions))?;
    guild.roles.insert(name_for(&guild.roles, &role.label, "role", role.id), role.clone());
    Ok(save(state, call, &guild, &role, "CREATE"))
}

pub fn update(state: &mut State, call: &Call) -> Outcome {
    let mut guild = guild_with(state, call, MANAGE_ROLES)?;
    let role = find(&guild, call.item)?;
    permissions::require_above_role(&guild, call.bot, role)?;
    let role = revised(&guild, call, role)?;
    guild.replace_role(&role);
    Ok(save(state, call, &guild, &role, "UPDATE"))
}

/// Discord announces no change to the members who had it.
pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let mut guild = joined_guild(state, call)?.clone();
    let GuildRole { id, label, .. } = assignable(&guild, call, call.item)?.clone();
    guild.roles.retain(|_, role| role.id != id);
    guild.members.values_mut().for_each(|member| member.roles.retain(|held| *held != id));
    state.rooms.values_mut().for_each(|room| room.overwrites.retain(|overwrite| overwrite.id != id));
    state.save_chat(&guild);
    events::broadcast(state, &guild, intents::GUILDS, "GUILD_ROLE_DELETE", json!({"role_id": id.to_string()}));
    call.acted(state, None, &label);
    Ok(Value::Null)
}
