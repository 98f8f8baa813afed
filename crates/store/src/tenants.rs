//! Tenants.

use sea_orm::{DatabaseTransaction, IntoActiveModel, entity::prelude::*};
use secrecy::SecretString;

use crate::{Actor, Result, Store, new_id, now, random_hex, seal::place, storable};

/// A customer, with its own bots, policy and people.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "tenants")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub name: String,
    pub created_at: i64,
    pub suspended: bool,
    /// The head revision's number; 0 before the first publication.
    pub revision: i64,
    /// Names the tenant's world in the sandbox.
    pub sandbox_key: String,
    pub alert_url: Option<String>,
    alert_secret: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// Where a tenant's alerts go, and the secret that signs them.
pub struct AlertWebhook {
    pub url: String,
    pub secret: SecretString,
}

/// Adds a tenant as part of a larger transaction.
pub(crate) async fn insert(db: &impl ConnectionTrait, name: &str, actor: &Actor) -> Result<Model> {
    let tenant = Model {
        id: new_id(),
        name: storable(name),
        created_at: now(),
        suspended: false,
        revision: 0,
        sandbox_key: random_hex(),
        alert_url: None,
        alert_secret: None,
    };
    Entity::insert(tenant.clone().into_active_model()).exec_without_returning(db).await?;
    actor.did(Some(&tenant.id), "tenant.create", name, "").append(db).await?;
    Ok(tenant)
}

impl Store {
    /// Adds a tenant with no people.
    pub async fn create_tenant(&self, name: &str, actor: &Actor) -> Result<Model> {
        let transaction = self.begin().await?;
        let tenant = insert(&transaction, name, actor).await?;
        transaction.commit().await?;
        Ok(tenant)
    }

    /// One tenant.
    pub async fn tenant(&self, tenant: &str) -> Result<Option<Model>> {
        self.read_one::<Entity>("SELECT * FROM tenants WHERE id = $1", [tenant.into()]).await
    }

    /// Every tenant, oldest first and unpaged.
    pub async fn all_tenants(&self) -> Result<Vec<Model>> {
        let select = "SELECT * FROM tenants WHERE id NOT IN (SELECT tenant_id FROM deleted_tenants) ORDER BY id";
        Ok(Entity::find().from_raw_sql(self.sql(select, [])).all(&self.reader).await?)
    }

    /// Starts a transaction that waits for the tenant's other ones, so that what it counts stays true.
    pub(crate) async fn begin_for(&self, tenant: &str) -> Result<DatabaseTransaction> {
        let transaction = self.begin().await?;
        transaction.execute_raw(self.sql("UPDATE tenants SET name = name WHERE id = $1", [tenant.into()])).await?;
        Ok(transaction)
    }

    /// Suspends or resumes a tenant. False if there is none.
    pub async fn set_suspended(&self, tenant: &str, suspended: bool, actor: &Actor) -> Result<bool> {
        let action = if suspended { "tenant.suspend" } else { "tenant.resume" };
        let update = self.sql("UPDATE tenants SET suspended = $2 WHERE id = $1", [tenant.into(), suspended.into()]);
        self.audited(update, actor.did(Some(tenant), action, tenant, "")).await
    }

    /// Sets or removes a tenant's alert webhook.
    pub async fn set_alert_webhook(&self, tenant: &str, webhook: Option<&AlertWebhook>, actor: &Actor) -> Result<()> {
        let secret = webhook.map(|webhook| self.keys.seal(&place(tenant, "alert_secret", tenant), &webhook.secret));
        let values = [tenant.into(), webhook.map(|webhook| webhook.url.clone()).into(), secret.transpose()?.into()];
        let update = self.sql("UPDATE tenants SET alert_url = $2, alert_secret = $3 WHERE id = $1", values);
        let action = if webhook.is_some() { "alerts.set" } else { "alerts.remove" };
        self.audited(update, actor.did(Some(tenant), action, "", "")).await.map(drop)
    }

    /// A tenant's alert webhook, unsealed.
    pub fn alert_webhook(&self, tenant: &Model) -> Result<Option<AlertWebhook>> {
        let (Some(url), Some(sealed)) = (&tenant.alert_url, &tenant.alert_secret) else { return Ok(None) };
        let secret = self.keys.open(&place(&tenant.id, "alert_secret", &tenant.id), sealed)?;
        Ok(Some(AlertWebhook { url: url.clone(), secret }))
    }
}
