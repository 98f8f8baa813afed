//! The settings of an installation, as flags or `POSTERN_*` variables.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context, bail};
use clap::{Args, builder::BoolishValueParser};
use postern_policy::Platform;
use postern_server::SignInApp;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::telemetry::LogFormat;

const TELEGRAM_SIGN_IN: &str = "https://oauth.telegram.org";

/// What every role is told. A role ignores what it has no use for, so one environment serves them all.
#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// The address to listen on
    #[arg(long, global = true, env = "POSTERN_LISTEN", default_value = "127.0.0.1:8080", value_parser = address)]
    pub listen: SocketAddr,
    /// Where `serve` keeps its database and its secret key
    #[arg(long, global = true, env = "POSTERN_DATA_DIR", default_value = "postern-data")]
    pub data_dir: PathBuf,
    /// postgres://… or sqlite:…; by default, a SQLite file in the data directory
    #[arg(long, global = true, env = "POSTERN_DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<SecretString>,
    /// redis://… or rediss://…, of a Redis or Valkey
    #[arg(long, global = true, env = "POSTERN_REDIS_URL", hide_env_values = true)]
    pub redis_url: Option<SecretString>,
    /// 64 hex digits that seal tokens and keys; by default, `serve` makes and keeps one
    #[arg(long, global = true, env = "POSTERN_SECRET_KEY", hide_env_values = true)]
    pub secret_key: Option<SecretString>,
    /// Other keys that may have sealed secrets, during a rotation; separated by commas
    #[arg(long, global = true, env = "POSTERN_OTHER_SECRET_KEYS", hide_env_values = true, value_delimiter = ',')]
    pub other_secret_keys: Vec<SecretString>,
    /// The origin at which people and platforms reach the server
    #[arg(long, global = true, env = "POSTERN_PUBLIC_URL", value_parser = origin)]
    pub public_url: Option<Url>,
    /// Let tenants' URLs lead to private addresses; by default, only in local mode
    #[arg(long, global = true, env = "POSTERN_ALLOW_PRIVATE_URLS", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub allow_private_urls: Option<bool>,
    /// The bearer token that /metrics needs outside local mode
    #[arg(long, global = true, env = "POSTERN_METRICS_TOKEN", hide_env_values = true)]
    pub metrics_token: Option<SecretString>,
    /// The origin of Discord's API
    #[arg(long, global = true, env = "POSTERN_DISCORD_API", value_parser = origin)]
    #[arg(default_value = postern_discord::DEFAULT_ORIGIN)]
    pub discord_api: Url,
    /// The origin of Telegram's Bot API
    #[arg(long, global = true, env = "POSTERN_TELEGRAM_API", value_parser = origin)]
    #[arg(default_value = postern_telegram::DEFAULT_ORIGIN)]
    pub telegram_api: Url,
    /// The origin of a `postern sandbox` to offer to tenants; by default, `serve` runs its own
    #[arg(long, global = true, env = "POSTERN_SANDBOX_URL", value_parser = origin)]
    pub sandbox_url: Option<Url>,
    /// The Discord application through which people sign in
    #[arg(long, global = true, env = "POSTERN_DISCORD_CLIENT_ID")]
    discord_client_id: Option<String>,
    /// That application's secret
    #[arg(long, global = true, env = "POSTERN_DISCORD_CLIENT_SECRET", hide_env_values = true)]
    discord_client_secret: Option<SecretString>,
    /// The token of that application's bot, which tenants then share through "Add to Discord"
    #[arg(long, global = true, env = "POSTERN_DISCORD_BOT_TOKEN", hide_env_values = true)]
    discord_bot_token: Option<SecretString>,
    /// The token of the Telegram bot through which tenants create bots of their own
    #[arg(long, global = true, env = "POSTERN_TELEGRAM_MANAGER_TOKEN", hide_env_values = true)]
    telegram_manager_token: Option<SecretString>,
    /// The Telegram bot through which people sign in
    #[arg(long, global = true, env = "POSTERN_TELEGRAM_CLIENT_ID")]
    telegram_client_id: Option<String>,
    /// That bot's OpenID Connect secret
    #[arg(long, global = true, env = "POSTERN_TELEGRAM_CLIENT_SECRET", hide_env_values = true)]
    telegram_client_secret: Option<SecretString>,
    /// The origin of Telegram's OpenID Connect issuer
    #[arg(long, global = true, env = "POSTERN_TELEGRAM_ISSUER", default_value = TELEGRAM_SIGN_IN, value_parser = origin)]
    telegram_issuer: Url,
    /// What staff see a worker called
    #[arg(long, global = true, env = "POSTERN_WORKER_NAME")]
    worker_name: Option<String>,
    /// How log lines are written; by default JSON, and text for `serve` and `admin`
    #[arg(long, global = true, env = "POSTERN_LOG_FORMAT")]
    pub log_format: Option<LogFormat>,
    /// An OTLP/HTTP collector to send traces to
    #[arg(long, global = true, env = "POSTERN_OTLP_ENDPOINT", hide_env_values = true)]
    pub otlp_endpoint: Option<Url>,
}

impl Settings {
    /// Where a browser reaches a server that listens on `bound`.
    pub fn origin(&self, bound: SocketAddr) -> anyhow::Result<Url> {
        Ok(match &self.public_url {
            Some(url) => url.clone(),
            None if bound.ip().is_unspecified() => format!("http://localhost:{}", bound.port()).parse()?,
            None => format!("http://{bound}").parse()?,
        })
    }

    /// The apps through which people sign in: Discord's and Telegram's.
    pub fn sign_in_apps(&self) -> anyhow::Result<(Option<SignInApp>, Option<SignInApp>)> {
        let app =
            |name, id: &Option<String>, secret: &Option<SecretString>, origin: &Url| match (id.clone(), secret.clone())
            {
                (Some(client_id), Some(client_secret)) => {
                    Ok(Some(SignInApp { client_id, client_secret, origin: origin.clone() }))
                }
                (None, None) => Ok(None),
                _ => bail!("set both POSTERN_{name}_CLIENT_ID and POSTERN_{name}_CLIENT_SECRET, or neither"),
            };
        Ok((
            app("DISCORD", &self.discord_client_id, &self.discord_client_secret, &self.discord_api)?,
            app("TELEGRAM", &self.telegram_client_id, &self.telegram_client_secret, &self.telegram_issuer)?,
        ))
    }

    /// The installation's own bots, with their tokens.
    pub fn hubs(&self) -> anyhow::Result<Vec<(Platform, SecretString)>> {
        let given =
            |token: &Option<SecretString>| token.clone().filter(|token| !token.expose_secret().trim().is_empty());
        let (discord, telegram) = (given(&self.discord_bot_token), given(&self.telegram_manager_token));
        if discord.is_some() && self.discord_client_id.is_none() {
            bail!(
                "POSTERN_DISCORD_BOT_TOKEN needs its application's POSTERN_DISCORD_CLIENT_ID and POSTERN_DISCORD_CLIENT_SECRET"
            );
        }
        Ok([(Platform::Discord, discord), (Platform::Telegram, telegram)]
            .into_iter()
            .filter_map(|(platform, token)| Some((platform, token?)))
            .collect())
    }

    /// The name that was set, else the container's, else the process id.
    pub fn worker_name(&self) -> String {
        let name = self.worker_name.clone().or_else(|| std::env::var("HOSTNAME").ok());
        name.unwrap_or_else(|| format!("process {}", std::process::id()))
    }

    /// Processes that run apart share nothing but these three, so none of them has a default.
    pub fn require_shared(&self, role: &str) -> anyhow::Result<()> {
        let needed =
            [("DATABASE_URL", &self.database_url), ("REDIS_URL", &self.redis_url), ("SECRET_KEY", &self.secret_key)];
        let missing: Vec<_> =
            needed.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| format!("POSTERN_{name}")).collect();
        if !missing.is_empty() {
            bail!("`postern {role}` needs {}; `postern serve` runs everything without them", missing.join(", "));
        }
        Ok(())
    }
}

fn address(text: &str) -> anyhow::Result<SocketAddr> {
    let found = std::net::ToSocketAddrs::to_socket_addrs(text).ok().and_then(|mut addresses| addresses.next());
    found.context("expected a host and a port, like 127.0.0.1:8080")
}

fn origin(text: &str) -> anyhow::Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.filter(|url| url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization()))
        .context("expected an origin with no path, like https://example.com")
}
