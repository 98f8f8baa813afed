//! Discord's arithmetic of permissions.

use serenity::model::{
    Permissions, Timestamp,
    channel::{PermissionOverwrite, PermissionOverwriteType},
    id::{RoleId, UserId},
};

use crate::wire::{Guild, Member};

/// What a member may do in a channel with these overwrites, or in the guild at large with none.
pub(crate) fn of_member(
    guild: &Guild,
    user: UserId,
    member: &Member,
    overwrites: &[PermissionOverwrite],
) -> Permissions {
    let everyone = guild.id.everyone_role();
    let holds = |role: RoleId| role != everyone && member.roles.iter().flatten().any(|&held| held == role);
    let roles = guild.roles.iter().filter(|role| role.id == everyone || holds(role.id));
    let mut permissions: Permissions = roles.map(|role| role.permissions).collect();
    if guild.owner_id == Some(user) || permissions.contains(Permissions::ADMINISTRATOR) {
        return Permissions::all();
    }

    // Within a layer any allow beats any deny.
    let layers: [&dyn Fn(PermissionOverwriteType) -> bool; 3] = [
        &|target| target == PermissionOverwriteType::Role(everyone),
        &|target| matches!(target, PermissionOverwriteType::Role(role) if holds(role)),
        &|target| target == PermissionOverwriteType::Member(user),
    ];
    for applies in layers {
        let layer = overwrites.iter().filter(|overwrite| applies(overwrite.kind));
        permissions.remove(layer.clone().map(|overwrite| overwrite.deny).collect());
        permissions.insert(layer.map(|overwrite| overwrite.allow).collect());
    }

    if member.communication_disabled_until.is_some_and(|until| until > Timestamp::now()) {
        permissions &= Permissions::VIEW_CHANNEL | Permissions::READ_MESSAGE_HISTORY;
    }
    permissions
}
