//! An installation's settings and services, from which its processes start.

use std::{
    cell::{Cell, RefCell},
    fs,
    path::PathBuf,
    process::Command,
    thread,
};

use postern_api::Slot;
use postern_sandbox::{Options, Sandbox, World};
use postern_store::{Keys, Store};
use postern_test_services::{Postgres, Redis};
use secrecy::ExposeSecret;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;

use super::{METRICS_TOKEN, Process, Tenant, secrets::Secrets, until};

pub const SECRET_KEY: &str = "5ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2";
const SHOWN_LOG_LINES: usize = 60;

/// The binary, with none of the caller's settings.
pub fn postern() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_postern"));
    command.env_clear();
    command
}

/// When it is dropped, it checks that no log holds a secret or a panic, and that no request broke an API description.
pub struct Site {
    pub sandbox: Sandbox,
    pub home: TempDir,
    pub redis: Option<Redis>,
    /// It learns of those in the settings, the worlds and the data directory, and of tenants' API tokens. Plant others.
    pub secrets: Secrets,
    settings: RefCell<Vec<(String, String)>>,
    worlds: RefCell<Vec<World>>,
    started: Cell<usize>,
}

impl Site {
    /// For `serve`, on SQLite.
    pub async fn local() -> Self {
        postern_egress::install_crypto();
        let (sandbox, home) = (Sandbox::start(Options::default()).await.unwrap(), TempDir::new().unwrap());
        let (settings, worlds, secrets, started) = Default::default();
        let site = Self { sandbox, home, redis: None, settings, worlds, secrets, started };
        site.set("LISTEN", "127.0.0.1:0");
        site.set("DATA_DIR", site.home.path().join("data").display());
        site.set("DISCORD_API", site.sandbox.origin());
        site.set("TELEGRAM_API", site.sandbox.origin());
        site.set("LOG", "trace");
        site
    }

    /// For servers and workers, on a new database of `postgres` and a Redis of its own.
    pub async fn shared(postgres: &Postgres) -> Self {
        let (mut site, redis) = (Self::local().await, Redis::start());
        // Both servers take any password.
        site.set("DATABASE_URL", postgres.create_database().replacen('@', ":the-password-of-postgres@", 1));
        site.set("REDIS_URL", redis.url().replacen("//", "//default:the-password-of-redis@", 1));
        site.set("SECRET_KEY", SECRET_KEY);
        site.set("METRICS_TOKEN", METRICS_TOKEN);
        site.set("ALLOW_PRIVATE_URLS", true);
        site.redis = Some(redis);
        site
    }

    /// Sets `POSTERN_{name}` for the processes that start from now on.
    pub fn set(&self, name: &str, value: impl ToString) {
        self.secrets.plant_setting(name, &value.to_string());
        self.settings.borrow_mut().push((format!("POSTERN_{name}"), value.to_string()));
    }

    pub fn setting(&self, name: &str) -> String {
        self.settings.borrow().iter().rfind(|(set, _)| *set == format!("POSTERN_{name}")).unwrap().1.clone()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = postern();
        command.args(arguments).envs(self.settings.borrow().clone());
        command
    }

    /// Starts `serve` or `server`.
    pub async fn start(&self, role: &str) -> Process {
        Process::start(&mut self.command(&[role]), self.next_log(role)).await
    }

    pub async fn worker(&self, name: &str) -> Process {
        Process::start(&mut self.command(&["worker", "--worker-name", name]), self.next_log(name)).await
    }

    /// Runs `postern admin`, and reads its JSON.
    pub async fn admin<T: DeserializeOwned>(&self, arguments: &[&str]) -> T {
        let mut command = tokio::process::Command::from(self.command(&["admin", "--json"]));
        let output = command.args(arguments).output().await.unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{log}");
        self.secrets.check("the log of `postern admin`", &log);
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Runs a command that must fail with the exit code 1, and gives its error.
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The path of a file in its home.
    pub fn path(&self, name: &str) -> String {
        self.home.path().join(name).display().to_string()
    }

    /// A new tenant with a model endpoint, in a world of its own.
    pub async fn tenant(&self, name: &str, server: &Process) -> Tenant {
        let made: Value = self.admin(&["create-tenant", name]).await;
        self.adopt(name, &made, server).await
    }

    /// A tenant that exists, given as `create-tenant` prints it. Its model endpoint becomes this site's.
    pub async fn adopt(&self, name: &str, made: &Value, server: &Process) -> Tenant {
        let [id, token] = ["tenant", "token"].map(|field| made[field].as_str().unwrap().to_owned());
        let world = self.sandbox.world(&format!("ordinary-{name}"));
        self.secrets.plant(&token);
        self.secrets.plant_world(&world);
        self.worlds.borrow_mut().push(world.clone());
        Tenant::new(id, token, world, server, self).await
    }

    /// Its database, beside the processes that use it.
    pub async fn store(&self) -> Store {
        if self.redis.is_some() {
            return Store::open(&self.setting("DATABASE_URL"), Keys::new(&SECRET_KEY.into(), &[]).unwrap())
                .await
                .unwrap();
        }
        let data = self.home.path().join("data");
        let keys = Keys::new(&fs::read_to_string(data.join("secret.key")).unwrap().into(), &[]).unwrap();
        Store::open(&format!("sqlite://{}", data.join("postern.db").display()), keys).await.unwrap()
    }

    /// Only the database and Telegram know it.
    pub async fn plant_webhook_secret(&self, tenant: &Tenant) {
        let store = self.store().await;
        let bot = store.bot(&tenant.id, "telegram").await.unwrap().unwrap();
        self.secrets.plant(store.bot_webhook_secret(&bot).unwrap().unwrap().expose_secret());
    }

    /// The id of the live worker of this name.
    pub async fn worker_id(&self, name: &str) -> String {
        let workers: Vec<postern_api::Worker> = self.admin(&["workers"]).await;
        workers.into_iter().find(|worker| worker.name == name && worker.alive).unwrap().id
    }

    /// Waits until every slot is connected and `placed`.
    pub async fn slots(&self, placed: impl Fn(&Slot) -> bool) -> Vec<Slot> {
        let is_settled = |slot: &Slot| slot.status == "connected" && slot.holder.is_some() && placed(slot);
        until(async || self.admin(&["slots"]).await, |slots: &Vec<Slot>| slots.iter().all(is_settled)).await
    }

    /// Moves every slot to the worker of this name.
    pub async fn gather_slots(&self, name: &str) {
        let worker = self.worker_id(name).await;
        for slot in self.admin::<Vec<Slot>>(&["slots"]).await {
            self.admin::<Value>(&["move-slot", &slot.id, &worker]).await;
        }
        self.slots(|slot| slot.holder.as_ref() == Some(&worker)).await;
    }

    fn next_log(&self, name: &str) -> PathBuf {
        self.home.path().join(format!("{:02}-{name}.log", self.started.replace(self.started.get() + 1)))
    }

    fn logs(&self) -> Vec<(PathBuf, String)> {
        let files = fs::read_dir(self.home.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut logs: Vec<_> = files.filter(|path| path.extension().is_some_and(|kind| kind == "log")).collect();
        logs.sort();
        logs.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if thread::panicking() {
            for (path, log) in self.logs() {
                let lines: Vec<_> = log.lines().collect();
                eprintln!("{}:\n{}", path.display(), lines[lines.len().saturating_sub(SHOWN_LOG_LINES)..].join("\n"));
            }
            return;
        }
        // By now a world may have more bots, and new tokens.
        self.worlds.borrow().iter().for_each(|world| self.secrets.plant_world(world));
        if let Ok(key) = fs::read_to_string(self.home.path().join("data/secret.key")) {
            self.secrets.plant(&key);
        }
        for (path, log) in self.logs() {
            assert!(!log.contains("panicked"), "{log}");
            self.secrets.check(&path.display().to_string(), &log);
        }
        for world in self.worlds.borrow().iter() {
            assert_eq!(world.violations(), Vec::<String>::new());
        }
    }
}
