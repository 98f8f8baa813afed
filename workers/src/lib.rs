//! Holds connections, and takes a message from inbox to turn to outbox.
//!
//! A worker runs one task per slot that it holds, and one per conversation that has work. Any of them can die at
//! any moment: what they have done is in the database, and the next holder goes on from there.

mod catch_up;
mod commands;
mod condition;
mod connection;
mod conversation;
mod fairness;
mod heartbeat;
mod menus;
mod outbox;
mod placement;
mod retry;
mod slot;
mod supervisor;
mod tidying;
mod turn;
mod warnings;

use std::{sync::Arc, time::Duration};

use postern_agent::{Models, mcp::Mcp};
use postern_cluster::{Budget, Notice, Rate};
use postern_gate::{Gate, POLICY_UNREADABLE, Result};
use postern_store::{new_id, now};
use postern_tasks::{Agents, Interrupts, fire_schedules};
use tokio::time::{sleep, timeout};
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};

pub use crate::heartbeat::DatabaseHung;

/// How long a worker that is stopping lets its turns finish. Any still running are started again by the next holder.
const LONGEST_DRAIN: Duration = Duration::from_secs(25);
const SWEEP_EVERY: Duration = Duration::from_secs(600);
const LOOK_AT_SCHEDULES_EVERY: Duration = Duration::from_secs(2);

/// One run of a worker.
pub struct Worker {
    id: String,
    name: String,
    gate: Arc<Gate>,
    agents: Agents,
    pulse: heartbeat::Pulse,
    fairness: fairness::Fairness,
    /// Conversations' tasks, which may outlive their slot.
    conversations: TaskTracker,
    shutdown: CancellationToken,
}

impl Worker {
    /// Joins the fleet as `name`. Cancelling `shutdown` later drains the worker.
    pub async fn join(gate: Arc<Gate>, models: Models, name: String, shutdown: CancellationToken) -> Result<Arc<Self>> {
        let id = new_id();
        gate.store.heartbeat(&id, &name, false).await?;
        // This may be the release that can compile what the last one could not.
        gate.store.unpark_slots(None, POLICY_UNREADABLE).await?;
        let (pulse, fairness, conversations) = Default::default();
        let agents = Agents { models, mcp: Mcp::new(gate.egress.clone()), interrupts: Interrupts::default() };
        Ok(Arc::new(Self { id, name, gate, agents, pulse, fairness, conversations, shutdown }))
    }

    /// Works until it is told to shut down, then hands over its slots and finishes its turns.
    pub async fn run(self: Arc<Self>) -> Result<(), DatabaseHung> {
        tracing::info!(worker = self.id, name = self.name, "the worker has started");
        let work = async {
            let supervised = async {
                supervisor::run(Arc::clone(&self)).await;
                self.conversations.close();
                self.conversations.wait().await;
            };
            let out_of_time = async {
                self.shutdown.cancelled().await;
                sleep(LONGEST_DRAIN).await;
            };
            tokio::select! {
                () = supervised => {}
                () = out_of_time => tracing::warn!("unfinished turns are left to the next worker"),
            }
        };
        let mut beating = AbortOnDropHandle::new(tokio::spawn(Arc::clone(&self).keep_beating()));
        let _sweeping = AbortOnDropHandle::new(tokio::spawn(Arc::clone(&self).keep_sweeping()));
        let _firing = AbortOnDropHandle::new(tokio::spawn(Arc::clone(&self).keep_firing()));
        tokio::select! {
            () = work => drop(beating),
            _ = &mut beating => return Err(DatabaseHung),
        }
        let sign_off = async {
            // If this fails, the others notice the missing heartbeat instead.
            self.gate.store.remove_worker(&self.id).await.ok();
            self.gate.cluster.publish(Notice::Fleet).await;
        };
        timeout(Duration::from_secs(3), sign_off).await.ok();
        tracing::info!(worker = self.id, "the worker has stopped");
        Ok(())
    }

    async fn keep_firing(self: Arc<Self>) {
        loop {
            sleep(LOOK_AT_SCHEDULES_EVERY).await;
            // While the database is away, they stay due.
            for bot in fire_schedules(&self.gate, &self.id).await.unwrap_or_default() {
                self.gate.cluster.publish(Notice::Work { bot }).await;
            }
        }
    }

    /// One worker of the fleet at a time expires cards and deletes what has aged out.
    async fn keep_sweeping(self: Arc<Self>) {
        let turn = [Budget { key: "sweep".to_owned(), rate: Rate::Window { limit: 1, per: SWEEP_EVERY } }];
        loop {
            if self.gate.cluster.take(&turn).await.is_ok()
                && let Err(error) = self.sweep().await
            {
                tracing::warn!(%error, "old rows could not be deleted");
            }
            sleep(SWEEP_EVERY).await;
        }
    }

    async fn sweep(&self) -> postern_store::Result<u64> {
        let store = &self.gate.store;
        store.expire_cards(now()).await?;
        store.expire_petitions(now()).await?;
        store.wake_stranded_tasks().await?;
        store.sweep(now()).await
    }
}
