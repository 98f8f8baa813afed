//! `postern sandbox`: the stand-ins by themselves.

use std::{io::Write, net::SocketAddr, path::PathBuf};

use postern_sandbox::{Options, Sandbox};
use tokio::signal::unix::{SignalKind, signal};

/// Its people have ordinary ids, so bots that are connected as real ones accept them.
const WORLD: &str = "ordinary-demo";
/// How many items each of its queues keeps. It may run for months.
const KEEP: usize = 5000;

/// Runs local stand-ins for Discord, Telegram and a model.
#[derive(clap::Args)]
pub struct SandboxCommand {
    /// The address to listen on. Anyone who can reach it can use the sandbox.
    #[arg(long, default_value = "127.0.0.1:8090")]
    listen: SocketAddr,
    /// A directory with discord-openapi.json and telegram-bot-api.json, to validate traffic against
    /// [default: $POSTERN_SPECS].
    #[arg(long)]
    specs: Option<PathBuf>,
    /// How many worlds may be in use at once. Each tenant that tries the sandbox has one.
    #[arg(long, default_value_t = Options::default().max_worlds)]
    max_worlds: usize,
}

impl SandboxCommand {
    /// Prints the origin on a line of its own, then how to use it, and serves until it is told to stop.
    /// It then fails if any traffic violated the API descriptions.
    pub async fn run(self) -> anyhow::Result<()> {
        let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
        let Self { listen, specs, max_worlds } = self;
        let sandbox = Sandbox::start(Options { listen, specs: specs.or(Options::default().specs), max_worlds }).await?;
        let (origin, world) = (sandbox.origin(), sandbox.world(WORLD));
        world.keep(KEEP);
        let (discord, telegram, api_key) = (world.bot("discord")?.token, world.bot("telegram")?.token, world.api_key());
        let guide = format!(
            r#"{origin}

Point Postern at it:
  POSTERN_DISCORD_API={origin} POSTERN_TELEGRAM_API={origin} postern serve

Then connect these:
  Discord token   {discord}
  Telegram token  {telegram}
  Model           base URL {origin}/v1, key {api_key}, model `scripted`

Write as a made-up person, and read the answer:
  curl {origin}/control/worlds/{WORLD}/messages --json '{{"person": "ada", "place": "telegram-dm-ada", "text": "Hello"}}'
  curl {origin}/control/worlds/{WORLD}/places/telegram-dm-ada
"#
        );
        // In one write, since a program may close the pipe once it has read the origin.
        std::io::stdout().write_all(guide.as_bytes())?;
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        Ok(sandbox.stop()?)
    }
}
