//! A tenant's model endpoints.

use sea_orm::{QueryOrder, entity::prelude::*};
use secrecy::SecretString;

use crate::{Actor, Result, Store, hosting::HOSTED, now, seal::place};

/// One model endpoint.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "providers")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub tenant_id: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub name: String,
    /// `openai`, `anthropic`, `webhook` or `sandbox`.
    pub kind: String,
    pub base_url: String,
    api_key: Option<String>,
    pub updated_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    /// Whether it is the one that staff offer to tenants.
    pub fn is_hosted(&self) -> bool {
        self.tenant_id == HOSTED
    }

    /// Whether a key is stored.
    pub fn has_key(&self) -> bool {
        self.api_key.is_some()
    }
}

/// What to save of a provider.
pub struct Settings<'a> {
    pub kind: &'a str,
    pub base_url: &'a str,
    /// `None` keeps the stored key, unless the URL changes: a key never follows to another address.
    pub api_key: Option<&'a SecretString>,
}

impl Store {
    /// Adds or changes a provider.
    pub async fn put_provider(&self, tenant: &str, name: &str, settings: Settings<'_>, actor: &Actor) -> Result<()> {
        let sealed = settings.api_key.map(|key| self.keys.seal(&place(tenant, "api_key", name), key)).transpose()?;
        let upsert = "INSERT INTO providers (tenant_id, name, kind, base_url, api_key, updated_at)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (tenant_id, name) DO UPDATE SET kind = $3, base_url = $4, updated_at = $6,
                api_key = COALESCE($5, CASE WHEN providers.base_url = $4 THEN providers.api_key END)";
        let values =
            [tenant.into(), name.into(), settings.kind.into(), settings.base_url.into(), sealed.into(), now().into()];
        self.audited(self.sql(upsert, values), actor.did(Some(tenant), "provider.put", name, settings.kind))
            .await
            .map(drop)
    }

    /// Removes a provider. False if there is none.
    pub async fn delete_provider(&self, tenant: &str, name: &str, actor: &Actor) -> Result<bool> {
        let delete = self.sql("DELETE FROM providers WHERE tenant_id = $1 AND name = $2", [tenant.into(), name.into()]);
        self.audited(delete, actor.did(Some(tenant), "provider.delete", name, "")).await
    }

    /// A tenant's providers, by name.
    pub async fn providers(&self, tenant: &str) -> Result<Vec<Model>> {
        Ok(Entity::find().filter(Column::TenantId.eq(tenant)).order_by_asc(Column::Name).all(&self.reader).await?)
    }

    /// The provider that a policy means by `name`: the tenant's own, or else the staff's. Never show it to the tenant.
    pub async fn provider(&self, tenant: &str, name: &str) -> Result<Option<Model>> {
        Ok(match self.own_provider(tenant, name).await? {
            None if name == HOSTED => self.model_offer(tenant).await?.map(|offer| offer.provider),
            own => own,
        })
    }

    /// As [`Store::provider`], but the staff's only for a model that they offer now.
    pub async fn provider_of(&self, tenant: &str, name: &str, model: &str) -> Result<Option<Model>> {
        Ok(match self.own_provider(tenant, name).await? {
            None if name == HOSTED => {
                let offer = self.model_offer(tenant).await?;
                offer.filter(|offer| offer.models.iter().any(|offered| offered == model)).map(|offer| offer.provider)
            }
            own => own,
        })
    }

    /// One of a tenant's own providers.
    pub async fn own_provider(&self, tenant: &str, name: &str) -> Result<Option<Model>> {
        self.read_one::<Entity>(
            "SELECT * FROM providers WHERE tenant_id = $1 AND name = $2",
            [tenant.into(), name.into()],
        )
        .await
    }

    /// A provider's key, unsealed.
    pub fn provider_key(&self, provider: &Model) -> Result<Option<SecretString>> {
        let place = place(&provider.tenant_id, "api_key", &provider.name);
        provider.api_key.as_ref().map(|sealed| self.keys.open(&place, sealed)).transpose()
    }
}
