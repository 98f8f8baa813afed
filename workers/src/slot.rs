//! One slot, from its taking to its release.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use postern_cluster::Notice;
use postern_gate::{Gate, GateError, LiveBot, Result};
use postern_store::{Fence, StoreError, slots};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::{Worker, condition::Reporter, connection, retry::persist};

/// Keeps a slot that can't start from being taken and released in a tight loop.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(30);

/// A slot that this worker has taken.
pub(crate) struct Slot {
    pub(crate) worker: Arc<Worker>,
    pub(crate) bot: Arc<LiveBot>,
    pub(crate) fence: Fence,
    /// Cancelled when the slot is given up. Work that has begun may finish.
    pub(crate) stop: CancellationToken,
    /// Cancelled when a send finds that the token is no longer good.
    pub(crate) revoked: CancellationToken,
    /// The conversations that have a task, and whether each has had news since it last looked.
    pub(crate) awake: Mutex<HashMap<String, bool>>,
    pub(crate) tidying: crate::tidying::Tidying,
    pub(crate) span: tracing::Span,
}

impl Slot {
    /// Serves a slot until `stop` is cancelled or it can't go on, then releases it. `loaded` gets it once it can work.
    pub(crate) async fn hold(
        worker: Arc<Worker>,
        row: slots::Model,
        stop: CancellationToken,
        loaded: Arc<OnceLock<Arc<Self>>>,
    ) {
        let span = tracing::info_span!("slot", tenant = row.tenant_id, bot = row.bot_id, shard = row.shard);
        let held = async {
            tracing::info!(epoch = row.epoch, "took the slot");
            let fence = Fence { bot_id: row.bot_id.clone(), shard: row.shard, epoch: row.epoch };
            let mut reporter = Reporter::new(Arc::clone(&worker.gate), fence.clone(), &row, stop.clone());
            let served = async {
                let slot = Arc::new(Self::load(&worker, &row, fence, &stop, span.clone()).await?);
                reporter.bot = Some(Arc::clone(&slot.bot));
                let head = persist(Some(&stop), || worker.gate.head(&row.tenant_id)).await?;
                head.policy()?;
                persist(Some(&stop), || worker.gate.store.report_revision(&row.tenant_id, &worker.id, head.number))
                    .await?;
                loaded.get_or_init(|| Arc::clone(&slot));
                slot.tidy();
                slot.wake_own_backlog().await?;
                connection::receive(&slot, &row, &mut reporter).await
            };
            match served.await {
                Ok(()) | Err(GateError::Store(StoreError::Fenced) | GateError::NotFound("bot")) => {}
                Err(GateError::Unreadable(revision)) => reporter.park_as_unreadable(revision).await,
                Err(error) => {
                    tracing::error!(%error, "the slot can't be served");
                    reporter.failed(&error).await;
                    stop.run_until_cancelled(sleep(PAUSE_AFTER_FAILURE)).await;
                }
            }
            stop.cancel();
            let release = || worker.gate.store.release_slot(&row.bot_id, row.shard, &worker.id);
            if persist(Some(&worker.shutdown), release).await.is_ok() {
                tracing::info!(epoch = row.epoch, "released the slot");
            }
            worker.gate.cluster.publish(Notice::Fleet).await;
            worker.gate.cluster.publish(Notice::Bots { tenant: row.tenant_id.clone() }).await;
        };
        held.instrument(span.clone()).await;
    }

    pub(crate) fn gate(&self) -> &Gate {
        &self.worker.gate
    }

    async fn load(
        worker: &Arc<Worker>,
        row: &slots::Model,
        fence: Fence,
        stop: &CancellationToken,
        span: tracing::Span,
    ) -> Result<Self> {
        let bot = persist(Some(stop), || worker.gate.store.bot_by_id(&row.bot_id)).await?;
        let bot = Arc::new(worker.gate.live_bot(bot.ok_or(GateError::NotFound("bot"))?)?);
        let (revoked, awake, tidying) = Default::default();
        Ok(Self { worker: Arc::clone(worker), bot, fence, stop: stop.clone(), revoked, awake, tidying, span })
    }

    /// Goes on with what the last holder left.
    async fn wake_own_backlog(self: &Arc<Self>) -> Result<()> {
        let left = persist(Some(&self.stop), || self.gate().store.slot_backlog(&self.fence)).await?;
        left.into_iter().for_each(|waiting| self.wake(waiting.conversation));
        Ok(())
    }
}
