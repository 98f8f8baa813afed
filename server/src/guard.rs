//! What is done to every request and response.

use std::{net::IpAddr, time::Instant};

use actix_web::{
    HttpRequest,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        StatusCode,
        header::{self, HeaderMap, HeaderName, HeaderValue},
        uri::Authority,
    },
    middleware::Next,
    web::Data,
};
use postern_gate::Gate;
use postern_store::digest;
use prometheus_client::metrics::{
    family::Family,
    histogram::{Histogram, exponential_buckets},
};

use crate::{
    bodies,
    error::{ApiError, Result},
};

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

type Durations = Family<[(&'static str, String); 2], Histogram, fn() -> Histogram>;

/// The settings and the metric of [`watch`].
pub struct Guard {
    local_mode: bool,
    https: bool,
    durations: Durations,
}

impl Guard {
    pub fn new(gate: &Gate, local_mode: bool, https: bool) -> Self {
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 4.0, 8));
        let durations = Family::new_with_constructor(histogram);
        gate.metrics.register("http_request_seconds", "Time to answer an HTTP request", durations.clone());
        Self { local_mode, https, durations }
    }

    fn admit(&self, request: &HttpRequest) -> Result<()> {
        // Any site can point its own name at 127.0.0.1, and its pages would then count as ours.
        if self.local_mode && !names_loopback(request) {
            let detail = "without `POSTERN_PUBLIC_URL`, this server answers to loopback host names alone";
            return Err(ApiError::new(StatusCode::FORBIDDEN, "host_not_allowed", detail));
        }
        // PostgreSQL fails on a NUL, which would make a bad request look like an outage.
        if request.uri().path_and_query().is_some_and(|target| target.as_str().contains("%00")) {
            return Err(ApiError::new(StatusCode::BAD_REQUEST, "bad_request", "the URL holds a NUL character"));
        }
        Ok(())
    }

    fn harden(&self, headers: &mut HeaderMap) {
        let mut set = |name: HeaderName, value| {
            if !headers.contains_key(&name) {
                headers.insert(name, HeaderValue::from_static(value));
            }
        };
        set(header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY);
        set(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
        set(header::REFERRER_POLICY, "no-referrer");
        set(header::CROSS_ORIGIN_OPENER_POLICY, "same-origin");
        set(header::CACHE_CONTROL, "no-store");
        if self.https {
            set(header::STRICT_TRANSPORT_SECURITY, "max-age=31536000");
        }
    }
}

/// Refuses what no handler should see, makes every error a problem, sets the security headers and times the request.
pub async fn watch(
    guard: Data<Guard>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let started = Instant::now();
    let body = bodies::pace(&mut request);
    let mut response = match guard.admit(request.request()) {
        Ok(()) => next.call(request).await?.map_into_boxed_body(),
        Err(refusal) => request.error_response(refusal),
    };
    if let Some(error) = response.response().error().filter(|error| error.as_error::<ApiError>().is_none()) {
        let problem = ApiError::from_extractor(error);
        response = response.error_response(problem);
    }
    guard.harden(response.headers_mut());
    if let Some(body) = body {
        response = body.until_sent(response);
    }

    let route = response.request().match_pattern().unwrap_or_else(|| "other".to_owned());
    let labels = [("route", route), ("status", response.status().as_str().to_owned())];
    guard.durations.get_or_create(&labels).observe(started.elapsed().as_secs_f64());
    Ok(response)
}

pub fn header_text(request: &HttpRequest, name: impl header::AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

pub fn bearer_token(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = header_text(request, header::AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

/// Compares digests, so that the time it takes says nothing about the secret.
pub fn same_secret(one: &str, other: &str) -> bool {
    digest(one) == digest(other)
}

fn names_loopback(request: &HttpRequest) -> bool {
    header_text(request, header::HOST).and_then(|host| host.parse::<Authority>().ok()).is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}
