//! Builds a gate from the settings.

use std::sync::Arc;

use anyhow::Context;
use postern_chat::Adapters;
use postern_cluster::{Cluster, LocalCluster, RedisCluster};
use postern_discord::Discord;
use postern_egress::Egress;
use postern_gate::{Gate, Parts, SandboxLink};
use postern_store::Store;
use postern_telegram::Telegram;
use secrecy::ExposeSecret;
use url::Url;

use crate::{data_dir, settings::Settings};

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
    data_dir::make(settings)?;
    data_dir::make_key(settings)?;
    let keys = data_dir::keys(settings)?;
    Store::open(data_dir::database_url(settings)?.expose_secret(), keys).await.context("the database can't be opened")
}
