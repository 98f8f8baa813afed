//! The revisions of a tenant's policy. They never change, and each one's parent is the number before it.

use sea_orm::{FromQueryResult, IntoActiveModel, entity::prelude::*};

use crate::{Actor, Result, Store, now, storable};

/// One revision.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "revisions")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub tenant_id: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub number: i64,
    pub text: String,
    pub author: String,
    pub summary: String,
    pub widens: bool,
    pub created_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// A revision without its text.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Heading {
    pub number: i64,
    pub author: String,
    pub summary: String,
    pub widens: bool,
    pub created_at: i64,
}

/// A revision that is about to be published.
pub struct Draft<'a> {
    pub parent: i64,
    pub text: &'a str,
    pub summary: &'a str,
    pub widens: bool,
}

impl Store {
    /// Makes `draft` the head, and gives its number; `None` if its parent is no longer the head.
    pub async fn append_revision(&self, tenant: &str, draft: Draft<'_>, actor: &Actor) -> Result<Option<i64>> {
        let number = draft.parent + 1;
        let transaction = self.begin().await?;
        let swap = "UPDATE tenants SET revision = revision + 1 WHERE id = $1 AND revision = $2";
        if transaction.execute_raw(self.sql(swap, [tenant.into(), draft.parent.into()])).await?.rows_affected() == 0 {
            return Ok(None);
        }
        let revision = Model {
            tenant_id: tenant.to_owned(),
            number,
            text: draft.text.to_owned(),
            author: storable(&actor.name),
            summary: storable(draft.summary),
            widens: draft.widens,
            created_at: now(),
        };
        Entity::insert(revision.into_active_model()).exec_without_returning(&transaction).await?;
        actor
            .did(Some(tenant), "policy.publish", &format!("revision {number}"), draft.summary)
            .commit(transaction)
            .await?;
        Ok(Some(number))
    }

    /// One revision.
    pub async fn revision(&self, tenant: &str, number: i64) -> Result<Option<Model>> {
        Ok(Entity::find_by_id((tenant.to_owned(), number)).one(&self.reader).await?)
    }

    /// The revisions below the number `before`, newest first.
    pub async fn revisions(&self, tenant: &str, before: Option<i64>, limit: u32) -> Result<Vec<Heading>> {
        let select = "SELECT number, author, summary, widens, created_at FROM revisions
            WHERE tenant_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3";
        let values = [tenant.into(), before.unwrap_or(i64::MAX).into(), i64::from(limit).into()];
        Ok(Heading::find_by_statement(self.sql(select, values)).all(&self.reader).await?)
    }
}
