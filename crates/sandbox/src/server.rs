//! Starting and stopping the sandbox, and its routes.

use std::{
    env, io,
    net::{Ipv4Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use actix_web::{
    App, HttpServer,
    dev::ServerHandle,
    middleware::NormalizePath,
    rt::{self, System},
    web,
};
use tokio::sync::oneshot;

use crate::{
    Error, World, control, discord, error::Result, model, registry::Registry, seed::Seed, sign_in, spec::Specs,
    telegram,
};

/// How much a world keeps when a test holds it.
const KEEP_FOR_TESTS: usize = 500_000;
const DEFAULT_MAX_WORLDS: usize = 1000;
const MAX_BODY_BYTES: usize = 4 << 20;

/// How to start a sandbox.
#[derive(Clone, Debug)]
pub struct Options {
    pub listen: SocketAddr,
    /// A directory with `discord-openapi.json` and `telegram-bot-api.json`, to validate traffic against.
    pub specs: Option<PathBuf>,
    /// How many worlds its clients can bring about.
    pub max_worlds: usize,
}

impl Default for Options {
    /// A free loopback port, and the descriptions that `POSTERN_SPECS` names.
    fn default() -> Self {
        // Cargo runs each package's tests in that package's directory, so a relative path starts from the shell's.
        let shell = PathBuf::from(env::var_os("PWD").unwrap_or_default());
        let specs = env::var_os("POSTERN_SPECS").filter(|path| !path.is_empty()).map(|path| shell.join(path));
        Self { listen: (Ipv4Addr::LOCALHOST, 0).into(), specs, max_worlds: DEFAULT_MAX_WORLDS }
    }
}

/// What every handler can reach.
pub(crate) struct Shared {
    pub worlds: Registry,
    pub specs: Option<Arc<Specs>>,
}

/// A running sandbox. Dropping it stops it, and frees its port.
///
/// # Panics
///
/// On drop, if traffic violated the API descriptions: that fails the test that caused it.
pub struct Sandbox {
    origin: String,
    shared: web::Data<Shared>,
    server: ServerHandle,
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl Sandbox {
    /// Starts serving on a thread of its own.
    pub async fn start(options: Options) -> Result<Self> {
        let specs = options.specs.as_deref().map(Specs::load).transpose()?;
        let shared = web::Data::new(Shared { worlds: Registry::new(options.max_worlds), specs });
        let failed = |cause| Error::Listen { address: options.listen, cause };
        let (started, start) = oneshot::channel();
        let data = shared.clone();
        let thread = thread::Builder::new()
            .name("sandbox".to_owned())
            .spawn(move || System::new().block_on(serve(options.listen, data, started)))
            .map_err(failed)?;
        match start.await {
            Ok((address, server)) => {
                Ok(Self { origin: format!("http://{address}"), shared, server, thread: Some(thread) })
            }
            Err(gone) => Err(failed(thread.join().ok().and_then(Result::err).unwrap_or(io::Error::other(gone)))),
        }
    }

    /// Where it listens, such as `http://127.0.0.1:8090`.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The world under `key`, set to keep a long record.
    pub fn world(&self, key: &str) -> World {
        let world = self.shared.worlds.own_world(Seed::of_key(key));
        world.keep(KEEP_FOR_TESTS);
        world
    }

    /// Stops it, and returns as an error what dropping it would panic with.
    pub fn stop(mut self) -> Result<()> {
        self.halt()
    }

    fn halt(&mut self) -> Result<()> {
        // The order to stop is sent at once; the future only waits for it, as joining the thread does.
        drop(self.server.stop(false));
        drop(self.thread.take().map(JoinHandle::join));
        let violations = self.shared.worlds.take_violations();
        if violations.is_empty() { Ok(()) } else { Err(Error::Violations(violations)) }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if let Err(violations) = self.halt() {
            assert!(thread::panicking(), "{violations}");
        }
    }
}

async fn serve(
    listen: SocketAddr,
    shared: web::Data<Shared>,
    started: oneshot::Sender<(SocketAddr, ServerHandle)>,
) -> io::Result<()> {
    let app = move || App::new().app_data(shared.clone()).wrap(NormalizePath::trim()).configure(routes);
    let server = HttpServer::new(app)
        .workers(1)
        .disable_signals()
        .tcp_nodelay(true)
        // A poll ends when its client goes away.
        .h1_allow_half_closed(false)
        // Neither a starved client nor one that keeps idle connections should meet a fault that nobody injected.
        .client_request_timeout(Duration::from_secs(60))
        .keep_alive(Duration::from_secs(300))
        .bind(listen)?;
    let address = server.addrs().first().copied().unwrap_or(listen);
    let server = server.run();
    let handle = server.handle();
    rt::spawn(async move {
        // The server takes orders only once its routes are built, so no client's first request waits for that.
        handle.resume().await;
        if let Err((_, handle)) = started.send((address, handle)) {
            handle.stop(false).await;
        }
    });
    server.await
}

fn routes(config: &mut web::ServiceConfig) {
    config
        .app_data(web::PayloadConfig::new(MAX_BODY_BYTES))
        .service(web::scope("/control/worlds/{key}").configure(control::routes))
        .route("/oauth2/authorize", web::get().to(sign_in::discord::authorize))
        .route("/api/oauth2/token", web::post().to(sign_in::discord::token))
        .route("/api/v10/oauth2/token", web::post().to(sign_in::discord::token))
        .route("/api/v10/{path:.*}", web::route().to(discord::rest::serve))
        .route("/{door:gateway|resume}", web::get().to(discord::gateway::connect))
        .route("/{door:gateway|resume}/{heartbeat}", web::get().to(discord::gateway::connect))
        .route("/attachments/{channel}/{id}/{name}", web::get().to(discord::files::download))
        .route("/{folder:avatars|icons}/{id}/{name}", web::get().to(discord::files::picture))
        .route("/file/bot{token}/{folder}/{name}", web::get().to(telegram::files::download))
        .route("/bot{token}/{method}", web::route().to(telegram::api::serve))
        .route("/.well-known/openid-configuration", web::get().to(sign_in::telegram::discovery))
        .route("/.well-known/jwks.json", web::get().to(sign_in::telegram::keys))
        .route("/auth", web::get().to(sign_in::telegram::authorize))
        .route("/token", web::post().to(sign_in::telegram::token))
        .route("/v1/models", web::get().to(model::list))
        .route("/v1/chat/completions", web::post().to(model::complete::<model::OpenAi>))
        .route("/v1/messages", web::post().to(model::complete::<model::Anthropic>));
}
