//! Drives gateways against the sandbox, and reports their CPU time and memory apart from its own.

mod comparison;
mod counting;
mod idle;
mod openclaw;
mod postern;
mod process;
mod relay;
mod scaling;
mod soak;
mod traffic;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use postern_sandbox::{Options, Sandbox};

#[derive(Parser)]
struct Arguments {
    /// The release binary
    #[arg(long, default_value = "postern")]
    postern: PathBuf,
    /// The `openclaw` command. Without it, that peer is left out
    #[arg(long)]
    openclaw: Option<PathBuf>,
    #[arg(long, default_value_t = 5000)]
    idle_bots: usize,
    #[arg(long, default_value_t = 30)]
    soak_minutes: u32,
    #[arg(required = true)]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Compare,
    RoundTrips,
    Scaling,
    Idle,
    Soak,
    /// Be the bare relay, which `compare` starts as a process of its own
    Relay,
}

#[tokio::main]
async fn main() -> Result<()> {
    postern_egress::install_crypto();
    let Arguments { postern, openclaw, idle_bots, soak_minutes, parts } = Arguments::parse();
    for part in parts {
        // Without the API descriptions, since checking each request would slow the load.
        let sandbox = async || Sandbox::start(Options { specs: None, ..Options::default() }).await;
        match part {
            Part::Compare => comparison::run(&sandbox().await?, &postern, openclaw.as_deref()).await?,
            Part::RoundTrips => counting::run(&sandbox().await?, &postern).await?,
            Part::Scaling => scaling::run(&sandbox().await?, &postern).await?,
            Part::Idle => idle::run(&sandbox().await?, &postern, idle_bots).await?,
            Part::Soak => soak::run(&sandbox().await?, &postern, soak_minutes).await?,
            Part::Relay => relay::serve().await?,
        }
    }
    Ok(())
}
