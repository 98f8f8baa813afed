//! Takes the updates that Telegram posts.

use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    post,
    web::{Data, Path, Payload},
};
use secrecy::ExposeSecret;

use crate::{
    error::{ApiError, Result},
    guard::{header_text, same_secret},
    state::State,
};

const LARGEST_UPDATE: usize = 1 << 20;

/// Answers 200 only once the update is committed. Telegram sends it again after any other answer.
#[post("/webhooks/telegram/{bot}")]
pub async fn telegram(
    request: HttpRequest,
    state: Data<State>,
    bot: Path<String>,
    body: Payload,
) -> Result<HttpResponse> {
    let refusal = || ApiError::new(StatusCode::UNAUTHORIZED, "unauthenticated", "no bot here has this webhook secret");
    let sent = header_text(&request, "x-telegram-bot-api-secret-token").ok_or_else(refusal)?;
    let bot = state.store().bot_by_id(&bot).await?.ok_or_else(refusal)?;
    if !state.store().bot_webhook_secret(&bot)?.is_some_and(|secret| same_secret(secret.expose_secret(), sent)) {
        return Err(refusal());
    }
    if state.store().tenant(&bot.tenant_id).await?.is_none_or(|tenant| tenant.suspended) {
        return Err(ApiError::suspended());
    }
    let body = body.to_bytes_limited(LARGEST_UPDATE).await.map_err(|_| ApiError::too_large())?;
    let body = body.map_err(|error| ApiError::from_extractor(&error))?;
    state.gate.take_webhook(bot, &String::from_utf8_lossy(&body)).await?;
    Ok(HttpResponse::Ok().finish())
}
