//! Starts, renews and ends a browser's session.

use actix_web::{
    HttpRequest, HttpResponse, HttpResponseBuilder,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use chrono::TimeDelta;
use postern_api::SignInLink;
use postern_store::{
    accounts::{SESSION_LIFETIME, Session},
    now,
};
use secrecy::ExposeSecret;

use super::{caller::check_csrf, cookies::Kind, jwt};
use crate::{
    error::{ApiError, Result},
    state::State,
};

/// Sign in with a one-time link.
#[utoipa::path(tag = "sign-in", security(()), responses((status = 204, description = "Sets the session's cookies.")))]
#[post("/auth/link")]
pub async fn redeem_link(request: HttpRequest, state: Data<State>, link: Json<SignInLink>) -> Result<HttpResponse> {
    check_csrf(&request)?;
    let user = state.store().redeem_sign_in_link(link.token.trim(), now()).await?.ok_or_else(|| {
        let detail = "this link has expired or was used; `postern admin sign-in-link` makes another";
        ApiError::new(StatusCode::BAD_REQUEST, "link_invalid", detail)
    })?;
    let session = state.store().start_session(&user, now()).await?;
    hand_over(&state, session, HttpResponse::NoContent())
}

/// Renew the session with its refresh cookie.
#[utoipa::path(tag = "sign-in", security(()), responses((status = 204, description = "Sets new cookies.")))]
#[post("/auth/refresh")]
pub async fn refresh_session(request: HttpRequest, state: Data<State>) -> Result<HttpResponse> {
    let token = state.cookies.read(&request, Kind::Refresh).ok_or_else(ApiError::unauthenticated)?;
    check_csrf(&request)?;
    let session = state.store().refresh_session(&token, now()).await?.ok_or_else(ApiError::unauthenticated)?;
    hand_over(&state, session, HttpResponse::NoContent())
}

/// End the session.
#[utoipa::path(tag = "sign-in", security(()), responses((status = 204, description = "Clears the cookies.")))]
#[post("/auth/sign-out")]
pub async fn sign_out(request: HttpRequest, state: Data<State>) -> Result<HttpResponse> {
    check_csrf(&request)?;
    if let Some(token) = state.cookies.read(&request, Kind::Refresh) {
        state.store().end_session(&token).await?;
    }
    Ok(signed_out(&state))
}

/// The answer that clears a session's cookies.
pub fn signed_out(state: &State) -> HttpResponse {
    let cookies = &state.cookies;
    HttpResponse::NoContent().cookie(cookies.clear(Kind::Access)).cookie(cookies.clear(Kind::Refresh)).finish()
}

/// Finishes `response` with the session's cookies.
pub(super) fn hand_over(state: &State, session: Session, mut response: HttpResponseBuilder) -> Result<HttpResponse> {
    let access = state.signer.sign(&session.id).map_err(ApiError::internal)?;
    response.cookie(state.cookies.set(Kind::Access, access, jwt::LIFETIME));
    if let Some(token) = session.refresh_token {
        let lifetime = TimeDelta::milliseconds(SESSION_LIFETIME);
        response.cookie(state.cookies.set(Kind::Refresh, token.expose_secret().to_owned(), lifetime));
    }
    Ok(response.finish())
}
