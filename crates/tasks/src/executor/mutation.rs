//! A call that changes something: under its chat's lock, with an intent before it and a receipt after.

use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use postern_chat::{
    File,
    tools::{self, ActionError},
};
use postern_gate::{Result, actor_of};
use postern_store::{
    digest,
    intents::{Intent, Receipt},
    now,
    tasks::{Begun, Call, CallState, State},
};
use tokio::time::{Instant, sleep, timeout_at};

use super::{Cleared, LONGEST_CHECK, Settled, shortened};
use crate::{run::Run, tools::Job};

/// How long a call waits for other changes to its chat, or for Redis to come back.
const PATIENCE: Duration = Duration::from_secs(120);
const RETRY: Duration = Duration::from_millis(500);
/// A receipt is worth waiting for the database, since without it someone has to check by hand.
const RECEIPT_RETRIES: ConstantBuilder = ConstantBuilder::new().with_max_times(10);

impl Run<'_> {
    pub(super) async fn mutate(&mut self, position: usize, call: &Call, job: &Job) -> Result<Settled> {
        let image = match self.image_for(job).await {
            Ok(image) => image,
            Err(error) => return Ok(error.into()),
        };
        let (cluster, tenant, started) = (&self.turn.gate.cluster, self.task.tenant_id.clone(), Instant::now());
        while let Some(patience) = PATIENCE.checked_sub(started.elapsed()) {
            let held_for = LONGEST_CHECK + job.longest();
            let Ok(Some(lease)) = cluster.lock_guild(&tenant, &job.lock, held_for, patience).await else { break };
            let settled = self.under_lock(position, call, &job.lock, image.clone()).await;
            cluster.unlock(lease).await;
            match settled? {
                Some(Settled::Unknown(_)) => return Box::pin(self.settle(position)).await,
                Some(settled) => return Ok(settled),
                None => {}
            }
            sleep(RETRY).await;
            self.reload().await?;
            if self.task.state != State::Running {
                return Ok(Settled::Waits);
            } else if self.is_steered() {
                return Box::pin(self.settle(position)).await;
            }
        }
        Ok(ActionError::Failed("other changes kept this chat busy, so it did not run".to_owned()).into())
    }

    /// `None` if no intent could be saved, and the call is to be decided anew.
    async fn under_lock(
        &mut self,
        position: usize,
        call: &Call,
        lock: &str,
        image: Option<File>,
    ) -> Result<Option<Settled>> {
        let Cleared { standing, job, .. } = match self.clear(call).await? {
            Ok(cleared) => cleared,
            Err(settled) => return Ok(Some(settled)),
        };
        let (store, id, started_at) = (&self.turn.gate.store, self.intent_id(position), now());
        let mut progress = self.progress.clone();
        if let Some(call) = progress.call_mut(position) {
            (call.state, call.started_at) = (CallState::Started, Some(started_at));
        }
        let intent =
            Intent { id: &id, tenant: &self.task.tenant_id, chat: lock, action: &call.tool, longest: job.longest() };
        let deadline = Instant::now() + job.longest();
        if store.begin_call(self.turn.hold, (&self.task, standing.head.number), &progress, intent).await? != Begun::Yes
        {
            return Ok(None);
        }
        self.progress = progress;

        let run = tools::Run { nonce: nonce_of(&id), started_at, image };
        // A worker that stalled past the deadline must not start it now.
        let performed = match Instant::now() < deadline {
            true => timeout_at(deadline, self.perform(&standing, &job, run)).await.ok(),
            false => None,
        };
        let (receipt, result) = match performed {
            Some(Ok(output)) => (Receipt::Done, shortened(output.text)),
            Some(Err(ActionError::Unknown(cause))) => (Receipt::Unknown, cause),
            Some(Err(error)) => (Receipt::Failed, shortened(format!("Failed: {error}"))),
            None => (Receipt::Unknown, "it took too long".to_owned()),
        };
        let detail = format!("{}, in task {}", receipt.as_str(), self.task.short_id());
        let actor = actor_of(&standing.event, &self.task.requester_name);
        let entry =
            actor.did(Some(&self.task.tenant_id), &format!("tool.{}", call.tool), &job.subject.join("; "), &detail);
        (|| store.save_receipt(&id, receipt, &result, entry.clone())).retry(RECEIPT_RETRIES).await?;
        if let Some(deleted) = job.deletes().filter(|_| receipt != Receipt::Failed) {
            self.outlive(&standing, deleted);
            self.turn.gate.note_withdrawal(&self.task.tenant_id).await;
        }
        Ok(Some(match receipt {
            Receipt::Done => Settled::Ended(CallState::Done, result),
            Receipt::Failed => Settled::Ended(CallState::Failed, result),
            // Checked once the lock is free.
            Receipt::Unknown => Settled::Unknown(None),
        }))
    }

    /// The same for a call however often it is tried, so that the database refuses a second intent.
    pub(super) fn intent_id(&self, position: usize) -> String {
        format!("{}:{position}", self.task.id)
    }
}

pub(super) fn nonce_of(intent: &str) -> String {
    digest(intent).chars().take(24).collect()
}
