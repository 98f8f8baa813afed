//! What the staff allow a tenant, and offer it.

use actix_web::{
    get,
    web::{Data, Json},
};
use postern_api::{ModelOffer, QuotaReport, QuotaUse, Quotas};
use postern_store::hosting::{self, HOSTED};
use url::Url;

use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    state::State,
};

/// See the tenant's quotas, and how much of each is used.
#[utoipa::path(tag = "usage", responses((status = 200, body = QuotaReport)))]
#[get("/quotas")]
pub async fn get_quotas(viewer: Viewer, state: Data<State>) -> Result<Json<QuotaReport>> {
    report(&state, &viewer.tenant).await
}

/// See which of the staff's models an agent may name. Without an offer it is a 404.
#[utoipa::path(tag = "providers", responses((status = 200, body = ModelOffer)))]
#[get("/model-offer")]
pub async fn get_model_offer(viewer: Viewer, state: Data<State>) -> Result<Json<ModelOffer>> {
    let is_shadowed = state.store().own_provider(&viewer.tenant, HOSTED).await?.is_some();
    let offer = state.store().model_offer(&viewer.tenant).await?.filter(|_| !is_shadowed);
    let models = offer.ok_or_else(|| ApiError::not_found("model on offer"))?.models;
    Ok(Json(ModelOffer { models: models.iter().map(|model| format!("{HOSTED}/{model}")).collect() }))
}

/// Takes the host of the staff's model out of a text, in which a failed connection names it.
pub async fn host_hider(state: &State) -> Result<impl Fn(String) -> String + use<>> {
    let url = state.store().hosted_model().await?.and_then(|offer| Url::parse(&offer.provider.base_url).ok());
    let quoted = url.and_then(|url| Some(format!("`{}`", url.host_str()?)));
    Ok(move |text: String| match &quoted {
        Some(host) => text.replace(host, &format!("`{HOSTED}`")),
        None => text,
    })
}

pub async fn report(state: &State, tenant: &str) -> Result<Json<QuotaReport>> {
    let _lane = state.lanes.enter(tenant).await;
    let (limits, used) = (describe(state.store().quotas(tenant).await?), state.gate.quota_use(tenant).await?);
    Ok(Json(QuotaReport {
        bots: QuotaUse { used: used.bots, limit: limits.bots },
        turns_per_day: QuotaUse { used: used.turns_today, limit: limits.turns_per_day },
        tokens_per_month: QuotaUse { used: used.tokens_this_month, limit: limits.tokens_per_month },
        storage_bytes: QuotaUse { used: used.storage_bytes, limit: limits.storage_bytes },
        overrides: describe(state.store().quota_overrides(tenant).await?),
    }))
}

pub fn describe(quotas: hosting::Quotas) -> Quotas {
    let [bots, turns_per_day, tokens_per_month, storage_bytes] =
        [quotas.bots, quotas.turns_per_day, quotas.tokens_per_month, quotas.storage_bytes]
            .map(|limit| limit.map(i64::unsigned_abs));
    Quotas { bots, turns_per_day, tokens_per_month, storage_bytes }
}

pub fn checked(quotas: &Quotas) -> Result<hosting::Quotas> {
    let stored = |limit: Option<u64>| {
        let limit = limit.map(i64::try_from).transpose();
        limit.map_err(|_| ApiError::invalid("invalid_body", format!("a quota is at most {}", i64::MAX)))
    };
    Ok(hosting::Quotas {
        bots: stored(quotas.bots)?,
        turns_per_day: stored(quotas.turns_per_day)?,
        tokens_per_month: stored(quotas.tokens_per_month)?,
        storage_bytes: stored(quotas.storage_bytes)?,
    })
}
