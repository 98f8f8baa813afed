//! A guild's roles.

use std::cmp::Reverse;

use postern_chat::tools::Plan;
use postern_policy::Id;
use serde_json::{Value, json};
use serenity::model::Permissions;

use super::{
    Call, Checked, Outcome,
    arguments::{self, ensure},
    checked,
    server::{Server, rank},
};
use crate::{ids::Typed, payload::merged, permissions, rest::Request, wire};

/// What a call sets of a role.
pub(super) struct RoleFields<'a> {
    pub name: Option<&'a str>,
    pub color: &'a Option<String>,
    pub permissions: &'a Option<Vec<String>>,
}

impl RoleFields<'_> {
    /// The permissions of a role afterwards. Those that have no name here could not be listed, so they stay.
    pub(super) fn permissions_after(&self, before: Permissions) -> Outcome<Permissions> {
        let Some(names) = self.permissions else { return Ok(before) };
        Ok(arguments::permissions(names)? | before.difference(permissions::KNOWN))
    }

    fn body(&self, permissions: Option<Permissions>) -> Outcome<Value> {
        Ok(merged([json!({
            "name": self.name.map(arguments::name).transpose()?,
            "color": self.color.as_deref().map(arguments::color).transpose()?,
            "permissions": permissions.map(|permissions| permissions.bits()),
        })]))
    }
}

impl<'a> Call<'a> {
    pub(super) async fn list_roles(self) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        checked(server.plan(None, []), async move {
            let mut roles: Vec<_> = server.guild.roles.iter().collect();
            roles.sort_by_key(|role| Reverse(rank(role)));
            Ok(json!({"roles": roles.into_iter().map(shown).collect::<Vec<_>>()}))
        })
    }

    pub(super) async fn create_role(self, fields: RoleFields<'_>) -> Outcome<Checked<'a>> {
        // Left out, they would be copied from @everyone.
        let permissions = fields.permissions_after(Permissions::empty())?;
        let body = fields.body(Some(permissions))?;
        let server = self.server().await?;
        server.held().require(Permissions::MANAGE_ROLES | permissions)?;
        let request = Request::post(server.path("roles")).json(body);
        self.creating(server.plan(None, []), request, |id| json!({"role": id.map(Id::DiscordRole)}))
    }

    pub(super) async fn edit_role(self, id: Id, fields: RoleFields<'_>) -> Outcome<Checked<'a>> {
        let is_styled = fields.name.is_some() || fields.color.is_some();
        ensure(is_styled || fields.permissions.is_some(), "give `name`, `color` or `permissions`")?;
        let server = self.server().await?;
        let role = manageable(&server, id)?;
        ensure(!is_styled || role.id != server.guild.id.everyone_role(), "@everyone has only permissions to change")?;
        let after = fields.permissions_after(role.permissions)?;
        // Nobody may give or take away a permission that they lack.
        server.held().require(after.symmetric_difference(role.permissions))?;
        let body = fields.body(fields.permissions.as_ref().map(|_| after))?;
        self.changing(plan(&server, role), Request::patch(path(&server, role)).json(body), json!({"edited": id}))
    }

    pub(super) async fn delete_role(self, id: Id) -> Outcome<Checked<'a>> {
        let server = self.server().await?;
        let role = ordinary(&server, id)?;
        self.changing(plan(&server, role), Request::delete(path(&server, role)), json!({"deleted": id}))
    }
}

fn manageable(server: &Server, id: Id) -> Outcome<&wire::Role> {
    server.held().require(Permissions::MANAGE_ROLES)?;
    let role = server.role(id)?;
    server.require_above_role(role)?;
    Ok(role)
}

/// A role that the requester may manage, and that Discord does not hand out itself.
pub(super) fn ordinary(server: &Server, id: Id) -> Outcome<&wire::Role> {
    let role = manageable(server, id)?;
    let is_automatic = role.managed || role.id == server.guild.id.everyone_role();
    ensure(!is_automatic, &format!("the role {} is managed by Discord or an integration", role.name))?;
    Ok(role)
}

fn path(server: &Server, role: &wire::Role) -> String {
    server.path(&format!("roles/{}", role.id))
}

fn plan(server: &Server, role: &wire::Role) -> Plan {
    server.plan(Some(&format!("the role {}", role.name)), [role.id.typed()])
}

fn shown(role: &wire::Role) -> Value {
    merged([json!({
        "id": role.id.typed(),
        "name": role.name,
        "color": (role.color != 0).then(|| format!("#{:06x}", role.color)),
        "managed": role.managed.then_some(true),
        "permissions": permissions::names(role.permissions),
    })])
}
