//! The `postern` command.

mod admin;
mod assemble;
mod data_dir;
mod doctor;
mod policy;
mod roles;
mod sandbox;
mod settings;
mod telemetry;

use std::{io::Write, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::{roles::Role, settings::Settings, telemetry::LogFormat};

// An answer makes many small allocations, often freed on another thread, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    /// Run the installation: tenants, staff, workers, slots and backups
    Admin {
        #[command(flatten)]
        command: admin::AdminCommand,
        #[command(flatten)]
        settings: Settings,
    },
    /// Check the installation, and say how to fix what is wrong; it changes nothing
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        settings: Settings,
    },
    /// Check, explain, compare, import and publish policies
    Policy(policy::PolicyCommand),
    /// Run local stand-ins for Discord, Telegram and a model
    Sandbox(sandbox::SandboxCommand),
    /// Print a shell's completion script
    Completions { shell: Shell },
}

#[tokio::main]
async fn main() -> ExitCode {
    postern_egress::install_crypto();
    let done = match Cli::parse().command {
        Command::Policy(command) => return command.run().await,
        Command::Doctor { json, settings } => return doctor::run(&settings, json).await,
        Command::Completions { shell } => print_completions(shell),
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
    command.run(&settings).await
}

fn print_completions(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if it can't write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "postern", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
