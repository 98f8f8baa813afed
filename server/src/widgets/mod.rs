//! Widgets as pages. Nothing here reads a dashboard session, and nothing here makes one.

mod chart;
mod entering;
mod forms;
mod page;
mod shell;
pub mod sign_in;

use std::collections::HashMap;

use actix_web::{
    HttpRequest, HttpResponse,
    cookie::{Cookie, SameSite, time::Duration},
    http::StatusCode,
    web::{self, Bytes, Data, ServiceConfig},
};
use postern_gate::{
    LiveBot,
    widgets::{Block, Content, Door, Open, Pass, Purpose, Refusal, View},
};

use self::shell::{Outcome, Stop, answer};
use crate::{auth::cookies, guard::header_text, limits, state::State};

const CLOSED: Stop = Stop::new(StatusCode::NOT_FOUND, "This widget is closed", "Ask in the chat for a new one.");

pub fn routes(config: &mut ServiceConfig) {
    config
        .route("/w/style.css", web::get().to(shell::style))
        .route("/w/enter.js", web::get().to(shell::script))
        .service(
            web::scope("/w/{tenant}/{widget}")
                .route("", web::get().to(async |request, state| answer(show(request, state).await)))
                .route("/sign-in", web::get().to(async |request, state| answer(sign_in::start(request, state).await)))
                .route("/{entrance:app|link}", web::get().to(entering::porch))
                .route("/{step:app|link|forms/[0-9]+}", web::post().to(posted)),
        );
}

/// What a form has posted.
type Fields = HashMap<String, String>;

/// An open widget that is a page, with its bot.
struct Found {
    bot: LiveBot,
    open: Open,
}

async fn show(request: HttpRequest, state: Data<State>) -> Outcome<HttpResponse> {
    let found = Found::at(&request, &state).await?;
    match found.cookie_in(&request, &state) {
        Some(pass) => {
            found.view(&state, &pass, Door::Browser).await?;
            Ok(page::show(&state, &found, (&pass, Door::Browser), None))
        }
        None => sign_in::invite(&state, &found).await,
    }
}

async fn posted(request: HttpRequest, state: Data<State>, body: Bytes) -> HttpResponse {
    let fields: Fields = url::form_urlencoded::parse(&body).into_owned().collect();
    let proof = fields.get("proof").map_or("", String::as_str);
    let outcome = async {
        // Or another site could post a proof of its own, and so have someone act under its name.
        if header_text(&request, "sec-fetch-site").is_some_and(|site| site != "same-origin") {
            return Err(Stop::new(StatusCode::FORBIDDEN, "That came from another site", "Nothing was sent."));
        }
        let found = Found::at(&request, &state).await?;
        match request.match_info().query("step") {
            "app" => entering::by_mini_app(&state, &found, proof).await,
            "link" => entering::by_link(&request, &state, &found, proof).await,
            form => forms::submit(&request, &state, &found, (form.trim_start_matches("forms/"), proof), &fields).await,
        }
    };
    answer(outcome.await)
}

impl Found {
    /// The one in a request's path.
    async fn at(request: &HttpRequest, state: &State) -> Outcome<Self> {
        limits::READS.spend(state, &limits::address_of(request)).await.map_err(|_| Refusal::Later)?;
        Self::named(state, request.match_info().query("tenant"), request.match_info().query("widget")).await
    }

    async fn named(state: &State, tenant: &str, id: &str) -> Outcome<Self> {
        let store = state.store();
        store.tenant(tenant).await?.filter(|tenant| !tenant.suspended).ok_or(CLOSED)?;
        let bot = store.kept(tenant, id).await?.and_then(|item| item.bot_id).ok_or(CLOSED)?;
        let bot = store.bot_by_id(&bot).await?.ok_or(CLOSED)?;
        let open =
            state.gate.widget(&bot, id).await?.filter(|open| matches!(open.widget.content, Content::Page { .. }));
        Ok(Self { open: open.ok_or(CLOSED)?, bot: state.gate.live_bot(bot)? })
    }

    fn blocks(&self) -> &[Block] {
        if let Content::Page { blocks } = &self.open.widget.content { blocks } else { &[] }
    }

    async fn view(&self, state: &State, pass: &Pass, door: Door) -> Outcome<View> {
        Ok(Box::pin(state.gate.view_widget(&self.bot, &self.open, &pass.visitor, door)).await??)
    }

    /// A browser sends it to this widget alone, and it is signed for no other.
    fn cookie(&self, state: &State, pass: &Pass) -> Cookie<'static> {
        Cookie::build(cookie_name(state), state.gate.sign_pass(&self.open, Purpose::Cookie, pass))
            .path(self.open.path())
            .http_only(true)
            .secure(state.origin.scheme() == "https")
            .same_site(SameSite::Lax)
            .max_age(Duration::milliseconds(Purpose::Cookie.life()))
            .finish()
    }

    fn cookie_in(&self, request: &HttpRequest, state: &State) -> Option<Pass> {
        state.gate.read_pass(&self.open, Purpose::Cookie, &cookies::named(request, cookie_name(state))?)
    }
}

fn cookie_name(state: &State) -> &'static str {
    if state.origin.scheme() == "https" { "__Secure-postern_widget" } else { "postern_widget" }
}
