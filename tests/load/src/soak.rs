//! Memory under steady load, with publications and reconnects.

use std::{path::Path, time::Duration};

use anyhow::Result;
use postern_sandbox::Sandbox;
use serde_json::json;
use tokio::time::sleep;

use crate::{
    postern::{ENTRIES, Installation, policy},
    traffic::{Crowd, converse},
};

const BOTS: usize = 10;
/// Each chat writes this often in a minute, and each bot gets one publication and one reconnect.
const ROUNDS: u32 = 12;
const MINUTE: Duration = Duration::from_secs(60);

pub async fn run(sandbox: &Sandbox, binary: &Path, minutes: u32) -> Result<()> {
    let (site, crowds) = (Installation::new(binary, sandbox, None).await?, Crowd::several(sandbox, "soak", BOTS)?);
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
        println!("After minute {minute} and {answered} answers: {:.1} MB", gateway.memory() / 1e6);
    }
    Ok(())
}
