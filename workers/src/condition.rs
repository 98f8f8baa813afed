//! Tells the database, the tenant and the metrics how a slot is doing.

use std::{sync::Arc, time::Duration};

use postern_chat::{Finding, State, Status};
use postern_cluster::Notice;
use postern_gate::{Gate, GateError, LiveBot, POLICY_UNREADABLE, to_json};
use postern_store::{Fence, slots};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::retry::persist;

/// A change of latency alone is worth a write this often.
const LATENCY_EVERY: Duration = Duration::from_secs(60);

pub(crate) struct Reporter {
    gate: Arc<Gate>,
    fence: Fence,
    tenant: String,
    generation: i64,
    stop: CancellationToken,
    /// Unset until the bot is loaded.
    pub(crate) bot: Option<Arc<LiveBot>>,
    last: Option<(slots::Condition, Instant)>,
}

impl Reporter {
    pub(crate) fn new(gate: Arc<Gate>, fence: Fence, row: &slots::Model, stop: CancellationToken) -> Self {
        Self { gate, fence, tenant: row.tenant_id.clone(), generation: row.generation, stop, bot: None, last: None }
    }

    /// Reports a connection's status. A fatal one parks the slot.
    pub(crate) async fn status(&mut self, status: Status) {
        let needs_tenant = !matches!(status.state, State::Connecting | State::Connected | State::Degraded);
        let state = to_json(&status.state).trim_matches('"').to_owned();
        let condition = slots::Condition {
            state,
            finding: status.finding.as_ref().map(to_json),
            latency_ms: status.latency_ms.map(i64::from),
            parked: status.state.is_fatal(),
        };
        self.report(condition, status.finding.filter(|_| needs_tenant)).await;
    }

    /// Reports that the slot could not start, through no fault of the platform's.
    pub(crate) async fn failed(&mut self, error: &GateError) {
        let fix = "Tell the staff of this installation. Postern tries again by itself.".to_owned();
        let finding =
            Finding { code: "cannot_start".to_owned(), message: format!("The bot can't start: {error}."), fix };
        self.status(Status { state: State::Degraded, finding: Some(finding), latency_ms: None }).await;
    }

    /// An older revision might allow what the tenant has since closed, so the bot serves nobody.
    pub(crate) async fn park_as_unreadable(&mut self, revision: i64) {
        let finding = Finding {
            code: POLICY_UNREADABLE.to_owned(),
            message: format!("This release of Postern can't compile revision {revision} of the policy."),
            fix: "Open the policy, correct what it reports, and publish it.".to_owned(),
        };
        let state = POLICY_UNREADABLE.to_owned();
        let condition = slots::Condition { state, finding: Some(to_json(&finding)), latency_ms: None, parked: true };
        self.report(condition, Some(finding)).await;
        // A repair that was published just now found nothing parked to wake.
        let wake_if_repaired = || async {
            if self.gate.head(&self.tenant).await?.policy().is_ok() {
                self.gate.store.unpark_slots(Some(&self.tenant), POLICY_UNREADABLE).await?;
            }
            Ok::<_, GateError>(())
        };
        persist(Some(&self.stop), wake_if_repaired).await.ok();
    }

    async fn report(&mut self, condition: slots::Condition, alert: Option<Finding>) {
        let is_news = self
            .last
            .as_ref()
            .is_none_or(|(last, _)| (&last.state, &last.finding) != (&condition.state, &condition.finding));
        let is_due =
            self.last.as_ref().is_none_or(|(last, at)| last.latency_ms.is_none() || at.elapsed() > LATENCY_EVERY);
        if !is_news && !is_due {
            return;
        }
        let write = || self.gate.store.report_condition(&self.fence, self.generation, &condition);
        if !matches!(persist(Some(&self.stop), write).await, Ok(true)) {
            return;
        }
        if is_news {
            tracing::info!(status = condition.state, "the slot's status changed");
            self.gate.cluster.publish(Notice::Bots { tenant: self.tenant.clone() }).await;
            if let (Some(bot), Some(finding)) = (&self.bot, alert) {
                self.gate.alert(Arc::clone(bot), condition.state.clone(), finding);
            }
        }
        self.count(-1);
        self.last = Some((condition, Instant::now()));
        self.count(1);
    }

    fn count(&self, change: i64) {
        if let Some((condition, _)) = &self.last {
            self.gate.metrics.slots.get_or_create(&[("status", condition.state.clone())]).inc_by(change);
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.count(-1);
    }
}
