//! Sign-in through Discord or Telegram. A browser navigates to these routes, so a failure is a redirect too.

use actix_web::{
    HttpRequest, HttpResponse, HttpResponseBuilder, get,
    http::header::LOCATION,
    web::{Data, Json, Query},
};
use chrono::TimeDelta;
use postern_api::SignInOptions;
use postern_store::now;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    cookies::Kind,
    errand,
    platform::{Person, PlatformSignIn},
    session::hand_over,
};
use crate::{error::Result, guard::same_secret, limits, state::State};

pub const ATTEMPT_LIFETIME: TimeDelta = TimeDelta::minutes(15);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Callback {
    state: Option<String>,
    /// Absent if the person said no.
    code: Option<String>,
}

/// List the ways to sign in.
#[utoipa::path(tag = "sign-in", security(()), responses((status = 200, body = SignInOptions)))]
#[get("/auth/options")]
pub async fn sign_in_options(state: Data<State>) -> Json<SignInOptions> {
    Json(SignInOptions { platforms: state.sign_ins.iter().map(|sign_in| sign_in.platform).collect() })
}

/// Send the browser to `discord` or `telegram` to sign in.
#[utoipa::path(tag = "sign-in", security(()), responses((status = 303, description = "To the platform.")))]
#[get("/auth/{platform}/start")]
pub async fn start_sign_in(request: HttpRequest, state: Data<State>) -> HttpResponse {
    let sign_in = match offered(&request, &state) {
        Ok(sign_in) => sign_in,
        Err(code) => return failure(code),
    };
    let attempt = sign_in.begin();
    let memo = [sign_in.platform.as_str(), &attempt.state, &attempt.verifier].join(".");
    redirect(attempt.url.as_str()).cookie(state.cookies.set(Kind::Attempt, memo, ATTEMPT_LIFETIME)).finish()
}

/// Take the browser back from the platform.
#[utoipa::path(
    tag = "sign-in",
    security(()),
    params(Callback),
    responses((status = 303, description = "To `/`, to `/sign-in?error=CODE`, or to an errand's `return_to`."))
)]
#[get("/auth/{platform}/callback")]
pub async fn finish_sign_in(
    request: HttpRequest,
    state: Data<State>,
    callback: Query<Callback>,
) -> Result<HttpResponse> {
    if let Some(errand) = errand::under_way(&request, &state, callback.state.as_deref()) {
        return Ok(errand.finish(&state, callback.into_inner().code).await);
    }
    if let Some(trip) = crate::widgets::sign_in::under_way(&request, &state, callback.state.as_deref()) {
        return Ok(trip.finish(&request, &state, callback.into_inner().code).await);
    }
    let person = match vouched_for(&request, &state, callback.into_inner()).await {
        Ok(person) => person,
        Err(code) => return Ok(failure(code)),
    };
    let user = state.store().user_for_identity(&person.id.to_string(), Some(&person.name)).await?;
    let session = state.store().start_session(&user.id, now()).await?;
    let mut response = redirect("/");
    response.cookie(state.cookies.clear(Kind::Attempt));
    hand_over(&state, session, response)
}

async fn vouched_for(request: &HttpRequest, state: &State, callback: Callback) -> Result<Person, &'static str> {
    let sign_in = offered(request, state)?;
    let memo = state.cookies.read(request, Kind::Attempt).unwrap_or_default();
    let (begun, verifier) = memo.rsplit_once('.').ok_or("state_mismatch")?;
    if !same_secret(begun, &format!("{}.{}", sign_in.platform.as_str(), callback.state.unwrap_or_default())) {
        return Err("state_mismatch");
    }
    let code = callback.code.ok_or("denied")?;
    limits::SIGN_INS.spend(state, &limits::address_of(request)).await.map_err(|_| "rate_limited")?;
    person_of(sign_in, code, verifier.to_owned()).await
}

pub async fn person_of(sign_in: &PlatformSignIn, code: String, verifier: String) -> Result<Person, &'static str> {
    let person = sign_in.finish(code, verifier).await.map_err(|error| {
        tracing::warn!(platform = sign_in.platform.as_str(), "a sign-in failed: {error:#}");
        "provider_failed"
    })?;
    if person.id.is_made_up() { Err("made_up_id") } else { Ok(person) }
}

pub(super) fn offered<'a>(request: &HttpRequest, state: &'a State) -> Result<&'a PlatformSignIn, &'static str> {
    let platform = request.match_info().query("platform");
    state.sign_ins.iter().find(|sign_in| sign_in.platform.as_str() == platform).ok_or("not_offered")
}

fn failure(code: &str) -> HttpResponse {
    redirect(&format!("/sign-in?error={code}")).finish()
}

pub fn redirect(location: &str) -> HttpResponseBuilder {
    let mut response = HttpResponse::SeeOther();
    response.insert_header((LOCATION, location));
    response
}
