//! `postern policy`: works on policy files, and moves them to and from a server.

mod files;
mod local;
mod remote;
mod report;

use std::{path::PathBuf, process::ExitCode};

use clap::{Args, Subcommand, ValueEnum};
use postern_import::Source;

use self::{
    remote::{Push, Server},
    report::Report,
};

/// Exits with 0 if all is fine, 1 if something is invalid, fails or widens, and 2 on wrong usage.
#[derive(Args)]
pub struct PolicyCommand {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Validate a policy, run its tests, and warn of what is probably not meant
    Check {
        /// The policy, or - for standard input
        file: PathBuf,
    },
    /// Decide an event, and say why
    Explain {
        /// The policy, or - for standard input
        file: PathBuf,
        /// A JSON or YAML file that holds the event, or - for standard input
        #[arg(long)]
        event: PathBuf,
    },
    /// Say what an edit opens and closes; exits with 1 if it opens anything
    Diff {
        /// The policy before the edit, or - for standard input
        old: PathBuf,
        /// The policy after it
        new: PathBuf,
    },
    /// Turn another gateway's settings into a policy, and note each key that changed or was left out
    Import {
        #[arg(ignore_case = true)]
        gateway: Gateway,
        /// Its settings, or - for standard input
        file: PathBuf,
    },
    /// Print the JSON Schema of a policy, for editors
    Schema,
    /// Fetch the policy that is in force
    Pull {
        /// Replace this file with it, instead of printing it
        file: Option<PathBuf>,
        #[command(flatten)]
        server: Server,
    },
    /// Publish a policy
    Push(Push),
}

#[derive(Clone, Copy, ValueEnum)]
enum Gateway {
    /// An openclaw.json
    Openclaw,
    /// An access.yaml
    Omnislash,
    /// A settings.json
    Sophia,
}

impl From<Gateway> for Source {
    fn from(gateway: Gateway) -> Self {
        match gateway {
            Gateway::Openclaw => Self::OpenClaw,
            Gateway::Omnislash => Self::Omnislash,
            Gateway::Sophia => Self::Sophia,
        }
    }
}

impl PolicyCommand {
    /// Does it and prints the result.
    pub async fn run(self) -> ExitCode {
        let done = match self.action {
            Action::Check { file } => local::check(&file),
            Action::Explain { file, event } => local::explain(&file, &event),
            Action::Diff { old, new } => local::diff(&old, &new),
            Action::Import { gateway, file } => local::import(gateway.into(), &file),
            Action::Schema => Ok(local::schema()),
            Action::Pull { file, server } => remote::pull(&server, file.as_deref()).await,
            Action::Push(push) => push.run().await,
        };
        done.unwrap_or_else(|stopped: Box<Report>| *stopped).print(self.json)
    }
}
