//! REST handlers for the application, guilds, channels and members.

use serde_json::{Value, json};

use super::{
    account::DAILY_IDENTIFIES,
    gateway, objects, permissions,
    refusal::{
        INVALID_RECIPIENT, MISSING_ACCESS, UNKNOWN_CHANNEL, UNKNOWN_GUILD, UNKNOWN_MEMBER, UNKNOWN_USER,
        WRONG_CHANNEL_TYPE,
    },
    rest::Call,
};
use crate::{
    PlaceKind, Platform, avatar, clock,
    exchange::Outcome,
    json::{flag, integer, merged},
    state::{Community, Room, State},
};

pub fn room(state: &State, id: i64) -> Option<&Room> {
    state.rooms.values().find(|room| room.platform == Platform::Discord && room.id == id)
}

/// The channel in the path, with the bot's permissions there.
pub fn visible_room(state: &State, call: &Call) -> Outcome<(Room, u64)> {
    let room = room(state, call.resource).ok_or(UNKNOWN_CHANNEL)?;
    match permissions::in_room(state, room, call.bot) {
        0 => Err(MISSING_ACCESS.into()),
        granted => Ok((room.clone(), granted)),
    }
}

fn joined_guilds<'a>(state: &'a State, call: &Call) -> impl Iterator<Item = &'a Community> {
    state.chats_on(Platform::Discord).filter(|guild| guild.standing(call.bot).is_in())
}

pub fn joined_guild<'a>(state: &'a State, call: &Call) -> Outcome<&'a Community> {
    Ok(joined_guilds(state, call).find(|guild| guild.id == call.resource).ok_or(UNKNOWN_GUILD)?)
}

/// The guild in the path, if the bot has these permissions there.
pub fn guild_with(state: &State, call: &Call, needed: u64) -> Outcome<Community> {
    let guild = joined_guild(state, call)?;
    permissions::require(permissions::in_guild(guild, call.bot), needed)?;
    Ok(guild.clone())
}

pub fn visible_thread(state: &State, call: &Call) -> Outcome<Room> {
    let (room, _) = visible_room(state, call)?;
    if room.kind == PlaceKind::Thread { Ok(room) } else { Err(WRONG_CHANNEL_TYPE.into()) }
}

fn require_members_intent(state: &mut State, call: &Call) -> Outcome<()> {
    if state.discord_account(call.bot).server_members { Ok(()) } else { Err(MISSING_ACCESS.into()) }
}

/// The items with ids above the query's `after`, in order, up to its `limit`.
pub fn page(call: &Call, default_limit: i64, items: impl Iterator<Item = (i64, Value)>) -> Value {
    let mut items: Vec<_> = items.filter(|(id, _)| Some(*id) > integer(call.query, "/after")).collect();
    items.sort_by_key(|(id, _)| *id);
    let limit = integer(call.query, "/limit").unwrap_or(default_limit);
    items.into_iter().take(limit.try_into().unwrap_or_default()).map(|(_, item)| item).collect()
}

pub fn gateway(state: &mut State, call: &Call) -> Outcome {
    Ok(json!({"url": gateway::url(&call.host, "gateway", state.discord_account(call.bot).heartbeat_ms)}))
}

pub fn bot_gateway(state: &mut State, call: &Call) -> Outcome {
    let url = gateway(state, call)?;
    let account = state.discord_account(call.bot).age();
    let limit = json!({
        "total": DAILY_IDENTIFIES, "remaining": account.identifies_left,
        "reset_after": account.identifies_reset - clock::now(), "max_concurrency": account.max_concurrency,
    });
    Ok(merged(url, json!({"shards": account.shards, "session_start_limit": limit})))
}

pub fn application(state: &mut State, call: &Call) -> Outcome {
    let flags = state.discord_account(call.bot).flags();
    Ok(json!({
        "id": call.bot.discord.to_string(), "name": call.bot.label, "description": "", "icon": null, "type": null,
        "bot": objects::user(call.bot), "bot_public": true, "bot_require_code_grant": false,
        "owner": state.people().next().map(|owner| objects::user(owner)), "team": null,
        "flags": flags, "flags_new": flags.to_string(), "verify_key": "0".repeat(64), "redirect_uris": [],
        "interactions_endpoint_url": null, "role_connections_verification_url": null,
        "approximate_guild_count": joined_guilds(state, call).count(), "approximate_user_install_count": 0,
        "approximate_user_authorization_count": 0, "explicit_content_filter": 0, "eligible_oauth2_scopes": [],
    }))
}

pub fn user(state: &mut State, call: &Call) -> Outcome {
    let user = state.user_by_id(Platform::Discord, call.resource).ok_or(UNKNOWN_USER)?;
    Ok(objects::user(&user))
}

pub fn own_guilds(state: &mut State, call: &Call) -> Outcome {
    let summary = |guild: &Community| {
        json!({
            "id": guild.id.to_string(), "name": guild.label, "banner": null, "owner": false,
            "icon": avatar::key(guild.id),
            "permissions": permissions::in_guild(guild, call.bot).to_string(), "features": [],
        })
    };
    Ok(page(call, 200, joined_guilds(state, call).map(|guild| (guild.id, summary(guild)))))
}

pub fn open_dm(state: &mut State, call: &Call) -> Outcome {
    let person = integer(call.body, "/recipient_id").and_then(|id| state.user_by_id(Platform::Discord, id));
    let room = state.open_dm(Platform::Discord, call.bot, &person.filter(|it| !it.is_bot()).ok_or(INVALID_RECIPIENT)?);
    Ok(objects::channel(state, &room))
}

pub fn channel(state: &mut State, call: &Call) -> Outcome {
    Ok(objects::channel(state, &visible_room(state, call)?.0))
}

pub fn thread_members(state: &mut State, call: &Call) -> Outcome {
    require_members_intent(state, call)?;
    let thread = visible_thread(state, call)?;
    Ok(page(call, 100, thread.members.iter().map(|user| (user.discord, objects::thread_member(&thread, user)))))
}

pub fn thread_member(state: &mut State, call: &Call) -> Outcome {
    let thread = visible_thread(state, call)?;
    let user = thread.members.iter().find(|user| user.discord == call.item).ok_or(UNKNOWN_MEMBER)?;
    let guild = state.chat_of(&thread).filter(|_| flag(call.query, "/with_member") == Some(true));
    let member = guild.map(|guild| json!({"member": objects::member(guild, user)}));
    Ok(merged(objects::thread_member(&thread, user), member.into()))
}

pub fn guild(state: &mut State, call: &Call) -> Outcome {
    let guild = joined_guild(state, call)?;
    let counts = json!({"approximate_member_count": guild.present().count(), "approximate_presence_count": 1});
    Ok(merged(objects::guild(guild), (flag(call.query, "/with_counts") == Some(true)).then_some(counts).into()))
}

pub fn channels(state: &mut State, call: &Call) -> Outcome {
    Ok(objects::channels(state, joined_guild(state, call)?))
}

pub fn threads(state: &mut State, call: &Call) -> Outcome {
    let threads = objects::visible_threads(state, joined_guild(state, call)?, call.bot);
    Ok(json!({"threads": threads, "members": [], "has_more": false}))
}

pub fn roles(state: &mut State, call: &Call) -> Outcome {
    Ok(objects::roles(joined_guild(state, call)?))
}

pub fn members(state: &mut State, call: &Call) -> Outcome {
    require_members_intent(state, call)?;
    let guild = joined_guild(state, call)?;
    Ok(page(call, 1, guild.present().map(|member| (member.user.discord, objects::member(guild, &member.user)))))
}

pub fn member(state: &mut State, call: &Call) -> Outcome {
    let guild = joined_guild(state, call)?;
    let member = guild.present().find(|member| member.user.discord == call.item).ok_or(UNKNOWN_MEMBER)?;
    Ok(objects::member(guild, &member.user))
}
