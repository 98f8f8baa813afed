//! Who belongs to which tenant.

use sea_orm::{FromQueryResult, Statement, entity::prelude::*};

use super::User;
use crate::{Actor, Result, Store, tenants};

/// What someone may do in a tenant. Each role includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum Role {
    Viewer,
    Editor,
    Admin,
}

/// A tenant, and someone's role in it.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Membership {
    pub tenant_id: String,
    pub tenant_name: String,
    pub suspended: bool,
    pub role: Role,
}

impl Store {
    /// Adds a tenant whose admin is `user`.
    pub async fn create_tenant_for(&self, user: &User, name: &str, actor: &Actor) -> Result<Membership> {
        let transaction = self.begin().await?;
        let tenant = tenants::insert(&transaction, name, actor).await?;
        transaction.execute_raw(self.joining(&tenant.id, user, Role::Admin)).await?;
        transaction.commit().await?;
        Ok(Membership { tenant_id: tenant.id, tenant_name: tenant.name, suspended: false, role: Role::Admin })
    }

    /// Gives a user a role in a tenant. False if there is no such tenant.
    pub async fn set_role(&self, tenant: &str, user: &User, role: Role, actor: &Actor) -> Result<bool> {
        let entry = actor.did(Some(tenant), "member.set_role", &user.name, &role.to_value());
        self.audited(self.joining(tenant, user, role), entry).await
    }

    /// A user's tenants, oldest first.
    pub async fn memberships(&self, user: &str) -> Result<Vec<Membership>> {
        let select = "SELECT tenant_id, name AS tenant_name, suspended, role
            FROM memberships JOIN tenants ON id = tenant_id WHERE user_id = $1 ORDER BY id";
        Ok(Membership::find_by_statement(self.sql(select, [user.into()])).all(&self.reader).await?)
    }

    pub(super) fn joining(&self, tenant: &str, user: &User, role: Role) -> Statement {
        let upsert = "INSERT INTO memberships (tenant_id, user_id, role) SELECT id, $2, $3 FROM tenants WHERE id = $1
            ON CONFLICT (tenant_id, user_id) DO UPDATE SET role = $3";
        self.sql(upsert, [tenant.into(), (&user.id).into(), role.into()])
    }
}
