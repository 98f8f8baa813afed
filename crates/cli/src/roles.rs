//! Runs a server, a worker, or both.

use std::{net::TcpListener, sync::Arc, time::Duration};

use anyhow::Context;
use postern_agent::Models;
use postern_sandbox::Sandbox;
use postern_server::{Config, ProbeConfig};
use postern_workers::Worker;
use tokio::{
    signal::unix::{SignalKind, signal},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use crate::{assemble, settings::Settings};

const LONGEST_FLUSH: Duration = Duration::from_secs(2);

/// What a process does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Everything,
    Server,
    Worker,
}

/// Runs until SIGTERM or Ctrl-C, and then drains.
pub async fn run(role: Role, settings: Settings) -> anyhow::Result<()> {
    let shutdown = on_signal()?;
    let listener = TcpListener::bind(settings.listen)
        .with_context(|| format!("can't listen on {}; POSTERN_LISTEN picks another address", settings.listen))?;
    let bound = listener.local_addr()?;
    let origin = settings.origin(bound)?;
    let local_mode = role == Role::Everything && bound.ip().is_loopback() && settings.public_url.is_none();
    let (discord_sign_in, telegram_sign_in) = settings.sign_in_apps()?;
    let needs_link = role == Role::Everything && discord_sign_in.is_none() && telegram_sign_in.is_none();

    let own_sandbox = match (role, &settings.sandbox_url) {
        (Role::Everything, None) => Some(Sandbox::start(postern_sandbox::Options::default()).await?),
        _ => None,
    };
    let sandbox_url = match &own_sandbox {
        Some(sandbox) => Some(sandbox.origin().to_string().parse()?),
        None => settings.sandbox_url.clone(),
    };
    let gate = assemble::gate(&settings, local_mode, sandbox_url).await?;
    if own_sandbox.is_some() {
        gate.store.forget_sandbox_cursors().await?;
    }
    if role != Role::Worker {
        for (platform, token) in settings.hubs()? {
            // A platform's outage must not keep every other bot's dashboard down.
            if let Err(error) = gate.set_hub(platform, token).await {
                tracing::error!(platform = platform.as_str(), %error, "the installation's own bot was not set up; restart to try again");
            }
        }
    }
    let models = Models::new(gate.egress.clone());
    let worker = match role {
        Role::Server => None,
        _ => Some(Worker::join(Arc::clone(&gate), models.clone(), settings.worker_name(), shutdown.clone()).await?),
    };

    let metrics_token = settings.metrics_token.clone();
    let server = if role == Role::Worker {
        postern_server::start_probes(ProbeConfig { local_mode, metrics_token }, Arc::clone(&gate), listener)?
    } else {
        let config = Config { origin: origin.clone(), local_mode, metrics_token, discord_sign_in, telegram_sign_in };
        postern_server::start(config, Arc::clone(&gate), models, listener)?
    };
    let link =
        if needs_link { Some(postern_server::admin::sign_in_link(&gate.store, &origin, None).await?) } else { None };
    println!("Postern is listening on http://{bound}");
    if let Some(link) = link {
        println!("Sign in within ten minutes: {link}\n`postern admin sign-in-link` makes another link.");
    }

    let handle = server.handle();
    let serving = async {
        let served = server.await;
        shutdown.cancel();
        Ok(served)
    };
    let working = async {
        match worker {
            Some(worker) => worker.run().await?,
            None => shutdown.cancelled().await,
        }
        // The server stops last, since database connections that were opened on its threads end with them.
        timeout(LONGEST_FLUSH, gate.flush_log()).await.ok();
        handle.stop(true).await;
        anyhow::Ok(())
    };
    let (served, ()) = tokio::try_join!(serving, working)?;
    served.context("the server stopped")
}

/// The first signal asks for a drain. The second ends the process at once, which loses nothing either.
fn on_signal() -> std::io::Result<CancellationToken> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let shutdown = CancellationToken::new();
    let asked = shutdown.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
            if asked.is_cancelled() {
                std::process::exit(1);
            }
            tracing::info!("draining; a second signal stops at once");
            asked.cancel();
        }
    });
    Ok(shutdown)
}
