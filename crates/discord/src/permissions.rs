//! Discord's arithmetic of permissions.

use serenity::model::{
    Permissions,
    channel::ChannelType,
    id::{RoleId, UserId},
};

use crate::wire::{self, Channel, Guild, Member, Overwrite};

// Discord split these from MANAGE_MESSAGES after serenity's release.
pub(crate) const PIN_MESSAGES: Permissions = Permissions::from_bits_retain(1 << 51);
const BYPASS_SLOWMODE: Permissions = Permissions::from_bits_retain(1 << 52);
const NEWER: [(&str, Permissions); 2] = [("PIN_MESSAGES", PIN_MESSAGES), ("BYPASS_SLOWMODE", BYPASS_SLOWMODE)];

/// Those that have a [name](names).
pub(crate) const KNOWN: Permissions = Permissions::all().union(PIN_MESSAGES).union(BYPASS_SLOWMODE);
const EVERYTHING: Permissions = Permissions::from_bits_retain(u64::MAX);

const PART_OF_POSTING: Permissions = Permissions::ATTACH_FILES
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::SEND_TTS_MESSAGES)
    .union(Permissions::MENTION_EVERYONE);

/// What a member may do in a channel with these overwrites, or in the guild at large with none.
pub(crate) fn of_member(guild: &Guild, user: UserId, member: &Member, overwrites: &[Overwrite]) -> Permissions {
    let everyone = guild.id.everyone_role();
    let held: Vec<RoleId> = member.roles.iter().flatten().copied().filter(|&role| role != everyone).collect();
    let roles = guild.roles.iter().filter(|role| role.id == everyone || held.contains(&role.id));
    let mut permissions: Permissions = roles.map(|role| role.permissions).collect();
    if guild.owner_id == Some(user) || permissions.contains(Permissions::ADMINISTRATOR) {
        return EVERYTHING;
    }

    // Within a layer any allow beats any deny.
    let layers: [&dyn Fn(&Overwrite) -> bool; 3] = [
        &|overwrite| overwrite.is_for_role(everyone),
        &|overwrite| held.iter().any(|&role| overwrite.is_for_role(role)),
        &|overwrite| overwrite.is_for_member(user),
    ];
    for applies in layers {
        let layer = overwrites.iter().filter(|overwrite| applies(overwrite));
        permissions.remove(layer.clone().map(|overwrite| overwrite.deny).collect());
        permissions.insert(layer.map(|overwrite| overwrite.allow).collect());
    }

    if member.timed_out_until().is_some() || member.pending == Some(true) {
        permissions &= Permissions::VIEW_CHANNEL | Permissions::READ_MESSAGE_HISTORY;
    }
    permissions
}

/// The same in a channel, or in a thread of `parent`, less what the lack of another permission voids.
/// A private thread [may need membership](needs_membership) as well.
pub(crate) fn in_channel(
    guild: &Guild,
    user: UserId,
    member: &Member,
    channel: &Channel,
    parent: Option<&Channel>,
) -> Permissions {
    let governing = if wire::is_thread(channel.kind) { parent } else { Some(channel) };
    // Overwrites that Discord did not give may hide it.
    let Some(overwrites) = governing.and_then(|it| it.permission_overwrites.as_ref()) else {
        return Permissions::empty();
    };
    let mut permissions = of_member(guild, user, member, overwrites);
    if !permissions.view_channel() {
        return Permissions::empty();
    }
    if matches!(channel.kind, ChannelType::Voice | ChannelType::Stage) && !permissions.connect() {
        return Permissions::VIEW_CHANNEL;
    }
    if !permissions.contains(to_post(channel.kind)) {
        permissions.remove(PART_OF_POSTING);
    }
    permissions
}

/// Whether every member can read a channel, or a thread of `parent`, whatever roles they have.
pub(crate) fn is_open_to_all(guild: &Guild, channel: &Channel, parent: Option<&Channel>) -> bool {
    let Some(overwrites) = &parent.unwrap_or(channel).permission_overwrites else { return false };
    let mut to_read = Permissions::VIEW_CHANNEL | Permissions::READ_MESSAGE_HISTORY;
    to_read.set(Permissions::CONNECT, matches!(channel.kind, ChannelType::Voice | ChannelType::Stage));
    let everyone = guild.id.everyone_role();
    let granted = guild.roles.iter().filter(|role| role.id == everyone).map(|role| role.permissions);
    let allowed =
        overwrites.iter().filter(|overwrite| overwrite.is_for_role(everyone)).map(|overwrite| overwrite.allow);
    channel.kind != ChannelType::PrivateThread
        && granted.chain(allowed).collect::<Permissions>().contains(to_read)
        && !overwrites.iter().any(|overwrite| overwrite.deny.intersects(to_read))
}

/// Whether someone who holds these sees such a channel only as one of its members.
pub(crate) fn needs_membership(kind: ChannelType, held: Permissions) -> bool {
    kind == ChannelType::PrivateThread && held.view_channel() && !held.manage_threads()
}

pub(crate) fn to_post(kind: ChannelType) -> Permissions {
    if wire::is_thread(kind) { Permissions::SEND_MESSAGES_IN_THREADS } else { Permissions::SEND_MESSAGES }
}

/// As Discord's documents spell them.
pub(crate) fn names(permissions: Permissions) -> Vec<&'static str> {
    let newer = NEWER.into_iter().filter(|&(_, permission)| permissions.contains(permission));
    permissions.iter_names().chain(newer).map(|(name, _)| name).collect()
}

pub(crate) fn named(name: &str) -> Option<Permissions> {
    let name = name.to_uppercase();
    Permissions::from_name(&name).or_else(|| Some(NEWER.into_iter().find(|&(newer, _)| newer == name)?.1))
}
