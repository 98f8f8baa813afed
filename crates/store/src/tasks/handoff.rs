//! Moves a task to another place.

use super::{Model, Progress, Wake};
use crate::{Actor, Result, Store, json, storable};

/// A task's new place, in the terms of [`Model`].
#[derive(Clone, Debug)]
pub struct Handoff {
    pub shard: i64,
    pub queue: String,
    pub conversation: String,
    pub place: String,
    pub request: String,
    pub progress: Progress,
    pub asks: bool,
    /// What its agent is told there. Calls that were waiting to run in the old place are skipped for it.
    pub instruction: String,
}

impl Store {
    /// Moves and wakes a task in one commit. False if it has changed since it was `seen`, has a pending card, or has
    /// a turn running or queued.
    pub async fn hand_off(&self, seen: &Model, to: &Handoff, actor: &Actor) -> Result<bool> {
        let transaction = self.begin().await?;
        let change = "shard = $3, queue = $4, conversation = $5, place = $6, request = $7, progress = $8,
                steering = steering || $9, asks = $13, collaborators = '', state = 'running'
            WHERE id = $1 AND progress = $10 AND steering = $11 AND state IN ('paused', 'done', 'failed')
                AND NOT EXISTS (SELECT 1 FROM cards WHERE task_id = $1 AND state = 'pending')
                AND NOT EXISTS (SELECT 1 FROM inbox WHERE state = 'waiting' AND bot_id = tasks.bot_id
                    AND conversation = tasks.queue AND (seq = tasks.turn OR payload = $12))";
        let values = [
            to.shard.into(),
            (&to.queue).into(),
            (&to.conversation).into(),
            storable(&to.place).into(),
            (&to.request).into(),
            json(&to.progress).into(),
            format!("{}\n", json(&to.instruction)).into(),
            (&seen.progress).into(),
            (&seen.steering).into(),
            json(&Wake { task: seen.id.clone() }).into(),
            to.asks.into(),
        ];
        if !self.change_task(&transaction, seen, change, values).await? {
            return Ok(false);
        }
        self.wake_task(&transaction, seen).await?;
        let moved = format!("from {} to {}", seen.place, to.place);
        actor.did(Some(&seen.tenant_id), "task.handoff", &seen.id, &moved).commit(transaction).await?;
        Ok(true)
    }
}
