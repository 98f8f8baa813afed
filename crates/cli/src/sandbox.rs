//! `postern sandbox`: the stand-ins by themselves.

use std::{net::SocketAddr, path::PathBuf};

use postern_sandbox::{Options, Sandbox};

/// Its people have ordinary ids, so bots that are connected as real ones accept them.
const WORLD: &str = "ordinary-demo";

/// Runs local stand-ins for Discord, Telegram and a model.
#[derive(clap::Args)]
pub struct SandboxCommand {
    /// The address to listen on. Anyone who can reach it can use the sandbox.
    #[arg(long, default_value = "127.0.0.1:8090")]
    listen: SocketAddr,
    /// A directory with discord-openapi.json and telegram-bot-api.json, to validate traffic against.
    #[arg(long, env = "POSTERN_SPECS")]
    specs: Option<PathBuf>,
}

impl SandboxCommand {
    /// Prints the origin on a line of its own, then how to use it, and serves until interrupted.
    pub async fn run(self) -> anyhow::Result<()> {
        let sandbox = Sandbox::start(Options { listen: self.listen, specs: self.specs }).await?;
        let (origin, world) = (sandbox.origin(), sandbox.world(WORLD));
        let (discord, telegram, api_key) = (world.bot("discord")?.token, world.bot("telegram")?.token, world.api_key());
        println!(
            r#"{origin}

Point Postern at it:
  POSTERN_DISCORD_API={origin} POSTERN_TELEGRAM_API={origin} postern serve

Then connect these:
  Discord token   {discord}
  Telegram token  {telegram}
  Model           base URL {origin}/v1, key {api_key}, model `scripted`

Write as a made-up person, and read the answer:
  curl {origin}/control/worlds/{WORLD}/messages --json '{{"person": "ada", "place": "telegram-dm-ada", "text": "Hello"}}'
  curl {origin}/control/worlds/{WORLD}/places/telegram-dm-ada"#
        );
        Ok(tokio::signal::ctrl_c().await?)
    }
}
