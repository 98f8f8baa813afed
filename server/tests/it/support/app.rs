use std::{fs, net::TcpListener, pin::pin, sync::Arc, time::Duration};

use actix_web::dev::ServerHandle;
use postern_agent::Models;
use postern_chat::Adapters;
use postern_cluster::{Cluster, LocalCluster};
use postern_discord::Discord;
use postern_egress::Egress;
use postern_gate::{Gate, Parts, SandboxLink};
use postern_sandbox::{Options, Sandbox, World};
use postern_server::{Config, SignInApp, admin};
use postern_store::{Keys, Store, accounts::User, now, random_hex};
use postern_telegram::Telegram;
use secrecy::ExposeSecret;
use serde_json::json;
use tempfile::TempDir;
use tokio::time::timeout;
use url::Url;

use super::{Caller, Tenant, log};

/// Nothing ever connects to it.
pub const PUBLIC_URL: &str = "https://postern.invalid";
pub const METRICS_TOKEN: &str = "the-metrics-token";

/// How an installation differs from a self-hosted one with every option on.
#[derive(Default)]
pub struct Setup {
    /// `postern serve` with no settings: no public URL and no sign-in apps.
    pub local: bool,
    pub public_urls_only: bool,
    pub no_sandbox: bool,
    /// Those who sign in have the sandbox's reserved ids.
    pub made_up_people: bool,
    pub telegram_issuer: Option<Url>,
    pub database_url: Option<String>,
}

pub struct App {
    pub origin: String,
    pub gate: Arc<Gate>,
    /// Its bots are the installation's sign-in apps.
    pub world: World,
    pub sandbox: Sandbox,
    http: reqwest::Client,
    server: ServerHandle,
    directory: TempDir,
}

impl App {
    pub async fn start() -> Self {
        Self::with(Setup::default()).await
    }

    pub async fn with(setup: Setup) -> Self {
        log::capture();
        let egress = Egress::new(!setup.public_urls_only).unwrap();
        let (sandbox, directory) = (Sandbox::start(Options::default()).await.unwrap(), TempDir::new().unwrap());
        let world = sandbox.world(if setup.made_up_people { "installation" } else { "ordinary-installation" });
        let platforms = Url::parse(sandbox.origin()).unwrap();
        let database = setup.database_url.unwrap_or(format!("sqlite://{}/postern.db", directory.path().display()));
        let cluster: Arc<dyn Cluster> = Arc::new(LocalCluster::new());
        let adapters = || Adapters {
            discord: Arc::new(Discord::new(platforms.clone(), Arc::clone(&cluster)).unwrap()),
            telegram: Arc::new(Telegram::new(platforms.clone(), Arc::clone(&cluster)).unwrap()),
        };
        let public_url = (!setup.local).then(|| Url::parse(PUBLIC_URL).unwrap());
        let gate = Gate::start(Parts {
            store: Store::open(&database, Keys::new(&random_hex().into(), &[]).unwrap()).await.unwrap(),
            adapters: adapters(),
            sandbox: (!setup.no_sandbox).then(|| SandboxLink { origin: platforms.clone(), adapters: adapters() }),
            egress: egress.clone(),
            public_url: public_url.clone(),
            cluster,
        });

        let sign_in = |bot, origin| {
            let bot = world.bot(bot).unwrap();
            (!setup.local).then(|| SignInApp {
                client_id: bot.client_id,
                client_secret: bot.client_secret.into(),
                origin,
            })
        };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let config = Config {
            origin: public_url.unwrap_or(origin.parse().unwrap()),
            local_mode: setup.local,
            metrics_token: (!setup.local).then(|| METRICS_TOKEN.into()),
            discord_sign_in: sign_in("discord", platforms.clone()),
            telegram_sign_in: sign_in("telegram", setup.telegram_issuer.unwrap_or(platforms)),
        };
        let running = postern_server::start(config, Arc::clone(&gate), Models::new(egress), listener).unwrap();
        let server = running.handle();
        tokio::spawn(running);
        let http = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        // A connection that waits in the pool could be closed by the server just as it is used again.
        let http = http.pool_max_idle_per_host(0).build().unwrap();
        Self { origin, gate, world, sandbox, http, server, directory }
    }

    pub fn store(&self) -> &Store {
        &self.gate.store
    }

    /// A browser in which nobody has signed in.
    pub fn visitor(&self) -> Caller {
        Caller::new(&self.http, &self.origin, None)
    }

    pub fn bearer(&self, token: &str) -> Caller {
        Caller::new(&self.http, &self.origin, Some(token))
    }

    /// A browser with a session of `user`.
    pub async fn browser(&self, user: &User) -> Caller {
        let token = self.store().create_sign_in_link(user, now(), &admin::command_line()).await.unwrap();
        let browser = self.visitor();
        browser.post("/api/v1/auth/link", json!({ "token": token.expose_secret() })).await.expect(204);
        browser
    }

    /// A browser of the operator, who is staff.
    pub async fn staff(&self) -> Caller {
        self.browser(&self.store().operator().await.unwrap()).await
    }

    /// The Telegram user with this number, who is in no tenant at first.
    pub async fn user(&self, number: u64, name: &str) -> User {
        self.store().user_for_identity(&format!("tg:user:{number}"), Some(name)).await.unwrap()
    }

    /// A new tenant, with a world of its own.
    pub async fn tenant(&self, name: &str) -> Tenant<'_> {
        Tenant::new(self, name).await
    }

    /// Keeps a worker's heartbeat going for as long as `work` takes.
    pub async fn with_live_worker<T>(&self, id: &str, work: impl Future<Output = T>) -> T {
        let beat = async || self.store().heartbeat(id, "a worker", false).await.unwrap();
        beat().await;
        let mut work = pin!(work);
        loop {
            match timeout(Duration::from_millis(200), &mut work).await {
                Ok(done) => return done,
                Err(_) => beat().await,
            }
        }
    }

    /// Every byte of the database's files.
    pub fn stored(&self) -> String {
        let files = fs::read_dir(self.directory.path()).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
        files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        drop(self.server.stop(false));
    }
}
