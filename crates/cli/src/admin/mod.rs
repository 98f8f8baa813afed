//! `postern admin`: what the staff console does, straight on the database. It works beside running processes.

mod backup;
mod output;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, Subcommand};
use postern_api::Paging;
use postern_gate::Gate;
use postern_policy::Id;
use postern_server::admin::{self, SlotId};
use serde_json::json;
use url::Url;

use self::output::Output;
use crate::{assemble, data_dir, settings::Settings};

/// Runs the installation.
#[derive(Args)]
pub struct AdminCommand {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    Act(Action),
    /// Write the whole database to a new file, as of one moment; Postern may be running
    Backup { file: PathBuf },
    /// Load a backup into a new database, SQLite or PostgreSQL; it needs the backup's secret key
    Restore { file: PathBuf },
}

#[derive(Subcommand)]
enum Action {
    /// Create a tenant, and print its id and an admin's API token
    CreateTenant { name: String },
    /// Print a link that signs in as the operator, once, within ten minutes
    SignInLink {
        /// First make the operator an admin of the tenant with this id
        #[arg(long)]
        tenant: Option<String>,
    },
    /// Make a user, such as discord:user:123 or tg:user:123, one of the staff
    AddStaff { user: Id },
    /// Take a user off the staff
    RemoveStaff { user: Id },
    /// List the staff
    Staff,
    /// List the workers
    Workers,
    /// List the slots, with their holders, status, revision lag and queues; --json has more
    Slots,
    /// List the shared budgets that were used lately, the tightest first
    Budgets,
    /// List the tenants
    Tenants,
    /// List what staff did, newest first
    Audit {
        /// How many entries to list; at most 500
        #[arg(long)]
        limit: Option<u32>,
        /// Start after the entry with this id
        #[arg(long)]
        cursor: Option<String>,
    },
    /// Find the tenants whose bots are or were in a chat, such as discord:guild:123 or tg:chat:-123
    Trace { chat: Id },
    /// Have a worker hand over its slots and take no more
    DrainWorker { worker: String },
    /// Move a slot to a worker, or with none back to where hashing puts it
    MoveSlot { slot: SlotId, worker: Option<String> },
    /// Make a slot connect again
    RestartSlot { slot: SlotId },
    /// Raise a Discord bot's number of shards; its id is a slot's, up to the hyphen
    RaiseShards { bot_id: String, shards: u32 },
    /// Stop a tenant's bots and make it read-only
    SuspendTenant { tenant: String },
    /// End a tenant's suspension
    ResumeTenant { tenant: String },
    /// Seal every stored secret again with the current secret key
    RotateKey,
}

impl AdminCommand {
    /// Does it and prints the result.
    pub async fn run(self, settings: &Settings) -> Result<()> {
        let output = match self.task {
            // These two take the database as it is, where a gate would migrate it.
            Task::Backup { file } => backup::write(&file, settings).await?,
            Task::Restore { file } => backup::restore(&file, settings).await?,
            Task::Act(action) => {
                action.check(settings)?;
                let gate = assemble::gate(settings, false, settings.sandbox_url.clone()).await?;
                action.perform(&gate, &settings.origin(settings.listen)?).await?
            }
        };
        Ok(output.print(self.json)?)
    }
}

impl Action {
    /// Catches settings under which the command would seem to work, but not on the installation that is running.
    fn check(&self, settings: &Settings) -> Result<()> {
        if matches!(self, Self::Budgets) && settings.redis_url.is_none() {
            bail!(
                "without POSTERN_REDIS_URL, budgets are in the memory of `postern serve`; its staff console shows them"
            );
        }
        if data_dir::lacks_database(settings) {
            let (place, advice) = (settings.data_dir.display(), data_dir::HOW_TO_FIND);
            match self {
                Self::CreateTenant { .. } | Self::SignInLink { .. } | Self::AddStaff { .. } => {
                    eprintln!("note: starting a new installation in {place}; {advice}");
                }
                _ => bail!("there is no installation in {place}; {advice}"),
            }
        }
        Ok(())
    }

    /// `origin` is where browsers reach the server.
    async fn perform(self, gate: &Gate, origin: &Url) -> Result<Output> {
        let (store, actor) = (&gate.store, &admin::command_line());
        let done = |()| Output::new(json!({ "done": true }), "Done.");
        Ok(match self {
            Self::CreateTenant { name } => {
                let made = admin::create_tenant(store, &name).await?;
                Output::new(json!(made), format!("tenant  {}\ntoken   {}", made.tenant, made.token))
            }
            Self::SignInLink { tenant } => {
                let link = admin::sign_in_link(store, origin, tenant.as_deref()).await?;
                Output::new(json!({ "link": link }), link)
            }
            Self::AddStaff { user } => admin::add_staff(store, user).await.map(done)?,
            Self::RemoveStaff { user } => admin::remove_staff(store, user).await.map(done)?,
            Self::Staff => {
                let staff = store.staff().await?.into_iter();
                Output::table(staff.map(|member| json!({ "id": member.identity, "name": member.name })).collect())
            }
            Self::Workers => Output::table(admin::workers(store).await?),
            Self::Slots => {
                let left_out = ["tenant", "bot_id", "platform", "shard", "shards", "pinned_to", "revision"];
                Output::table_without(admin::slots(store).await?, &left_out)
            }
            Self::Budgets => Output::table(admin::budgets(gate).await?),
            Self::Tenants => Output::table(admin::tenants(store).await?),
            Self::Audit { limit, cursor } => Output::table(admin::audit(store, &Paging { cursor, limit }).await?.items),
            Self::Trace { chat } => Output::table(admin::trace(store, chat, actor).await?),
            Self::DrainWorker { worker } => gate.drain_worker(&worker, actor).await.map(done)?,
            Self::MoveSlot { slot, worker } => {
                admin::move_slot(gate, &slot, worker.as_deref(), actor).await.map(done)?
            }
            Self::RestartSlot { slot } => admin::restart_slot(gate, &slot, actor).await.map(done)?,
            Self::RaiseShards { bot_id, shards } => {
                admin::raise_shards(gate, &bot_id, shards, actor).await.map(done)?
            }
            Self::SuspendTenant { tenant } => gate.set_suspended(&tenant, true, actor).await.map(done)?,
            Self::ResumeTenant { tenant } => gate.set_suspended(&tenant, false, actor).await.map(done)?,
            Self::RotateKey => {
                let resealed = store.reseal().await?;
                store.record_audit(actor.did(None, "key.rotate", "", &format!("{resealed} secrets"))).await?;
                Output::new(json!({ "resealed": resealed }), format!("Sealed {resealed} secrets with the current key."))
            }
        })
    }
}
