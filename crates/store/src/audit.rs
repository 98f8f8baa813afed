//! Who changed what.

use sea_orm::{IntoActiveModel, QueryOrder, QuerySelect, QueryTrait, entity::prelude::*};

use crate::{Result, Store, containing, new_id, now, storable};

/// Whoever makes a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    pub name: String,
    /// Acting as the installation's staff, not as one of a tenant's people.
    pub staff: bool,
}

impl Actor {
    /// One of a tenant's people, tokens or bots.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), staff: false }
    }

    /// One of the installation's staff.
    pub fn staff(name: impl Into<String>) -> Self {
        Self { name: name.into(), staff: true }
    }

    /// The record of this actor doing `action`, such as `bot.connect`, to `subject`.
    pub fn did(&self, tenant: Option<&str>, action: &str, subject: &str, detail: &str) -> Model {
        Model {
            id: new_id(),
            tenant_id: tenant.map(str::to_owned),
            at: now(),
            actor: storable(&self.name),
            by_staff: self.staff,
            action: action.to_owned(),
            subject: storable(subject),
            detail: storable(detail),
        }
    }
}

/// One change.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "audit")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub tenant_id: Option<String>,
    pub at: i64,
    pub actor: String,
    pub by_staff: bool,
    pub action: String,
    pub subject: String,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    pub(crate) async fn append(self, db: &impl ConnectionTrait) -> Result<()> {
        Entity::insert(self.into_active_model()).exec_without_returning(db).await?;
        Ok(())
    }

    /// Ends the transaction that made the change, with this record in it.
    pub(crate) async fn commit(self, transaction: sea_orm::DatabaseTransaction) -> Result<()> {
        self.append(&transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Ends a transaction with one last write and this record. If that changes no row, nothing is committed.
    pub(crate) async fn commit_with(
        self,
        transaction: sea_orm::DatabaseTransaction,
        write: sea_orm::Statement,
    ) -> Result<bool> {
        let changed = transaction.execute_raw(write).await?.rows_affected() > 0;
        if changed {
            self.commit(transaction).await?;
        }
        Ok(changed)
    }
}

impl Store {
    /// Records a change that has no transaction of its own.
    pub async fn record_audit(&self, entry: Model) -> Result<()> {
        entry.append(&self.writer).await
    }

    /// Runs one write and, if it changed a row, records `entry` with it.
    pub(crate) async fn audited(&self, write: sea_orm::Statement, entry: Model) -> Result<bool> {
        entry.commit_with(self.begin().await?, write).await
    }

    /// A tenant's changes, newest first, from just before the id `before`.
    pub async fn audit(&self, tenant: &str, before: Option<&str>, limit: u64) -> Result<Vec<Model>> {
        Ok(page(before, limit).filter(Column::TenantId.eq(tenant)).all(&self.reader).await?)
    }

    /// As [`Store::audit`], but only the changes whose actor, action, subject or detail holds `words`.
    pub async fn search_audit(
        &self,
        tenant: &str,
        words: &str,
        before: Option<&str>,
        limit: u64,
    ) -> Result<Vec<Model>> {
        let select = "SELECT * FROM audit WHERE tenant_id = $1 AND id < COALESCE($2, 'g')
            AND LOWER(actor || ' ' || action || ' ' || subject || ' ' || detail) LIKE LOWER($3) ESCAPE '!'
            ORDER BY id DESC LIMIT $4";
        let values = [tenant.into(), before.map(storable).into(), containing(words).into(), limit.cast_signed().into()];
        Ok(Entity::find().from_raw_sql(self.sql(select, values)).all(&self.searcher).await?)
    }

    /// The staff's changes, newest first, from just before the id `before`.
    pub async fn staff_audit(&self, before: Option<&str>, limit: u64) -> Result<Vec<Model>> {
        Ok(page(before, limit).filter(Column::ByStaff.eq(true)).all(&self.reader).await?)
    }
}

fn page(before: Option<&str>, limit: u64) -> Select<Entity> {
    Entity::find().apply_if(before, |query, id| query.filter(Column::Id.lt(id))).order_by_desc(Column::Id).limit(limit)
}
