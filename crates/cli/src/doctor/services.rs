//! Checks that Redis and the public URL answer.

use anyhow::{Result, ensure};
use postern_chat::kit::is_loopback;
use postern_cluster::RedisCluster;
use postern_egress::Egress;
use reqwest::{Method, Request};
use secrecy::ExposeSecret;
use url::Url;

use super::Finding;
use crate::settings::Settings;

pub async fn redis(settings: &Settings) -> Finding {
    let Some(url) = &settings.redis_url else {
        return Finding::ok("redis", "none is set, which suits a single `postern serve`");
    };
    match RedisCluster::probe(url.expose_secret()).await {
        Ok(()) => Finding::ok("redis", "it answers"),
        Err(error) => Finding::failed("redis", error, "start Redis or Valkey, or correct POSTERN_REDIS_URL"),
    }
}

pub async fn public_url(settings: &Settings) -> Finding {
    const CHECK: &str = "public_url";
    let Some(url) = &settings.public_url else {
        if settings.listen.ip().is_loopback() {
            return Finding::ok(CHECK, "none is set, so the dashboard is for this machine alone");
        }
        return Finding::warning(
            CHECK,
            format!("none is set, though Postern listens on {}; links will not work elsewhere", settings.listen),
            "set POSTERN_PUBLIC_URL to the origin that browsers use",
        );
    };
    if let Err(error) = is_ready(url).await {
        let fix = "start the server, and have the name and the proxy of POSTERN_PUBLIC_URL lead to POSTERN_LISTEN";
        return Finding::failed(CHECK, format!("{url}readyz is not ready: {error:#}"), fix);
    }
    if url.scheme() == "http" && !is_loopback(url) {
        let message = format!("{url} is not HTTPS, so sessions travel in the clear and Telegram posts no webhooks");
        return Finding::warning(CHECK, message, "put a proxy with TLS in front, and set its https:// origin");
    }
    Finding::ok(CHECK, format!("{url} answers"))
}

async fn is_ready(origin: &Url) -> Result<()> {
    let reply = Egress::new(true)?.send(Request::new(Method::GET, origin.join("readyz")?)).await?;
    ensure!(reply.status.is_success(), "it answers {}", reply.status);
    ensure!(reply.body == b"ok\n", "something other than Postern answers");
    Ok(())
}
