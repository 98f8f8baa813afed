//! A trip to a platform by someone who is signed in: to link an account, or to install the shared bot.
//!
//! The browser comes back without its strict cookies, so a signed one ties the trip to the session that began it.

use actix_web::{
    HttpRequest, HttpResponse, post,
    web::{Data, Json},
};
use chrono::Utc;
use postern_api::{Departure, Link};
use postern_gate::GateError;
use postern_policy::Platform;
use postern_store::{
    Actor, StoreError,
    accounts::{Role, User},
    now,
};
use serde::{Deserialize, Serialize};
use url::form_urlencoded;

use super::{
    Caller,
    cookies::Kind,
    oauth::{ATTEMPT_LIFETIME, offered, person_of, redirect},
};
use crate::{
    error::{ApiError, Result},
    guard::same_secret,
    limits,
    state::State,
};

const LONGEST_PATH: usize = 300;

#[derive(Serialize, Deserialize)]
pub enum Purpose {
    Link,
    Install { tenant: String, permissions: String },
}

#[derive(Serialize, Deserialize)]
pub struct Errand {
    platform: Platform,
    purpose: Purpose,
    session: String,
    state: String,
    verifier: String,
    return_to: String,
    exp: i64,
}

/// The code that the dashboard is given.
struct Failure(&'static str);

impl From<GateError> for Failure {
    fn from(error: GateError) -> Self {
        tracing::warn!(%error, "an errand failed");
        Self(if matches!(error, GateError::Quota(_)) { "quota_exceeded" } else { "failed" })
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        GateError::Store(error).into()
    }
}

/// Begin to link the caller's account on `discord` or `telegram`. It needs a session.
#[utoipa::path(tag = "account", responses((status = 200, body = Link)))]
#[post("/auth/{platform}/link")]
pub async fn link_identity(
    caller: Caller,
    request: HttpRequest,
    state: Data<State>,
    departure: Json<Departure>,
) -> Result<HttpResponse> {
    let platform = offered(&request, &state).map_err(|_| ApiError::not_found("way to sign in"))?.platform;
    depart(&request, &state, &caller, (platform, Purpose::Link), departure.into_inner())
}

/// Answers with the platform's page, and the cookie that the browser must bring back.
pub fn depart(
    request: &HttpRequest,
    state: &State,
    caller: &Caller,
    (platform, purpose): (Platform, Purpose),
    Departure { return_to }: Departure,
) -> Result<HttpResponse> {
    caller.check_session()?;
    let is_plain = return_to.chars().all(|letter| letter.is_ascii_alphanumeric() || "/-_.%".contains(letter));
    if !is_plain || !return_to.starts_with('/') || return_to.contains("//") || return_to.len() > LONGEST_PATH {
        return Err(ApiError::invalid(
            "invalid_body",
            "`return_to` is a path of the dashboard, like `/account`, with no query",
        ));
    }
    let session = state.cookies.read(request, Kind::Access).and_then(|token| state.signer.session(&token));
    let sign_in = state.sign_in(platform).ok_or_else(|| ApiError::not_found("way to sign in"))?;
    let attempt = match &purpose {
        Purpose::Link => sign_in.begin(),
        Purpose::Install { permissions, .. } => sign_in.begin_install(permissions),
    };
    let errand = Errand {
        platform,
        purpose,
        session: session.ok_or_else(ApiError::unauthenticated)?,
        state: attempt.state,
        verifier: attempt.verifier,
        return_to,
        exp: (Utc::now() + ATTEMPT_LIFETIME).timestamp(),
    };
    let memo = state.errand_signer.encode(&errand).map_err(ApiError::internal)?;
    Ok(HttpResponse::Ok()
        .cookie(state.cookies.set(Kind::Errand, memo, ATTEMPT_LIFETIME))
        .json(Link { url: attempt.url.into() }))
}

/// The errand that this browser began, if the callback's `state` is its own.
pub(super) fn under_way(request: &HttpRequest, state: &State, brought: Option<&str>) -> Option<Errand> {
    let errand: Errand = state.errand_signer.decode(&state.cookies.read(request, Kind::Errand)?)?;
    (offered(request, state).ok()?.platform == errand.platform && same_secret(&errand.state, brought?))
        .then_some(errand)
}

impl Errand {
    pub(super) async fn finish(self, state: &State, code: Option<String>) -> HttpResponse {
        let mut query = form_urlencoded::Serializer::new(String::new());
        match self.run(state, code).await {
            Ok(done) => query.append_pair("done", &done),
            Err(Failure(code)) => query.append_pair("error", code),
        };
        redirect(&format!("{}?{}", self.return_to, query.finish())).cookie(state.cookies.clear(Kind::Errand)).finish()
    }

    async fn run(&self, state: &State, code: Option<String>) -> Result<String, Failure> {
        let (code, verifier) = (code.ok_or(Failure("denied"))?, self.verifier.clone());
        let sign_in = state.sign_in(self.platform).ok_or(Failure("not_offered"))?;
        let user = self.entitled(state).await?;
        limits::SIGN_INS.spend(state, &user.id).await.map_err(|_| Failure("rate_limited"))?;
        let Purpose::Install { tenant, .. } = &self.purpose else {
            let person = person_of(sign_in, code, verifier).await.map_err(Failure)?;
            let other = state.store().user_for_identity(&person.id.to_string(), None).await?;
            let linked = other.id == user.id || state.store().merge_users(&user, &other).await?;
            return linked.then(|| "linked".to_owned()).ok_or(Failure("cannot_link"));
        };
        let (guild, name) = sign_in.finish_install(code, verifier).await.map_err(|error| {
            tracing::warn!("an install of the shared bot failed: {error:#}");
            Failure("provider_failed")
        })?;
        // Discord may have taken a while.
        self.entitled(state).await?;
        Ok(state.gate.bind_guild(tenant, guild, &name, &Actor::named(user.name)).await?.name)
    }

    /// Who began the errand, if they could still begin it.
    async fn entitled(&self, state: &State) -> Result<User, Failure> {
        let user = state.store().session_user(&self.session, now()).await?.ok_or(Failure("signed_out"))?;
        if let Purpose::Install { tenant, .. } = &self.purpose {
            let mut memberships = state.store().memberships(&user.id).await?.into_iter();
            memberships
                .find(|of| of.tenant_id == *tenant && of.role == Role::Admin && !of.suspended)
                .ok_or(Failure("forbidden"))?;
        }
        Ok(user)
    }
}
