//! The REST API, sign-in, webhooks and live events. It also serves the dashboard.

mod account;
pub mod admin;
mod auth;
mod bodies;
mod config;
mod dashboard;
mod download;
mod error;
mod guard;
mod hosting;
mod input;
mod invitations;
mod limits;
mod openapi;
mod probes;
mod staff;
mod state;
mod tenant;
mod under_way;
mod webhook;
mod widgets;
mod window;
mod wire;

use std::{io, net::TcpListener, sync::Arc};

use actix_web::{
    App, HttpServer, ResponseError,
    dev::Server,
    middleware::{Compress, Condition, from_fn},
    web::{self, Data},
};
use postern_agent::Models;
use postern_gate::Gate;
use utoipa_actix_web::{AppExt, scope, service_config::ServiceConfig};

pub use crate::{
    config::{Config, ProbeConfig, SignInApp},
    dashboard::has_dashboard,
    error::ApiError,
};
use crate::{guard::Guard, probes::Probes, state::State};

/// How long requests get to finish when the server stops. Open event streams use all of it.
const SHUTDOWN_SECONDS: u64 = 3;

/// Serves everything on `listener`, once the result is awaited. It handles no signals: stop it by its handle.
pub fn start(config: Config, gate: Arc<Gate>, models: Models, listener: TcpListener) -> io::Result<Server> {
    let local_mode = config.local_mode;
    let guard = Data::new(Guard::new(&gate, local_mode, config.origin.scheme() == "https"));
    let probe_config = ProbeConfig { local_mode, metrics_token: config.metrics_token.clone() };
    let probes = Data::new(Probes { config: probe_config, gate: Arc::clone(&gate) });
    let state = Data::new(State::new(&config, gate, models).map_err(io::Error::other)?);
    let server = HttpServer::new(move || {
        let api = scope("/api/v1").configure(api).map(|api| api.wrap(from_fn(auth::identify)));
        let (app, document) = App::new().into_utoipa_app().openapi(openapi::outline()).service(api).split_for_parts();
        // Over loopback, compressing takes longer than sending.
        let assets = web::resource("/assets/{name}").wrap(Condition::new(!local_mode, Compress::default()));
        app.app_data(Data::new(openapi::complete(document)))
            .app_data(state.clone())
            .app_data(probes.clone())
            .app_data(guard.clone())
            .app_data(input::json_up_to(input::SMALL_BODY))
            .app_data(web::PayloadConfig::new(input::SMALL_BODY))
            .configure(probes::routes)
            .service(webhook::telegram)
            .configure(widgets::routes)
            .service(assets.get(dashboard::asset).head(dashboard::asset))
            .default_service(web::to(dashboard::page))
            .wrap(from_fn(guard::watch))
    });
    Ok(server.disable_signals().shutdown_timeout(SHUTDOWN_SECONDS).listen(listener)?.run())
}

/// Serves `/healthz`, `/readyz` and `/metrics` alone, as [`start`] does.
pub fn start_probes(config: ProbeConfig, gate: Arc<Gate>, listener: TcpListener) -> io::Result<Server> {
    let guard = Data::new(Guard::new(&gate, config.local_mode, false));
    let probes = Data::new(Probes { config, gate });
    let server = HttpServer::new(move || {
        App::new()
            .app_data(probes.clone())
            .app_data(guard.clone())
            .configure(probes::routes)
            .default_service(web::to(async |request| ApiError::unrouted(&request).error_response()))
            .wrap(from_fn(guard::watch))
    });
    Ok(server.workers(1).disable_signals().shutdown_timeout(SHUTDOWN_SECONDS).listen(listener)?.run())
}

fn api(config: &mut ServiceConfig) {
    config
        .configure(auth::routes)
        .service(openapi::api_description)
        .service(tenant::policy_schema)
        .service(account::me)
        .service(account::create_tenant)
        .service(account::unlink_identity)
        .service(account::sign_out_everywhere)
        .service(invitations::invitation_offer)
        .service(invitations::accept_invitation)
        .service(scope("/tenants/{tenant}").configure(tenant::routes))
        .service(scope("/staff").configure(staff::routes).configure(hosting::routes));
}
