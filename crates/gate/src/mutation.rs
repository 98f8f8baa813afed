//! Orders a tenant's changes to one guild or group, across its bots and all workers.

use std::time::Duration;

use postern_policy::Id;
use postern_store::intents::Receipt;
use tokio::time::{Instant, sleep, timeout_at};

use crate::{Gate, GateError, Result};

const PATIENCE: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(50);

impl Gate {
    /// Runs `change` under the chat's lock and an open intent, and saves its receipt.
    /// It waits while Redis is away. Past `longest` the change is dropped, and its outcome is unknown.
    pub async fn mutate(
        &self,
        tenant: &str,
        chat: Id,
        action: &str,
        longest: Duration,
        change: impl Future<Output = Receipt>,
    ) -> Result<Receipt> {
        let chat = chat.to_string();
        let lease =
            self.cluster.lock_guild(tenant, &chat, longest, PATIENCE).await.ok().flatten().ok_or(GateError::Busy)?;
        let outcome = async {
            let (intent, deadline) = self.open_intent(tenant, &chat, action, longest).await?;
            let receipt = timeout_at(deadline, change).await.unwrap_or(Receipt::Unknown);
            Ok(if self.store.close_intent(tenant, &intent, receipt).await? { receipt } else { Receipt::Unknown })
        };
        let outcome = outcome.await;
        self.cluster.unlock(lease).await;
        outcome
    }

    /// Waits out an intent whose lock Redis has forgotten.
    async fn open_intent(
        &self,
        tenant: &str,
        chat: &str,
        action: &str,
        longest: Duration,
    ) -> Result<(String, Instant)> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            let deadline = Instant::now() + longest;
            if let Some(intent) = self.store.open_intent(tenant, chat, action, longest).await? {
                return Ok((intent, deadline));
            }
            sleep(RETRY).await;
        }
        Err(GateError::Busy)
    }
}
