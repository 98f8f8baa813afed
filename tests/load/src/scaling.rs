//! What a message costs when there is ten times as much of one thing.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use postern_sandbox::Sandbox;

use crate::{
    postern::{ENTRIES, Installation, Servers},
    traffic::{CHATS_PER_BOT, Crowd, FASTEST, converse},
};

const BOTS: usize = 10;
/// The messages that are measured, and how many of them come in a second.
const MESSAGES: usize = 1200;
const PACE: f64 = 150.0;

pub async fn run(sandbox: &Sandbox, binary: &Path) -> Result<()> {
    let (servers, mut bases) = (Servers::start(), [None; 2]);
    // Measured conversations hold 6 lines on average, and at most 60.
    for (number, (name, bots, entries, earlier_rounds, other_rounds)) in [
        ("as usual", BOTS, ENTRIES, 0, 1),
        ("ten times the bots", BOTS * 10, ENTRIES, 0, 1),
        ("ten times the policy entries", BOTS, ENTRIES * 10, 0, 1),
        ("ten times the log rows", BOTS, ENTRIES, 0, 39),
        ("ten times the history", BOTS, ENTRIES, 30, 1),
    ]
    .into_iter()
    .enumerate()
    {
        for ((storage, shared), base) in servers.and_sqlite().into_iter().zip(&mut bases) {
            let crowds = Crowd::several(sandbox, &format!("scale{number}-{storage}"), bots * 2)?;
            let site = Installation::new(binary, sandbox, shared).await?;
            let (gateway, _) = site.serve(&crowds, entries).await?;
            let (measured, rest) = crowds.split_at(BOTS);
            converse(&gateway, rest.get(..BOTS).context("too few bots")?, other_rounds, FASTEST).await?;
            converse(&gateway, measured, earlier_rounds, FASTEST).await?;
            let chats = BOTS * CHATS_PER_BOT;
            let gap = Duration::from_secs_f64(chats as f64 / PACE);
            let cpu = converse(&gateway, measured, u32::try_from(MESSAGES / chats)?, gap).await?.cpu_ms();
            println!("On {storage}, {name}: {cpu:.3} ms of CPU a message, {:.2} times", cpu / *base.get_or_insert(cpu));
        }
    }
    Ok(())
}
