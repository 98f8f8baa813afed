//! How a bot comes into a guild, learns who brought it, and leaves.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    events, objects,
    permissions::{self, MANAGE_GUILD, VIEW_AUDIT_LOG},
    refusal::bounded,
    resources::{guild_with, joined_guild},
    rest::Call,
};
use crate::{
    Platform, Standing,
    exchange::Outcome,
    json::integer,
    state::{Community, State, User},
};

const BOT_ADD: i64 = 28;

/// The guilds to which a person can add a bot.
pub fn managed_by<'a>(state: &'a State, person: &'a User) -> impl Iterator<Item = &'a Community> {
    let joined = state.chats_on(Platform::Discord).filter(|guild| guild.standing(person).is_in());
    joined.filter(|guild| permissions::in_guild(guild, person) & MANAGE_GUILD != 0)
}

/// The bot's own role gets those of the `asked` permissions that the person has.
pub fn install(state: &mut State, before: &Community, bot: &Arc<User>, by: &Arc<User>, asked: u64) {
    let (mut guild, was_in) = (before.clone(), before.standing(bot).is_in());
    if !was_in {
        guild.set_standing_by(bot, Standing::Member, by);
    }
    let role = guild.role(&format!("{}-role", bot.name));
    role.permissions = asked & permissions::in_guild(before, by);
    let role = role.clone();
    state.save_chat(&guild);
    if was_in {
        events::role_changed(state, &guild, &role, "UPDATE");
    } else {
        events::member_changed(state, before, &guild, bot);
    }
}

pub fn leave(state: &mut State, call: &Call) -> Outcome {
    let before = joined_guild(state, call)?.clone();
    let mut guild = before.clone();
    guild.set_standing(call.bot, Standing::Left);
    state.save_chat(&guild);
    events::member_changed(state, &before, &guild, call.bot);
    Ok(Value::Null)
}

/// It holds only the additions of bots, newest first.
pub fn audit_log(state: &mut State, call: &Call) -> Outcome {
    let guild = guild_with(state, call, VIEW_AUDIT_LOG)?;
    let limit = bounded(call.query, "limit", 1..=100, 50)? as usize;
    let admits = |filter, value| integer(call.query, filter).is_none_or(|wanted| wanted == value);
    let ids = integer(call.query, "/after").unwrap_or(0).saturating_add(1)
        ..integer(call.query, "/before").unwrap_or(i64::MAX);
    let found = guild.additions.iter().rev().filter(|it| {
        admits("/action_type", BOT_ADD)
            && admits("/user_id", it.by.discord)
            && admits("/target_id", it.bot.discord)
            && ids.contains(&it.id)
    });
    let found: Vec<_> = found.take(limit).collect();
    let entries = found.iter().map(|it| {
        json!({
            "id": it.id.to_string(), "action_type": BOT_ADD,
            "user_id": it.by.discord.to_string(), "target_id": it.bot.discord.to_string(),
        })
    });
    let named =
        state.users.values().filter(|user| found.iter().any(|it| it.by.name == user.name || it.bot.name == user.name));
    Ok(json!({
        "audit_log_entries": entries.collect::<Value>(), "users": named.map(|it| objects::user(it)).collect::<Value>(),
        "integrations": [], "webhooks": [], "guild_scheduled_events": [], "threads": [], "application_commands": [],
        "auto_moderation_rules": [],
    }))
}
