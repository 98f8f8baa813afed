//! Who may do what in a Discord channel.

use super::refusal::{CANNOT_MESSAGE, MISSING_ACCESS, MISSING_PERMISSIONS, NO_MUTUAL_GUILD, Refusal, THREAD_LOCKED};
use crate::{
    PlaceKind, Platform, Standing,
    state::{Community, Room, State, User},
};

pub const ADMINISTRATOR: u64 = 1 << 3;
pub const VIEW_CHANNEL: u64 = 1 << 10;
const SEND_MESSAGES: u64 = 1 << 11;
pub const READ_MESSAGE_HISTORY: u64 = 1 << 16;
pub const MENTION_EVERYONE: u64 = 1 << 17;
const MANAGE_THREADS: u64 = 1 << 34;
pub const CREATE_PUBLIC_THREADS: u64 = 1 << 35;
const SEND_MESSAGES_IN_THREADS: u64 = 1 << 38;
const ALL: u64 = (1 << 51) - 1;
const IN_DM: u64 = VIEW_CHANNEL | SEND_MESSAGES | READ_MESSAGE_HISTORY;
/// What `@everyone` may do in a new guild.
pub const EVERYONE: u64 = IN_DM | MENTION_EVERYONE | CREATE_PUBLIC_THREADS | SEND_MESSAGES_IN_THREADS;

/// A member's permissions before any channel's overwrites.
pub fn in_guild(guild: &Community, user: &User) -> u64 {
    let roles = guild.roles.values().filter(|role| guild.roles_of(user).contains(&role.id));
    let granted = roles.fold(EVERYONE, |granted, role| granted | role.permissions);
    if guild.owner.name == user.name || granted & ADMINISTRATOR != 0 { ALL } else { granted }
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
        PlaceKind::Thread if room.closed && granted & MANAGE_THREADS == 0 => Err(THREAD_LOCKED),
        PlaceKind::Dm if room.closed => Err(CANNOT_MESSAGE),
        PlaceKind::Dm if !is_reachable() => Err(NO_MUTUAL_GUILD),
        _ => Ok(granted),
    }
}
