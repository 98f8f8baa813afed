//! What many connected bots cost one worker.

use std::{path::Path, time::Duration};

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use postern_sandbox::{Platform, Sandbox};
use postern_test_services::{Postgres, Redis};
use tokio::time::sleep;

use crate::postern::Installation;

const BOTS_PER_WORLD: usize = 10;
const ENTRIES: usize = 10;
/// Longer than a long poll and than Discord's heartbeat.
const WATCHED: Duration = Duration::from_secs(50);

pub async fn run(sandbox: &Sandbox, binary: &Path, count: usize) -> Result<()> {
    let (postgres, redis) = (Postgres::start(), Redis::start());
    let site = Installation::new(binary, sandbox, Some((postgres.create_database(), redis.url()))).await?;
    let (empty, _) = site.start("worker").await?;
    sleep(Duration::from_secs(3)).await;
    let base = empty.memory();
    drop(empty);

    let mut bots = Vec::new();
    for (number, platform) in (0..count).zip([Platform::Discord, Platform::Telegram].into_iter().cycle()) {
        let (world, name) = (sandbox.world(&format!("ordinary-idle{}", number / BOTS_PER_WORLD)), format!("b{number}"));
        world.keep(50);
        world.add_bot(&name, platform)?;
        bots.push((world, name));
    }
    let (server, origin) = site.start("server").await?;
    let added = stream::iter(&bots).map(|(world, name)| site.add_tenant(&origin, (world, name), ENTRIES));
    added.buffer_unordered(8).try_for_each(async |_| Ok(())).await?;
    drop(server);

    let (worker, _) = site.start("worker").await?;
    for (world, name) in &bots {
        // One wait is short, and thousands of bots take longer.
        let mut tries = 0..10;
        while let Err(error) = world.connected(name).await {
            tries.next().ok_or(error)?;
        }
    }
    sleep(WATCHED / 2).await;
    let cpu = worker.cpu();
    sleep(WATCHED).await;
    let (share, memory) = ((worker.cpu() - cpu).div_duration_f64(WATCHED) * 100.0, worker.memory());
    println!("A worker with no bot: {:.1} MB", base / 1e6);
    let each = (memory - base) / count as f64 / 1e3;
    println!(
        "With {count} bots of as many tenants: {:.0} MB, {each:.0} KB each, and {share:.1}% of a core",
        memory / 1e6
    );
    Ok(())
}
