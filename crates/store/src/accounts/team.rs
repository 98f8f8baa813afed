//! A tenant's people, of whom one is always an admin.

use sea_orm::{ActiveEnum, ConnectionTrait, FromQueryResult};

use super::Role;
use crate::{Actor, Result, Store, storable};

const SELECT: &str = "SELECT id, name, role FROM memberships JOIN users ON id = user_id WHERE tenant_id = $1";

/// One of a tenant's people.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct TeamMember {
    pub id: String,
    pub name: String,
    pub role: Role,
}

/// How a change to a team ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TeamChange {
    Done,
    NoSuchMember,
    LastAdmin,
}

impl Store {
    /// A tenant's people, from just after the user `after`.
    pub async fn team(&self, tenant: &str, after: Option<&str>, limit: u32) -> Result<Vec<TeamMember>> {
        let values = [tenant.into(), storable(after.unwrap_or_default()).into(), i64::from(limit).into()];
        let select = self.sql(&format!("{SELECT} AND id > $2 ORDER BY id LIMIT $3"), values);
        Ok(TeamMember::find_by_statement(select).all(&self.reader).await?)
    }

    /// Changes a member's role or, with `None`, removes them with their API tokens.
    pub async fn change_member(
        &self,
        tenant: &str,
        user: &str,
        role: Option<Role>,
        actor: &Actor,
    ) -> Result<TeamChange> {
        let transaction = self.begin_for(tenant).await?;
        let about = |text: &str| self.sql(text, [tenant.into(), user.into()]);
        let member = TeamMember::find_by_statement(about(&format!("{SELECT} AND id = $2"))).one(&transaction).await?;
        let Some(member) = member else { return Ok(TeamChange::NoSuchMember) };
        if member.role == Role::Admin && role != Some(Role::Admin) {
            let others = about(&format!("{SELECT} AND id <> $2 AND role = 'admin' LIMIT 1"));
            if transaction.query_one_raw(others).await?.is_none() {
                return Ok(TeamChange::LastAdmin);
            }
            transaction.execute_raw(about("DELETE FROM invitations WHERE tenant_id = $1 AND user_id = $2")).await?;
        }
        let (write, action) = match role {
            Some(role) => {
                let update = "UPDATE memberships SET role = $3 WHERE tenant_id = $1 AND user_id = $2";
                (self.sql(update, [tenant.into(), user.into(), role.into()]), "member.set_role")
            }
            None => {
                transaction.execute_raw(about("DELETE FROM api_tokens WHERE tenant_id = $1 AND user_id = $2")).await?;
                (about("DELETE FROM memberships WHERE tenant_id = $1 AND user_id = $2"), "member.remove")
            }
        };
        let role = role.map(|role| role.to_value()).unwrap_or_default();
        actor.did(Some(tenant), action, &member.name, &role).commit_with(transaction, write).await?;
        Ok(TeamChange::Done)
    }
}
