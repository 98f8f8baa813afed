//! Prometheus metrics. No label names a tenant, a bot or a chat.

use std::{sync::Weak, time::Duration};

use parking_lot::Mutex;
use postern_policy::{Outcome, Platform, Reason};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Metric, Registry},
};

use crate::Gate;

const CHECK_EVERY: Duration = Duration::from_secs(10);

type Labels<const N: usize> = [(&'static str, &'static str); N];

/// One process's metrics.
pub struct Metrics {
    registry: Mutex<Registry>,
    decisions: Family<Labels<2>, Counter>,
    incidents: Family<Labels<1>, Counter>,
    turns: Family<Labels<1>, Counter>,
    turn_seconds: Histogram,
    sends: Family<Labels<2>, Counter>,
    dependency_up: Family<Labels<1>, Gauge>,
    /// The slots that this worker holds, by status.
    pub slots: Family<[(&'static str, String); 1], Gauge>,
    /// The conversations in this worker's slots that have work waiting.
    pub backlog: Gauge,
    /// The most revisions by which one of this worker's slots was behind at the last check.
    pub revision_lag: Gauge,
    /// The slots that no live worker held at the last check.
    pub slots_unheld: Gauge,
    pub slots_taken: Counter,
    pub tokens: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("postern");
        let into = &mut registry;
        let turn_seconds = Histogram::new(exponential_buckets(0.01, 2.0, 15));
        Self {
            decisions: add(into, "decisions", "Messages decided", Family::default()),
            incidents: add(into, "incidents", "Trouble reported to tenants", Family::default()),
            turns: add(into, "turns", "Turns ended", Family::default()),
            turn_seconds: add(into, "turn_seconds", "From the start of a turn to its end", turn_seconds),
            sends: add(into, "sends", "Attempts to send a message", Family::default()),
            dependency_up: add(into, "dependency_up", "Whether the last check succeeded", Family::default()),
            slots: add(into, "slots", "Slots that this worker holds", Family::default()),
            backlog: add(into, "backlog", "Conversations with work waiting in this worker's slots", Gauge::default()),
            revision_lag: add(into, "revision_lag", "Most revisions by which a slot is behind", Gauge::default()),
            slots_unheld: add(into, "slots_unheld", "Slots that no live worker holds", Gauge::default()),
            slots_taken: add(into, "slots_taken", "Slots that this worker took", Counter::default()),
            tokens: add(into, "tokens", "Model tokens spent", Counter::default()),
            registry: Mutex::new(registry),
        }
    }
}

impl Metrics {
    /// Adds a metric that another part of the process keeps. Its name gets the prefix `postern_`.
    pub fn register(&self, name: &str, help: &str, metric: impl Metric) {
        self.registry.lock().register(name, help, metric);
    }

    /// All metrics, in the OpenMetrics text format.
    pub fn encode(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        encode(&mut text, &self.registry.lock())?;
        Ok(text)
    }

    /// Counts a turn that ended as `done`, `failed` or `dropped`.
    pub fn turn_ended(&self, ending: &'static str, took: Duration) {
        self.turns.get_or_create(&[("ending", ending)]).inc();
        self.turn_seconds.observe(took.as_secs_f64());
    }

    /// Counts an attempt to send.
    pub fn sent(&self, platform: Platform, result: &'static str) {
        self.sends.get_or_create(&[("platform", platform.as_str()), ("result", result)]).inc();
    }

    /// Records whether `database` or `redis` answers.
    pub fn dependency(&self, name: &'static str, up: bool) {
        self.dependency_up.get_or_create(&[("dependency", name)]).set(up.into());
    }

    pub(crate) fn decided(&self, outcome: Outcome, reason: Option<Reason>) {
        let labels = [("outcome", outcome.as_str()), ("reason", reason.map_or("none", Reason::as_str))];
        self.decisions.get_or_create(&labels).inc();
    }

    pub(crate) fn incident(&self, code: &'static str) {
        self.incidents.get_or_create(&[("code", code)]).inc();
    }
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

pub(crate) async fn watch_dependencies(gate: Weak<Gate>) {
    while let Some(gate) = gate.upgrade() {
        gate.metrics.dependency("database", gate.store.ping().await.is_ok());
        gate.metrics.dependency("redis", gate.cluster.ping().await.is_ok());
        drop(gate);
        tokio::time::sleep(CHECK_EVERY).await;
    }
}
