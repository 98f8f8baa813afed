//! What every widget's page has around it, and the page that says why there is nothing to see.

use actix_web::{
    HttpResponse,
    http::{StatusCode, header},
};
use maud::{DOCTYPE, Markup, html};
use postern_gate::{GateError, widgets::Refusal};
use postern_store::StoreError;

/// Telegram's web clients show a Mini App in a frame.
const POLICY: &str = "default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; \
    frame-ancestors https://web.telegram.org";

pub type Outcome<T> = Result<T, Stop>;

/// Why a request ends here. It names nothing of the widget.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    status: StatusCode,
    title: &'static str,
    advice: &'static str,
}

impl Stop {
    pub const fn new(status: StatusCode, title: &'static str, advice: &'static str) -> Self {
        Self { status, title, advice }
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        let (status, title) = match refusal {
            Refusal::Later => (StatusCode::SERVICE_UNAVAILABLE, "One moment"),
            _ => (StatusCode::FORBIDDEN, "No access"),
        };
        Self::new(status, title, refusal.words())
    }
}

impl From<GateError> for Stop {
    fn from(error: GateError) -> Self {
        tracing::warn!(%error, "a widget could not be shown");
        Refusal::Later.into()
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        GateError::Store(error).into()
    }
}

impl From<Stop> for HttpResponse {
    fn from(Stop { status, title, advice }: Stop) -> Self {
        respond(status, title, &notice(title, &html! { p { (advice) } }), false)
    }
}

/// A [`Stop`] is answered as a page. As an error, it would become the API's JSON.
pub fn answer(outcome: Outcome<HttpResponse>) -> HttpResponse {
    outcome.unwrap_or_else(HttpResponse::from)
}

/// A few words in the middle of the page.
pub fn notice(title: &str, rest: &Markup) -> Markup {
    html! { main.notice { h1 { (title) } (rest) } }
}

/// Only a page that holds nothing of a widget's may have our one script.
pub fn respond(status: StatusCode, title: &str, body: &Markup, has_script: bool) -> HttpResponse {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="robots" content="noindex";
                title { (title) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/w/style.css";
                @if has_script { script src="/w/enter.js" defer {} }
            }
            body { (body) }
        }
    };
    let policy = if has_script { format!("{POLICY}; script-src 'self'") } else { POLICY.to_owned() };
    HttpResponse::build(status)
        .content_type(header::ContentType::html())
        .insert_header((header::CONTENT_SECURITY_POLICY, policy))
        .body(document.into_string())
}

pub async fn style() -> HttpResponse {
    HttpResponse::Ok().content_type("text/css; charset=utf-8").body(include_str!("style.css"))
}

pub async fn script() -> HttpResponse {
    HttpResponse::Ok().content_type("text/javascript; charset=utf-8").body(include_str!("enter.js"))
}
