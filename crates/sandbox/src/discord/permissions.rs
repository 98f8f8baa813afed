//! Who may do what in a Discord guild and its channels.

use super::{
    channels::{CATEGORY, FORUM},
    objects::channel_type,
    refusal::{
        CANNOT_MESSAGE, MISSING_ACCESS, MISSING_PERMISSIONS, NO_MUTUAL_GUILD, NOT_A_TEXT_CHANNEL, Refusal,
        THREAD_LOCKED,
    },
};
use crate::{
    PlaceKind, Platform, Standing,
    state::{Community, GuildRole, Room, State, User},
};

pub const KICK_MEMBERS: u64 = 1 << 1;
pub const BAN_MEMBERS: u64 = 1 << 2;
pub const ADMINISTRATOR: u64 = 1 << 3;
pub const MANAGE_CHANNELS: u64 = 1 << 4;
pub const MANAGE_GUILD: u64 = 1 << 5;
pub const ADD_REACTIONS: u64 = 1 << 6;
pub const VIEW_AUDIT_LOG: u64 = 1 << 7;
pub const VIEW_CHANNEL: u64 = 1 << 10;
pub const SEND_MESSAGES: u64 = 1 << 11;
pub const MANAGE_MESSAGES: u64 = 1 << 13;
pub const ATTACH_FILES: u64 = 1 << 15;
pub const READ_MESSAGE_HISTORY: u64 = 1 << 16;
pub const MENTION_EVERYONE: u64 = 1 << 17;
pub const CONNECT: u64 = 1 << 20;
pub const MANAGE_NICKNAMES: u64 = 1 << 27;
pub const MANAGE_ROLES: u64 = 1 << 28;
const MANAGE_GUILD_EXPRESSIONS: u64 = 1 << 30;
const MANAGE_EVENTS: u64 = 1 << 33;
pub const MANAGE_THREADS: u64 = 1 << 34;
pub const CREATE_PUBLIC_THREADS: u64 = 1 << 35;
pub const CREATE_PRIVATE_THREADS: u64 = 1 << 36;
const SEND_MESSAGES_IN_THREADS: u64 = 1 << 38;
pub const MODERATE_MEMBERS: u64 = 1 << 40;
pub const CREATE_GUILD_EXPRESSIONS: u64 = 1 << 43;
pub const CREATE_EVENTS: u64 = 1 << 44;
pub const SEND_POLLS: u64 = 1 << 49;
pub const PIN_MESSAGES: u64 = 1 << 51;
const ALL: u64 = (1 << 53) - 1;
const TO_CONVERSE: u64 =
    VIEW_CHANNEL | SEND_MESSAGES | READ_MESSAGE_HISTORY | ADD_REACTIONS | ATTACH_FILES | SEND_POLLS;
const IN_DM: u64 = TO_CONVERSE | PIN_MESSAGES;
/// What `@everyone` may do in a new guild.
pub const EVERYONE: u64 = TO_CONVERSE | CONNECT | MENTION_EVERYONE | CREATE_PUBLIC_THREADS | SEND_MESSAGES_IN_THREADS;
/// What the demo's moderators and its bot may do besides.
pub const MODERATOR: u64 = KICK_MEMBERS
    | BAN_MEMBERS
    | MODERATE_MEMBERS
    | MANAGE_NICKNAMES
    | MANAGE_MESSAGES
    | PIN_MESSAGES
    | MANAGE_CHANNELS
    | MANAGE_ROLES
    | CREATE_PRIVATE_THREADS;
/// What only its bot may.
pub const CREATOR: u64 = CREATE_EVENTS | MANAGE_EVENTS | CREATE_GUILD_EXPRESSIONS | MANAGE_GUILD_EXPRESSIONS;

pub fn require(granted: u64, needed: u64) -> Result<(), Refusal> {
    if granted & needed == needed { Ok(()) } else { Err(MISSING_PERMISSIONS) }
}

/// Of two roles in one position, the older is the higher.
fn rank(role: &GuildRole) -> (i64, i64) {
    (role.position, -role.id)
}

fn top_role<'a>(guild: &'a Community, user: &User) -> &'a GuildRole {
    let held = guild.roles.values().filter(|role| guild.roles_of(user).contains(&role.id));
    held.max_by_key(|role| rank(role)).unwrap_or(&guild.everyone)
}

/// Not even an administrator reaches a role that is as high as their own.
pub fn require_above_role(guild: &Community, bot: &User, role: &GuildRole) -> Result<(), Refusal> {
    if rank(top_role(guild, bot)) > rank(role) { Ok(()) } else { Err(MISSING_PERMISSIONS) }
}

pub fn require_above_member(guild: &Community, bot: &User, member: &User) -> Result<(), Refusal> {
    if guild.owner.name == member.name {
        Err(MISSING_PERMISSIONS)
    } else {
        require_above_role(guild, bot, top_role(guild, member))
    }
}

/// A member's permissions before any channel's overwrites.
pub fn in_guild(guild: &Community, user: &User) -> u64 {
    let roles = guild.roles.values().filter(|role| guild.roles_of(user).contains(&role.id));
    let granted = roles.fold(guild.everyone.permissions, |granted, role| granted | role.permissions);
    match guild.standing(user) {
        _ if guild.owner.name == user.name || granted & ADMINISTRATOR != 0 => ALL,
        Standing::Restricted => granted & (VIEW_CHANNEL | READ_MESSAGE_HISTORY),
        _ => granted,
    }
}

/// Someone's permissions in a place: none if they can't see it.
pub fn in_room(state: &State, room: &Room, user: &User) -> u64 {
    let Some(guild) = state.chat_of(room) else { return if room.has_member(user) { IN_DM } else { 0 } };
    let mut granted = in_guild(guild, user);
    match guild.standing(user) {
        Standing::Left | Standing::Kicked => return 0,
        _ if granted == ALL => return ALL,
        _ => {}
    }
    let overwrites = &state.parent_of(room).unwrap_or(room).overwrites;
    for layer in [&[guild.id], guild.roles_of(user), &[user.discord]] {
        let applying = overwrites.iter().filter(|overwrite| layer.contains(&overwrite.id));
        let (allow, deny) = applying.fold((0, 0), |(allow, deny), it| (allow | it.allow, deny | it.deny));
        granted = granted & !deny | allow;
    }
    if guild.standing(user) == Standing::Restricted {
        granted &= VIEW_CHANNEL | READ_MESSAGE_HISTORY;
    }
    let shut_out = room.private && !room.has_member(user) && granted & MANAGE_THREADS == 0;
    if granted & VIEW_CHANNEL == 0 || shut_out { 0 } else { granted }
}

/// Someone's permissions in a place where they may write, or why they may not.
pub fn to_write(state: &State, room: &Room, user: &User) -> Result<u64, Refusal> {
    let granted = in_room(state, room, user);
    let needed = if room.kind == PlaceKind::Thread { SEND_MESSAGES_IN_THREADS } else { SEND_MESSAGES };
    let has_both = |guild: &Community| room.members.iter().all(|member| guild.standing(member).is_in());
    // Whoever wrote to the bot can be answered, so that the demo's stranger can be too.
    let is_reachable = || state.chats_on(Platform::Discord).any(has_both) || state.messages(room).next().is_some();
    match room.kind {
        _ if granted == 0 => Err(MISSING_ACCESS),
        _ if granted & needed == 0 => Err(MISSING_PERMISSIONS),
        PlaceKind::Channel if matches!(channel_type(room), CATEGORY | FORUM) => Err(NOT_A_TEXT_CHANNEL),
        PlaceKind::Thread if room.closed && granted & MANAGE_THREADS == 0 => Err(THREAD_LOCKED),
        PlaceKind::Dm if room.closed => Err(CANNOT_MESSAGE),
        PlaceKind::Dm if !is_reachable() => Err(NO_MUTUAL_GUILD),
        _ => Ok(granted),
    }
}
