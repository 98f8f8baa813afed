//! Health and metrics.

use std::{sync::Arc, time::Duration};

use actix_web::{
    HttpRequest, HttpResponse, get,
    http::StatusCode,
    web::{Data, ServiceConfig},
};
use postern_gate::Gate;
use secrecy::ExposeSecret;
use tokio::time::timeout;

use crate::{
    ProbeConfig,
    error::{ApiError, Result},
    guard::{bearer_token, same_secret},
};

const PATIENCE: Duration = Duration::from_secs(2);

pub struct Probes {
    pub config: ProbeConfig,
    pub gate: Arc<Gate>,
}

impl Probes {
    /// Records whether the database and Redis answer, and says whether the database does.
    async fn check(&self) -> bool {
        let (database, redis) =
            tokio::join!(timeout(PATIENCE, self.gate.store.ping()), timeout(PATIENCE, self.gate.cluster.ping()));
        let database = matches!(database, Ok(Ok(())));
        self.gate.metrics.dependency("database", database);
        self.gate.metrics.dependency("redis", matches!(redis, Ok(Ok(()))));
        database
    }
}

pub fn routes(config: &mut ServiceConfig) {
    config.service(alive).service(ready).service(metrics);
}

#[get("/healthz")]
async fn alive() -> &'static str {
    "ok\n"
}

/// A process without Redis is still ready: it keeps answering on a local budget.
#[get("/readyz")]
async fn ready(probes: Data<Probes>) -> Result<&'static str> {
    let away =
        || ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "database_unavailable", "the database does not answer");
    probes.check().await.then_some("ok\n").ok_or_else(away)
}

#[get("/metrics")]
async fn metrics(request: HttpRequest, probes: Data<Probes>) -> Result<HttpResponse> {
    let tokens = probes.config.metrics_token.as_ref().zip(bearer_token(&request));
    if !probes.config.local_mode && !tokens.is_some_and(|(ours, sent)| same_secret(ours.expose_secret(), sent)) {
        let detail = "send the installation's `POSTERN_METRICS_TOKEN` as `Authorization: Bearer`";
        return Err(ApiError::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail));
    }
    probes.check().await;
    let text = probes.gate.metrics.encode().map_err(ApiError::internal)?;
    Ok(HttpResponse::Ok().content_type("application/openmetrics-text; version=1.0.0; charset=utf-8").body(text))
}
