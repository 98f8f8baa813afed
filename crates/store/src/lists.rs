//! Lists of ids that a tenant keeps outside its policy.

use std::collections::BTreeMap;

use sea_orm::{
    FromQueryResult, IntoActiveModel, QueryOrder, QuerySelect, QueryTrait, entity::prelude::*, sea_query::OnConflict,
};

use crate::{Actor, Result, Store, now};

/// Keeps an insert within both databases' limits on bound values.
const ROWS_PER_INSERT: usize = 1000;

/// One id in one list.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "list_entries")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub tenant_id: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub list: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub member: String,
    /// It has expired from this instant on.
    pub expires_at: Option<i64>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// A list and its length.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Summary {
    pub list: String,
    pub entries: i64,
}

impl Store {
    /// Adds an id to a list, or changes its expiry.
    pub async fn put_list_entry(&self, entry: Model, actor: &Actor) -> Result<()> {
        let record = actor.did(Some(&entry.tenant_id), "list.add", &entry.list, &entry.member);
        let upsert = "INSERT INTO list_entries (tenant_id, list, member, expires_at) VALUES ($1, $2, $3, $4)
            ON CONFLICT (tenant_id, list, member) DO UPDATE SET expires_at = $4";
        let values = [entry.tenant_id.into(), entry.list.into(), entry.member.into(), entry.expires_at.into()];
        self.audited(self.sql(upsert, values), record).await.map(drop)
    }

    /// Adds many ids with their expiries, all or none.
    pub async fn import_list(
        &self,
        tenant: &str,
        list: &str,
        members: BTreeMap<String, Option<i64>>,
        actor: &Actor,
    ) -> Result<()> {
        let entry =
            |(member, expires_at)| Model { tenant_id: tenant.to_owned(), list: list.to_owned(), member, expires_at };
        let entries: Vec<_> = members.into_iter().map(entry).collect();
        let mut renew = OnConflict::columns([Column::TenantId, Column::List, Column::Member]);
        renew.update_column(Column::ExpiresAt);
        let transaction = self.begin().await?;
        for rows in entries.chunks(ROWS_PER_INSERT) {
            let rows = rows.iter().cloned().map(IntoActiveModel::into_active_model);
            Entity::insert_many(rows).on_conflict(renew.clone()).exec_without_returning(&transaction).await?;
        }
        actor.did(Some(tenant), "list.import", list, &format!("{} entries", entries.len())).commit(transaction).await
    }

    /// Removes an id from a list. False if it is not there.
    pub async fn delete_list_entry(&self, tenant: &str, list: &str, member: &str, actor: &Actor) -> Result<bool> {
        let delete = "DELETE FROM list_entries WHERE tenant_id = $1 AND list = $2 AND member = $3";
        let delete = self.sql(delete, [tenant.into(), list.into(), member.into()]);
        self.audited(delete, actor.did(Some(tenant), "list.remove", list, member)).await
    }

    /// A tenant's lists, by name.
    pub async fn lists(&self, tenant: &str) -> Result<Vec<Summary>> {
        let select =
            "SELECT list, COUNT(*) AS entries FROM list_entries WHERE tenant_id = $1 GROUP BY list ORDER BY list";
        Ok(Summary::find_by_statement(self.sql(select, [tenant.into()])).all(&self.reader).await?)
    }

    /// A list's entries in order, from just after the member `after`.
    pub async fn list_entries(&self, tenant: &str, list: &str, after: Option<&str>, limit: u64) -> Result<Vec<Model>> {
        let entries = Entity::find()
            .filter(Column::TenantId.eq(tenant))
            .filter(Column::List.eq(list))
            .apply_if(after, |query, member| query.filter(Column::Member.gt(crate::storable(member))));
        Ok(entries.order_by_asc(Column::Member).limit(limit).all(&self.reader).await?)
    }

    /// Whether a list holds an id that has not expired.
    pub async fn is_listed(&self, tenant: &str, list: &str, member: &str) -> Result<bool> {
        let entry =
            Entity::find_by_id((tenant.to_owned(), crate::storable(list), member.to_owned())).one(&self.reader).await?;
        Ok(entry.is_some_and(|entry| entry.expires_at.is_none_or(|expiry| now() < expiry)))
    }
}
