//! What the stand-ins' HTTP answers have in common: the record, validation, and faults that strike the answer.

use std::{io, time::Duration};

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header::ContentType},
    web::Bytes,
};
use futures_util::{FutureExt, future::OptionFuture, stream};
use serde_json::Value;
use tokio::task::spawn_blocking;

use crate::{Effect, Event, Platform, Scope, registry::Bearer, server::Shared, spec::Specs};

const BAN_PAGE: &str = "<!DOCTYPE html><title>Access denied</title><h1>Error 1015</h1><p>You are being rate limited";
const BAN_SECONDS: f64 = 3600.0;

/// An answer. A null body is sent as none, and a string as HTML.
pub struct Reply {
    pub status: u16,
    pub body: Box<Value>,
    pub headers: Vec<(&'static str, String)>,
    /// How many seconds a 429 asks for, and how far it reaches.
    pub limit: Option<(f64, Scope)>,
}

/// A successful answer's body, or a refusal.
pub type Outcome<T = Value> = Result<T, Reply>;

impl Reply {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, body: Box::new(body), headers: Vec::new(), limit: None }
    }

    pub fn ban_page() -> Self {
        Self::new(429, BAN_PAGE.into()).limited(BAN_SECONDS, Scope::Global)
    }

    pub fn limited(self, retry_after: f64, scope: Scope) -> Self {
        Self { limit: Some((retry_after, scope)), ..self }.header("Retry-After", retry_after.ceil())
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl From<Reply> for HttpResponse {
    fn from(reply: Reply) -> Self {
        let mut response = Self::build(StatusCode::from_u16(reply.status).unwrap_or(StatusCode::BAD_GATEWAY));
        for header in reply.headers {
            response.insert_header(header);
        }
        match *reply.body {
            Value::Null => response.finish(),
            Value::String(page) => response.content_type(ContentType::html()).body(page),
            body => response.json(body),
        }
    }
}

/// The standard words for a status.
pub fn reason(status: u16) -> &'static str {
    StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason()).unwrap_or("Error")
}

/// A header's value, or the empty string.
pub fn header<'a>(request: &'a HttpRequest, name: &str) -> &'a str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// The host and port by which the client reached the sandbox.
pub fn host(request: &HttpRequest) -> String {
    request.connection_info().host().to_owned()
}

/// Sends `response` late, or not at all, if the fault says so.
pub async fn deliver(response: HttpResponse, effect: Option<Effect>) -> HttpResponse {
    match effect {
        Some(Effect::Delay(milliseconds)) => tokio::time::sleep(Duration::from_millis(milliseconds)).await,
        // A body that fails at once makes the server drop the connection before it has written the head.
        Some(Effect::Cut) => {
            return HttpResponse::Ok().streaming(stream::iter([Err::<Bytes, _>(io::Error::other("injected cut"))]));
        }
        _ => {}
    }
    response
}

/// A bot's request, once it is known who made it and what for.
pub struct Exchange {
    pub platform: Platform,
    pub bearer: Bearer,
    pub operation: String,
    pub place: Option<String>,
    pub query: Value,
    pub body: Value,
    pub effect: Option<Effect>,
}

impl Exchange {
    /// Starts validating the request, so that it is checked even if its client hangs up before the answer.
    pub fn begin(&self, shared: &Shared) -> impl Future<Output = ()> + use<> {
        let (query, body) = (self.query.clone(), self.body.clone());
        self.validate(shared, move |specs, platform, operation| specs.check_request(platform, operation, &query, &body))
    }

    /// Records the request, validates the reply, and answers.
    pub async fn finish(self, shared: &Shared, begun: impl Future<Output = ()>, reply: Reply) -> HttpResponse {
        self.bearer.world.lock().note(Event::Request {
            bot: self.bearer.user.name.clone(),
            operation: self.operation.clone(),
            place: self.place.clone(),
            status: reply.status,
            retry_after: reply.limit.map(|(seconds, _)| seconds),
            scope: reply.limit.map(|(_, scope)| scope),
            injected: self.effect.is_some(),
        });
        let (status, body) = (reply.status, reply.body.clone());
        begun.await;
        self.validate(shared, move |specs, platform, operation| specs.check_reply(platform, operation, status, &body))
            .await;
        deliver(reply.into(), self.effect).await
    }

    /// Compiling a schema is slow. On this thread it would bunch other requests up against the rate limits.
    fn validate<F>(&self, shared: &Shared, check: F) -> impl Future<Output = ()> + use<F>
    where
        F: FnOnce(&Specs, Platform, &str) -> Vec<String> + Send + 'static,
    {
        let running = shared.specs.clone().map(|specs| {
            let (platform, bearer, operation) = (self.platform, self.bearer.clone(), self.operation.clone());
            spawn_blocking(move || {
                let problems = check(&specs, platform, &operation);
                bearer.world.lock().note_violations(&bearer.user, &operation, problems);
            })
        });
        OptionFuture::from(running).map(drop)
    }
}
