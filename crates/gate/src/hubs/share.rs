//! One tenant's share of what all tenants of the shared bot draw on: its shards' time, and Discord's patience.

use std::{sync::Arc, time::Duration};

use postern_chat::{PlatformError, SendError};
use postern_cluster::{Budget, Cluster, Rate};
use postern_store::bots;
use tokio::time::{Instant, timeout};

use crate::Gate;

const LONGEST_LOOK_UP: Duration = Duration::from_secs(2);
/// A look-up costs one for each full unit that it takes, so a quick one is free.
const UNIT: Duration = Duration::from_millis(250);
const LOOKING: Rate = Rate::Window { limit: 16, per: Duration::from_secs(60) };
/// At 500 the whole bot is paused.
const REFUSALS: Rate = Rate::Window { limit: 25, per: Duration::from_secs(600) };

pub(super) struct Share {
    cluster: Arc<dyn Cluster>,
    looking: [Budget; 1],
    refusals: [Budget; 1],
}

impl Share {
    pub(super) fn new(gate: &Gate, handle: &bots::Model) -> Self {
        let budget = |name: &str, rate| [Budget { key: format!("share:{}:{name}", handle.id), rate }];
        Self {
            cluster: Arc::clone(&gate.cluster),
            looking: budget("looking", LOOKING),
            refusals: budget("refusals", REFUSALS),
        }
    }

    /// Runs a look-up, behind which other tenants' messages may wait.
    pub(super) async fn looking<T>(
        &self,
        look_up: impl Future<Output = Result<T, PlatformError>>,
    ) -> Result<T, PlatformError> {
        let slow =
            || PlatformError::Unavailable("this tenant's look-ups on the shared bot are taking too long".to_owned());
        if !self.cluster.wait_for(&self.looking).await.is_zero() {
            return Err(slow());
        }
        let started = Instant::now();
        let found = timeout(LONGEST_LOOK_UP, look_up).await;
        for _ in 0..started.elapsed().as_millis() / UNIT.as_millis() {
            self.cluster.take(&self.looking).await.ok();
        }
        found.map_err(|_| slow())?
    }

    pub(super) async fn may_send(&self) -> bool {
        self.cluster.wait_for(&self.refusals).await.is_zero()
    }

    /// Sends a message, unless Discord has refused too many of this tenant's.
    pub(super) async fn sending<T>(&self, send: impl Future<Output = Result<T, SendError>>) -> Result<T, SendError> {
        if !self.may_send().await {
            return Err(SendError::NotSent(
                "Discord has refused too many of this tenant's messages; check the bot's permissions".to_owned(),
            ));
        }
        let sent = send.await;
        if matches!(sent, Err(SendError::Refused(_))) {
            self.cluster.take(&self.refusals).await.ok();
        }
        sent
    }
}
