//! The alert webhook.

use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use postern_api::{AlertTestResult, AlertWebhook, IssuedAlertWebhook};
use postern_gate::GateError;
use postern_store::tenants;

use crate::{
    auth::Admin,
    error::{ApiError, Result},
    state::State,
};

/// See where alerts go. It is for admins, since such a URL often holds a secret.
#[utoipa::path(tag = "alerts", responses((status = 200, body = AlertWebhook)))]
#[get("/alert-webhook")]
pub async fn get_alert_webhook(admin: Admin, state: Data<State>) -> Result<Json<AlertWebhook>> {
    let url = state.store().tenant(&admin.tenant).await?.and_then(|tenant| tenant.alert_url);
    Ok(Json(AlertWebhook { url: url.ok_or_else(|| ApiError::not_found("alert webhook"))? }))
}

/// Set where alerts go, and get the new secret that signs them.
#[utoipa::path(tag = "alerts", responses((status = 200, body = IssuedAlertWebhook)))]
#[put("/alert-webhook")]
pub async fn put_alert_webhook(
    admin: Admin,
    state: Data<State>,
    new: Json<AlertWebhook>,
) -> Result<Json<IssuedAlertWebhook>> {
    let url = String::from(state.gate.egress.check_url(&new.url)?);
    let secret = format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>()));
    let webhook = tenants::AlertWebhook { url: url.clone(), secret: secret.as_str().into() };
    state.store().set_alert_webhook(&admin.tenant, Some(&webhook), &admin.actor()).await?;
    Ok(Json(IssuedAlertWebhook { url, secret }))
}

/// Stop sending alerts.
#[utoipa::path(tag = "alerts", responses((status = 204)))]
#[delete("/alert-webhook")]
pub async fn delete_alert_webhook(admin: Admin, state: Data<State>) -> Result<HttpResponse> {
    state.store().set_alert_webhook(&admin.tenant, None, &admin.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Send a test alert.
#[utoipa::path(tag = "alerts", responses((status = 200, body = AlertTestResult)))]
#[post("/alert-webhook/test")]
pub async fn test_alert_webhook(admin: Admin, state: Data<State>) -> Result<Json<AlertTestResult>> {
    admin.count_check(&state).await?;
    let error = match state.gate.test_alert(&admin.tenant).await {
        Ok(()) => None,
        Err(GateError::Refused(cause)) => Some(cause),
        Err(error) => return Err(error.into()),
    };
    Ok(Json(AlertTestResult { error }))
}
