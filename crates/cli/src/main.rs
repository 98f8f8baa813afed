//! The `postern` command.

mod admin;
mod assemble;
mod policy;
mod roles;
mod sandbox;
mod settings;
mod telemetry;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{roles::Role, settings::Settings, telemetry::LogFormat};

/// A gateway between Discord and Telegram and AI agents.
#[derive(Parser)]
#[command(name = "postern", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run everything in one process; by default on SQLite, with no other service
    Serve(Settings),
    /// Run the API and the dashboard, on PostgreSQL and Redis
    Server(Settings),
    /// Hold bots' connections and answer their messages, on PostgreSQL and Redis
    Worker(Settings),
    /// Run the installation: tenants, staff, workers and slots
    Admin {
        #[command(flatten)]
        command: admin::AdminCommand,
        #[command(flatten)]
        settings: Settings,
    },
    /// Check, explain, compare, import and publish policies
    Policy(policy::PolicyCommand),
    /// Run local stand-ins for Discord, Telegram and a model
    Sandbox(sandbox::SandboxCommand),
}

#[tokio::main]
async fn main() -> ExitCode {
    postern_egress::install_crypto();
    let done = match Cli::parse().command {
        Command::Policy(command) => return command.run().await,
        Command::Sandbox(command) => command.run().await,
        Command::Serve(settings) => run_role(Role::Everything, settings).await,
        Command::Server(settings) => run_role(Role::Server, settings).await,
        Command::Worker(settings) => run_role(Role::Worker, settings).await,
        Command::Admin { command, settings } => administer(command, settings).await,
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run_role(role: Role, settings: Settings) -> anyhow::Result<()> {
    let format = match role {
        Role::Everything => LogFormat::Text,
        Role::Server => settings.require_shared("server").map(|()| LogFormat::Json)?,
        Role::Worker => settings.require_shared("worker").map(|()| LogFormat::Json)?,
    };
    let _traces = telemetry::init(settings.log_format.unwrap_or(format), settings.otlp_endpoint.as_ref())?;
    roles::run(role, settings).await
}

async fn administer(command: admin::AdminCommand, settings: Settings) -> anyhow::Result<()> {
    let _traces = telemetry::init(settings.log_format.unwrap_or(LogFormat::Text), None)?;
    command.check(&settings)?;
    let gate = assemble::gate(&settings, false, settings.sandbox_url.clone()).await?;
    command.run(gate, &settings.origin(settings.listen)?).await
}
