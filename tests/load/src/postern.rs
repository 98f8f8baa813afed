//! An installation of Postern, with durable writes.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Result, bail};
use postern_api::{BotSettings, Client, ProviderKind, ProviderSettings, TenantClient};
use postern_sandbox::{Sandbox, World};
use postern_store::{
    Actor, Keys, Store,
    accounts::{NewToken, Role},
};
use postern_test_services::{Postgres, Redis};
use secrecy::ExposeSecret;
use serde_json::{Map, Value, json};
use tempfile::TempDir;
use tokio::time::sleep;

use crate::{process::Process, traffic::Crowd};

const SECRET_KEY: &str = "10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad10ad";
const LISTENING: &str = "Postern is listening on ";
/// How many people a usual policy lists.
pub const ENTRIES: usize = 50;

/// PostgreSQL, which syncs its commits, and Redis.
pub struct Servers(Postgres, Redis);

impl Servers {
    pub fn start() -> Self {
        Self(Postgres::start_durable(), Redis::start())
    }

    /// The URLs of a new database, and of Redis.
    pub fn urls(&self) -> (String, String) {
        (self.0.create_database(), self.1.url())
    }

    /// The name of each way to store, and the URLs for a new installation of it.
    pub fn and_sqlite(&self) -> [(&'static str, Option<(String, String)>); 2] {
        [("sqlite", None), ("postgresql", Some(self.urls()))]
    }
}

pub struct Installation {
    pub home: TempDir,
    binary: PathBuf,
    sandbox: String,
    database: String,
    redis: Option<String>,
    store: Store,
}

impl Installation {
    /// On SQLite, unless it is given the URLs of PostgreSQL and Redis.
    pub async fn new(binary: &Path, sandbox: &Sandbox, shared: Option<(String, String)>) -> Result<Self> {
        let (home, (database, redis)) = (TempDir::new()?, shared.unzip());
        let database = database.unwrap_or_else(|| format!("sqlite://{}/postern.db", home.path().display()));
        let store = Store::open(&database, Keys::new(&SECRET_KEY.into(), &[])?).await?;
        Ok(Self { home, binary: binary.to_owned(), sandbox: sandbox.origin().to_string(), database, redis, store })
    }

    /// Starts a role, and gives its origin.
    pub async fn start(&self, role: &str) -> Result<(Process, String)> {
        let (mut command, log) = (Command::new(&self.binary), self.home.path().join(format!("{role}.log")));
        command
            .arg(role)
            .env_clear()
            .current_dir(&self.home)
            .envs(self.redis.iter().map(|url| ("POSTERN_REDIS_URL", url)));
        command.envs([
            ("POSTERN_LISTEN", "127.0.0.1:0"),
            ("POSTERN_DATABASE_URL", &self.database),
            ("POSTERN_SECRET_KEY", SECRET_KEY),
            ("POSTERN_DISCORD_API", &self.sandbox),
            ("POSTERN_TELEGRAM_API", &self.sandbox),
            ("POSTERN_ALLOW_PRIVATE_URLS", "true"),
        ]);
        let process = Process::start(&mut command, &log)?;
        for _ in 0..1000 {
            if let Some(origin) = fs::read_to_string(&log)?.lines().find_map(|line| line.strip_prefix(LISTENING)) {
                return Ok((process, origin.to_owned()));
            }
            sleep(Duration::from_millis(20)).await;
        }
        bail!("`postern {role}` did not start: {}", fs::read_to_string(&log)?)
    }

    /// Starts `serve`, with a tenant for each crowd.
    pub async fn serve(&self, crowds: &[Crowd], entries: usize) -> Result<(Process, Vec<TenantClient>)> {
        let ((process, origin), mut tenants) = (self.start("serve").await?, Vec::new());
        for crowd in crowds {
            tenants.push(self.add_tenant(&origin, (&crowd.world, "telegram"), entries).await?);
            crowd.world.connected("telegram").await?;
        }
        Ok((process, tenants))
    }

    /// A new tenant, with one of a world's bots.
    pub async fn add_tenant(&self, origin: &str, (world, bot): (&World, &str), entries: usize) -> Result<TenantClient> {
        let (store, actor) = (&self.store, Actor::named("load"));
        let holder = store.create_service_user("load").await?;
        let id = store.create_tenant_for(&holder, "load", &actor).await?.tenant_id;
        let token = NewToken { name: "load", role: Role::Admin, expires_at: None };
        let token = store.create_api_token(&id, &holder, token, &actor).await?.secret;
        let api = Client::with_token(origin, token.expose_secret())?.tenant(&id);
        let (base_url, api_key) = (format!("{}/v1", self.sandbox), Some(world.api_key()));
        api.put_provider("main", &ProviderSettings { kind: ProviderKind::Openai, base_url, api_key }).await?;
        let bot = world.bot(bot)?;
        let platform = json!(bot.platform);
        api.put_policy(&policy(world, &platform, entries, 100_000)?, None, true).await?;
        api.put_bot(
            "bot",
            &BotSettings { platform: serde_json::from_value(platform)?, token: bot.token, delivery: None },
        )
        .await?;
        Ok(api)
    }
}

/// Everyone is a member in DMs and in `group`, under an hourly limit that is counted and never reached.
pub fn policy(world: &World, platform: &Value, entries: usize, turns_per_hour: u32) -> Result<String> {
    let people: Map<_, _> = (1..=entries).map(|id| (format!("tg:user:{id}"), json!({"tier": "member"}))).collect();
    let open = json!({"agent": "assistant", "members": "everyone"});
    let chats = if platform == "telegram" { json!({world.chat("group")?.id: open}) } else { json!({}) };
    let policy = json!({
        "version": 1,
        "people": people,
        "agents": {"assistant": {"model": "main/scripted", "prompt": "You answer questions about the club."}},
        "default": {"limit": {"turns_per_hour": turns_per_hour}},
        "bots": {"bot": {"platform": platform, "unknown_chats": "ignore", "dm": open, "chats": chats}},
    });
    Ok(format!("{policy:#}"))
}
