//! Postern beside the bare relay and OpenClaw, under the same traffic.

use std::{fs::File, io::Write, path::Path, time::Duration};

use anyhow::Result;
use postern_sandbox::Sandbox;
use tempfile::TempDir;
use tokio::time::{Instant, sleep};

use crate::{
    openclaw,
    postern::{ENTRIES, Installation, Servers},
    process::Process,
    relay,
    traffic::{CHATS_PER_BOT, Crowd, FASTEST, chatter, converse, one_at_a_time},
};

/// Enough that Telegram's limits allow more than two cores can answer.
const BOTS: usize = 80;
const ROUNDS: u32 = 6;
const SETTLING: Duration = Duration::from_secs(3);

struct Figures {
    cpu_ms: f64,
    wait_ms: f64,
    per_second: f64,
    /// The median and the 99th percentile at half of full load.
    half_load_ms: [f64; 2],
}

pub async fn run(sandbox: &Sandbox, binary: &Path, openclaw: Option<&Path>) -> Result<()> {
    let home = TempDir::new()?;
    println!("An fsync of this disk takes {:.2} ms.", fsync_ms(home.path())?);

    let crowds = Crowd::several(sandbox, "relay", BOTS)?;
    let gateway = relay::start(sandbox, &crowds, home.path())?;
    let floor = measure("bare relay", &gateway, &crowds, ROUNDS).await?;
    let parsing = chatter(&gateway, &crowds, "group").await?;
    println!("  only parsing a message: {parsing:.1} µs");
    drop(gateway);

    let mut ours = Vec::new();
    let servers = Servers::start();
    for (name, shared) in servers.and_sqlite() {
        let (site, crowds) = (Installation::new(binary, sandbox, shared).await?, Crowd::several(sandbox, name, BOTS)?);
        let (gateway, _) = site.serve(&crowds, ENTRIES).await?;
        ours.push((name, measure(&format!("Postern on {name}"), &gateway, &crowds, ROUNDS).await?));
        for (place, kind) in [("forum", "that is not served"), ("group", "that is served, and logged")] {
            let cpu = chatter(&gateway, &crowds, place).await?;
            println!("  ignoring a message in a group {kind}: {cpu:.1} µs, {:.1} times parsing it", cpu / parsing);
        }
    }
    for (name, shared) in servers.and_sqlite() {
        let (site, crowds) =
            (Installation::new(binary, sandbox, shared).await?, Crowd::several(sandbox, &format!("one-{name}"), 1)?);
        drop(site.serve(&crowds, ENTRIES).await?);
        let (gateway, _) = site.start("serve").await?;
        println!("Postern on {name} with one bot, idle: {}", idle_memory(&gateway, &crowds).await?);
    }
    drop(servers);

    let mut peer = None;
    if let (Some(command), crowds @ [crowd]) = (openclaw, Crowd::several(sandbox, "openclaw", 1)?.as_slice()) {
        let gateway = openclaw::start(command, sandbox, crowd, home.path())?;
        println!("OpenClaw with one bot, idle: {}", idle_memory(&gateway, crowds).await?);
        peer = Some(measure("OpenClaw", &gateway, crowds, 3).await?);
    }
    for (name, Figures { cpu_ms, wait_ms, per_second, half_load_ms: [median, p99] }) in ours {
        println!(
            "Postern on {name}: {:.1} times the relay's CPU; p99 is {:.1} times the median",
            cpu_ms / floor.cpu_ms,
            p99 / median
        );
        if let Some(peer) = &peer {
            let (cpu, wait, rate) = (peer.cpu_ms / cpu_ms, peer.wait_ms / wait_ms, per_second / peer.per_second);
            println!(
                "  1/{cpu:.0} of OpenClaw's CPU, 1/{wait:.0} of its latency, {rate:.0} times its answers a second"
            );
        }
    }
    Ok(())
}

async fn measure(name: &str, gateway: &Process, crowds: &[Crowd], rounds: u32) -> Result<Figures> {
    converse(gateway, crowds, 1, FASTEST).await?;
    sleep(SETTLING).await;
    let mut wait_ms = f64::NAN;
    if let Some(crowd) = crowds.first() {
        wait_ms = one_at_a_time(gateway, crowd, 50).await?.wait_ms(50);
    }
    let full = converse(gateway, crowds, rounds, FASTEST).await?;
    sleep(SETTLING).await;
    let gap = Duration::from_secs_f64((crowds.len() * CHATS_PER_BOT) as f64 / (full.per_second() / 2.0));
    let half = converse(gateway, crowds, 2, gap).await?;
    let figures = Figures {
        cpu_ms: full.cpu_ms(),
        wait_ms,
        per_second: full.per_second(),
        half_load_ms: [50, 99].map(|at| half.wait_ms(at)),
    };
    let Figures { cpu_ms, per_second, half_load_ms: [median, p99], .. } = figures;
    println!(
        "{name}: {cpu_ms:.3} ms of CPU a message, and {per_second:.1} answers a second, over {} messages",
        full.count()
    );
    println!("  latency {wait_ms:.2} ms at rest; at half load {median:.2} ms, and {p99:.2} ms at p99");
    Ok(figures)
}

/// After one answer, so that what answering loads is counted.
async fn idle_memory(gateway: &Process, crowds: &[Crowd]) -> Result<String> {
    for crowd in crowds {
        one_at_a_time(gateway, crowd, 1).await?;
    }
    sleep(SETTLING * 3).await;
    Ok(gateway.memory_in_words())
}

fn fsync_ms(directory: &Path) -> Result<f64> {
    let (mut file, mut times) = (File::create(directory.join("fsync"))?, Vec::new());
    for _ in 0..201 {
        let started = Instant::now();
        file.write_all(&[1; 4096])?;
        file.sync_all()?;
        times.push(started.elapsed());
    }
    times.sort();
    Ok(times.get(times.len() / 2).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3))
}
