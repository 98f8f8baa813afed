//! The texts that a tenant itself keeps: documents and contexts.

use sea_orm::{ConnectionTrait, FromQueryResult};

use super::{Kind, Model};
use crate::{Actor, Result, Store, hosting::Window};

/// A document or a context, without a document's text.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Listed {
    pub shelf: String,
    pub name: String,
    /// Of a context.
    pub text: String,
    pub bytes: i64,
    pub updated_at: i64,
}

impl Store {
    /// A tenant's documents or contexts, by shelf and name.
    pub async fn library(&self, tenant: &str, kind: Kind, window: &Window) -> Result<Vec<Listed>> {
        let select = "SELECT shelf, name, CASE WHEN kind = 'context' THEN text ELSE '' END AS text,
                CAST(OCTET_LENGTH(text) AS BIGINT) AS bytes, updated_at
            FROM kept WHERE tenant_id = $1 AND kind = $2 AND (shelf, name) > ($3, $4) ORDER BY shelf, name";
        let (shelf, name) = &window.after;
        self.rows_in(window, select, [tenant.into(), kind.into(), shelf.into(), name.into()]).await
    }

    /// The name and key of each of a tenant's contexts.
    pub async fn context_names(&self, tenant: &str) -> Result<Vec<(String, String)>> {
        let select =
            self.sql("SELECT shelf, name FROM kept WHERE tenant_id = $1 AND kind = 'context'", [tenant.into()]);
        let rows = self.reader.query_all_raw(select).await?;
        rows.iter().map(|row| Ok(row.try_get_many_by_index()?)).collect()
    }

    /// Adds a context, or a document with its `passages`. What came from a document that it replaces is deleted.
    /// False if the tenant has as many of that kind as one shelf holds.
    pub async fn shelve(&self, item: &Model, passages: &[String], actor: &Actor) -> Result<bool> {
        let (tenant, shelf) = (&item.tenant_id, (item.kind, item.shelf.as_str()));
        let replaced = self.kept_as(tenant, shelf, &item.name).await?;
        let count = "SELECT COUNT(*) FROM kept WHERE tenant_id = $1 AND kind = $2";
        if replaced.is_none()
            && self.total(count, [tenant.into(), item.kind.into()]).await? >= item.kind.most_on_a_shelf()
        {
            return Ok(false);
        }
        // It holds the tenant's row, so two uploads of one name can't mix their passages.
        let transaction = self.begin_for(tenant).await?;
        if item.kind == Kind::Document {
            let same = "SELECT tenant_id, id AS thing FROM kept WHERE tenant_id = $1 AND kind = 'document' AND shelf = $2 AND name = $3";
            let values = [tenant.into(), (&item.shelf).into(), (&item.name).into()];
            self.withdraw(&transaction, same, &values).await?;
            let delete = format!("DELETE FROM kept WHERE id IN (SELECT thing FROM ({same}) AS same)");
            transaction.execute_raw(self.sql(&delete, values)).await?;
        }
        self.keep_in(&transaction, item).await?;
        for (number, text) in passages.iter().enumerate() {
            let passage = Model::new(tenant, Kind::Passage, &item.shelf, text, &item.sources());
            self.keep_in(&transaction, &Model { name: format!("{}#{number}", item.name), ..passage }).await?;
        }
        record(actor, item, "put").commit(transaction).await.map(|()| true)
    }

    /// Deletes a document or a context, and all that came from it.
    pub async fn unshelve(&self, item: &Model, actor: &Actor) -> Result<()> {
        let transaction = self.begin().await?;
        self.forget_in(&transaction, &item.tenant_id, &item.id).await?;
        record(actor, item, "delete").commit(transaction).await
    }
}

fn record(actor: &Actor, item: &Model, verb: &str) -> crate::audit::Model {
    actor.did(Some(&item.tenant_id), &format!("{}.{verb}", item.kind.name()), &item.shelf, &item.name)
}
