//! The model that staff offer to tenants.

use sea_orm::{ConnectionTrait, EntityTrait};

use crate::{Actor, Result, Store, json, now, providers, seal::place};

/// The provider by which a policy names it. It also stands in for a tenant's id where its key is sealed.
pub const HOSTED: &str = "hosted";

/// The offered endpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostedModel {
    pub provider: providers::Model,
    /// The models that a policy may name.
    pub models: Vec<String>,
}

impl Store {
    /// The model on offer, for staff.
    pub async fn hosted_model(&self) -> Result<Option<HostedModel>> {
        let select = self.sql("SELECT name AS tenant_id, hosted_models.* FROM hosted_models", []);
        let Some(provider) = providers::Entity::find().from_raw_sql(select).one(&self.reader).await? else {
            return Ok(None);
        };
        let models = self.reader.query_one_raw(self.sql("SELECT models FROM hosted_models", [])).await?;
        let models: String = models.map(|row| row.try_get_by_index(0)).transpose()?.unwrap_or_default();
        Ok(Some(HostedModel { provider, models: serde_json::from_str(&models).unwrap_or_default() }))
    }

    /// The model on offer to one tenant. Without a token quota there is none, since staff pay for it.
    pub async fn model_offer(&self, tenant: &str) -> Result<Option<HostedModel>> {
        let Some(offer) = self.hosted_model().await? else { return Ok(None) };
        Ok(self.quotas(tenant).await?.tokens_per_month.map(|_| offer))
    }

    /// Offers a model, or changes the offer.
    pub async fn put_hosted_model(
        &self,
        settings: providers::Settings<'_>,
        models: &[String],
        actor: &Actor,
    ) -> Result<()> {
        let sealed = settings.api_key.map(|key| self.keys.seal(&place(HOSTED, "api_key", HOSTED), key)).transpose()?;
        let upsert = "INSERT INTO hosted_models (name, kind, base_url, api_key, models, updated_at)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (name) DO UPDATE SET kind = $2, base_url = $3, models = $5, updated_at = $6,
                api_key = COALESCE($4, CASE WHEN hosted_models.base_url = $3 THEN hosted_models.api_key END)";
        let (kind, url) = (settings.kind, settings.base_url);
        let values = [HOSTED.into(), kind.into(), url.into(), sealed.into(), json(&models).into(), now().into()];
        self.audited(self.sql(upsert, values), actor.did(None, "model.offer", kind, &models.join(", "))).await.map(drop)
    }

    /// Ends the offer. False if there is none.
    pub async fn delete_hosted_model(&self, actor: &Actor) -> Result<bool> {
        self.audited(self.sql("DELETE FROM hosted_models", []), actor.did(None, "model.withdraw", "", "")).await
    }
}
