//! Builds a gate from the settings.

use std::{fs, io::Write, os::unix::fs::DirBuilderExt, path::Path, sync::Arc};

use anyhow::Context;
use postern_chat::Adapters;
use postern_cluster::{Cluster, LocalCluster, RedisCluster};
use postern_discord::Discord;
use postern_egress::Egress;
use postern_gate::{Gate, Parts, SandboxLink};
use postern_store::{Keys, Store, random_hex};
use postern_telegram::Telegram;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::settings::Settings;

/// Opens and migrates the database, and connects everything else that a role needs.
pub async fn gate(settings: &Settings, local_mode: bool, sandbox: Option<Url>) -> anyhow::Result<Arc<Gate>> {
    let cluster: Arc<dyn Cluster> = match &settings.redis_url {
        Some(url) => {
            Arc::new(RedisCluster::connect(url.expose_secret()).await.context("POSTERN_REDIS_URL is not usable")?)
        }
        None => Arc::new(LocalCluster::new()),
    };
    let adapters = |discord: &Url, telegram: &Url| {
        anyhow::Ok(Adapters {
            discord: Arc::new(Discord::new(discord.clone(), Arc::clone(&cluster))?),
            telegram: Arc::new(Telegram::new(telegram.clone(), Arc::clone(&cluster))?),
        })
    };
    Ok(Gate::start(Parts {
        store: store(settings).await?,
        adapters: adapters(&settings.discord_api, &settings.telegram_api)?,
        sandbox: sandbox
            .map(|origin| adapters(&origin, &origin).map(|adapters| SandboxLink { origin, adapters }))
            .transpose()?,
        egress: Egress::new(settings.allow_private_urls.unwrap_or(local_mode))?,
        public_url: settings.public_url.clone(),
        cluster,
    }))
}

async fn store(settings: &Settings) -> anyhow::Result<Store> {
    let directory = &settings.data_dir;
    if settings.secret_key.is_none() || settings.database_url.is_none() {
        let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(directory);
        made.with_context(|| format!("the data directory {} can't be made", directory.display()))?;
    }
    let key_file = directory.join("secret.key");
    let (key, source) = match &settings.secret_key {
        Some(key) => (key.clone(), "POSTERN_SECRET_KEY".to_owned()),
        None => {
            let key =
                kept_key(directory, &key_file).with_context(|| format!("{} can't be used", key_file.display()))?;
            (key, key_file.display().to_string())
        }
    };
    let keys = Keys::new(&key, &settings.other_secret_keys)
        .with_context(|| format!("{source} or POSTERN_OTHER_SECRET_KEYS is not usable"))?;
    let url = match &settings.database_url {
        Some(url) => url.expose_secret().to_owned(),
        None => sqlite_url(&directory.join("postern.db"))?,
    };
    Store::open(&url, keys).await.context("the database can't be opened")
}

/// Processes that start together end up with the same key, and a crash leaves no half-written one.
fn kept_key(directory: &Path, file: &Path) -> std::io::Result<SecretString> {
    if !file.try_exists()? {
        let mut new = tempfile::NamedTempFile::new_in(directory)?;
        writeln!(new, "{}", random_hex())?;
        new.as_file().sync_all()?;
        if let Err(failed) = new.persist_noclobber(file)
            && failed.error.kind() != std::io::ErrorKind::AlreadyExists
        {
            return Err(failed.error);
        }
    }
    fs::read_to_string(file).map(SecretString::from)
}

fn sqlite_url(file: &Path) -> anyhow::Result<String> {
    let url =
        Url::from_file_path(std::path::absolute(file)?).ok().context("the data directory has no absolute path")?;
    Ok(format!("sqlite://{}", url.path()))
}
