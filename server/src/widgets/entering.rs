//! The ways in from a chat: a Telegram Mini App, and a personal link.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode};
use maud::html;
use postern_gate::widgets::{Door, Pass};

use super::{
    Found, page,
    shell::{self, Outcome, Stop},
};
use crate::{auth::redirect, state::State};

pub const EXPIRED: Stop =
    Stop::new(StatusCode::UNAUTHORIZED, "This visit has expired", "Open the widget again from its chat.");

/// The same for every widget. Its script posts the proof.
pub async fn porch() -> HttpResponse {
    let form = html! {
        form method="post" { input type="hidden" name="proof"; }
        noscript { p { "This step needs JavaScript." } }
    };
    shell::respond(StatusCode::OK, "Opening…", &shell::notice("Opening…", &form), true)
}

/// It sets no cookie: a frame may not keep one, and a Telegram client's accounts would share it.
pub async fn by_mini_app(state: &State, found: &Found, init_data: &str) -> Outcome<HttpResponse> {
    let pass = state.gate.read_launch(&found.bot, init_data)?.ok_or(EXPIRED)?;
    found.view(state, &pass, Door::ChatApp).await?;
    Ok(page::show(state, found, (&pass, Door::ChatApp), None))
}

/// A link that was used up still leads on in the browser that used it.
pub async fn by_link(request: &HttpRequest, state: &State, found: &Found, signed: &str) -> Outcome<HttpResponse> {
    let redeemed = state.gate.redeem_link(&found.open, signed).await.map(Pass::new);
    let pass = redeemed.or_else(|| found.cookie_in(request, state)).ok_or(EXPIRED)?;
    Ok(redirect(&found.open.path()).cookie(found.cookie(state, &pass)).finish())
}
