//! Memory under steady load, with publications and reconnects.

use std::{path::Path, time::Duration};

use anyhow::Result;
use futures_util::future::try_join_all;
use postern_sandbox::Sandbox;
use serde_json::json;
use tokio::time::sleep;

use crate::{
    postern::{ENTRIES, Installation, Servers, policy},
    traffic::{Crowd, converse},
};

const BOTS: usize = 10;
/// Each chat writes this often in a minute, and each bot gets one publication and one reconnect.
const ROUNDS: u32 = 12;
const MINUTE: Duration = Duration::from_secs(60);

pub async fn run(sandbox: &Sandbox, binary: &Path, minutes: u32) -> Result<()> {
    let servers = Servers::start();
    let soaks = servers.and_sqlite().map(async |(name, shared)| {
        soak(sandbox, &Installation::new(binary, sandbox, shared).await?, name, minutes).await
    });
    try_join_all(soaks).await.map(drop)
}

async fn soak(sandbox: &Sandbox, site: &Installation, name: &str, minutes: u32) -> Result<()> {
    let crowds = Crowd::several(sandbox, &format!("soak-{name}"), BOTS)?;
    let (gateway, tenants) = site.serve(&crowds, ENTRIES).await?;
    let mut answered = 0;
    for minute in 1..=minutes {
        let disturbing = async {
            for (tenant, crowd) in tenants.iter().zip(&crowds) {
                let (text, base) = (
                    policy(&crowd.world, &json!("telegram"), ENTRIES, 100_000 + minute)?,
                    tenant.policy().await?.revision,
                );
                tenant.put_policy(&text, Some(base), true).await?;
                tenant.restart_bot("bot").await?;
                sleep(MINUTE / 12).await;
            }
            anyhow::Ok(())
        };
        answered += tokio::try_join!(converse(&gateway, &crowds, ROUNDS, MINUTE / ROUNDS), disturbing)?.0.count();
        println!("On {name}, after minute {minute} and {answered} answers: {}", gateway.memory_in_words());
    }
    Ok(())
}
