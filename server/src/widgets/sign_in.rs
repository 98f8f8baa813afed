//! Proof of identity through the installation's sign-in app. It ends in one widget's cookie, and makes no account.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode, web::Data};
use chrono::Utc;
use maud::html;
use postern_gate::widgets::{Pass, Refusal, Visitor};
use postern_policy::Platform;
use serde::{Deserialize, Serialize};

use super::{
    Found,
    shell::{self, Outcome, Stop, answer},
};
use crate::{
    auth::{ATTEMPT_LIFETIME, cookies::Kind, person_of, platform::PlatformSignIn, redirect},
    guard::same_secret,
    limits,
    state::State,
};

const FROM_CHAT: Stop =
    Stop::new(StatusCode::UNAUTHORIZED, "Open this from its chat", "Press the button under the bot's message.");
const FAILED: Stop = Stop::new(StatusCode::UNAUTHORIZED, "You are not signed in", "Open the link again to retry.");

/// A sign-in that is under way, as its cookie holds it.
#[derive(Serialize, Deserialize)]
pub struct Trip {
    tenant: String,
    widget: String,
    state: String,
    verifier: String,
    exp: i64,
}

/// What someone sees who has not said who they are.
pub(super) async fn invite(state: &State, found: &Found) -> Outcome<HttpResponse> {
    let platform = if app_for(state, found).await?.platform == Platform::Discord { "Discord" } else { "Telegram" };
    let offer = html! {
        p { "This page is for certain people in a " (platform) " chat. Signing in makes no account." }
        a.button href={ (found.open.path()) "/sign-in" } { "Continue with " (platform) }
    };
    Ok(shell::respond(StatusCode::OK, "Sign in", &shell::notice("Sign in to open this", &offer), false))
}

pub(super) async fn start(request: HttpRequest, state: Data<State>) -> Outcome<HttpResponse> {
    let found = Found::at(&request, &state).await?;
    let (attempt, item) = (app_for(&state, &found).await?.begin(), found.open.item);
    let trip = Trip {
        tenant: item.tenant_id,
        widget: item.id,
        state: attempt.state,
        verifier: attempt.verifier,
        exp: (Utc::now() + ATTEMPT_LIFETIME).timestamp(),
    };
    let memo = state.widget_signer.encode(&trip).map_err(|_| FAILED)?;
    Ok(redirect(attempt.url.as_str()).cookie(state.cookies.set(Kind::WidgetTrip, memo, ATTEMPT_LIFETIME)).finish())
}

/// The trip that this browser began, if the callback's `state` is its own.
pub fn under_way(request: &HttpRequest, state: &State, brought: Option<&str>) -> Option<Trip> {
    let trip: Trip = state.widget_signer.decode(&state.cookies.read(request, Kind::WidgetTrip)?)?;
    same_secret(&trip.state, brought?).then_some(trip)
}

impl Trip {
    pub async fn finish(self, request: &HttpRequest, state: &State, code: Option<String>) -> HttpResponse {
        let outcome = async {
            let found = Found::named(state, &self.tenant, &self.widget).await?;
            let app = app_for(state, &found).await?;
            let code =
                code.filter(|_| request.match_info().query("platform") == app.platform.as_str()).ok_or(FAILED)?;
            limits::SIGN_INS.spend(state, &limits::address_of(request)).await.map_err(|_| Refusal::Later)?;
            let person = person_of(app, code, self.verifier).await.map_err(|_| FAILED)?;
            let cookie = found.cookie(state, &Pass::new(Visitor::new(person.id, &person.username, &person.name)));
            Ok(redirect(&found.open.path()).cookie(cookie).cookie(state.cookies.clear(Kind::WidgetTrip)).finish())
        };
        answer(outcome.await)
    }
}

/// Where `browser` is `off`, nobody is even shown the sign-in.
async fn app_for<'s>(state: &'s State, found: &Found) -> Outcome<&'s PlatformSignIn> {
    if !state.gate.opens_in_browser(&found.open).await? {
        return Err(Refusal::NoBrowser.into());
    }
    state.sign_in(found.bot.platform).ok_or(FROM_CHAT)
}
