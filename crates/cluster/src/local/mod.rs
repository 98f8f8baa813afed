mod account;
mod expiring;
mod ledger;

use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use self::expiring::Expiring;
pub(crate) use self::ledger::Ledger;
use crate::budget::{millis, tightest_first, unless_waiting};
use crate::notice::BACKLOG;
use crate::{Budget, BudgetUse, Cluster, ClusterError, Lease, Notice, Report};

/// The cluster of an installation that is one process.
pub struct LocalCluster {
    ledger: Mutex<Ledger>,
    counters: Mutex<Expiring<u64>>,
    locks: Mutex<Expiring<String>>,
    notices: broadcast::Sender<Notice>,
}

impl LocalCluster {
    /// Starts with nothing taken and nothing locked.
    pub fn new() -> Self {
        Self {
            ledger: Mutex::default(),
            counters: Mutex::default(),
            locks: Mutex::default(),
            notices: broadcast::Sender::new(BACKLOG),
        }
    }
}

impl Default for LocalCluster {
    fn default() -> Self {
        Self::new()
    }
}

#[async_trait]
impl Cluster for LocalCluster {
    async fn take(&self, budgets: &[Budget]) -> Result<(), Duration> {
        let mut ledger = self.ledger.lock();
        unless_waiting(ledger.wait_for(budgets)).map(|()| ledger.charge(budgets))
    }

    async fn wait_for(&self, budgets: &[Budget]) -> Duration {
        self.ledger.lock().wait_for(budgets)
    }

    async fn pause(&self, key: &str, duration: Duration) {
        self.ledger.lock().pause(key, duration);
    }

    async fn observe(&self, key: &str, report: Report) {
        self.ledger.lock().observe(key, report);
    }

    async fn budgets_in_use(&self) -> Result<Vec<BudgetUse>, ClusterError> {
        let budgets = self.ledger.lock().in_use().collect();
        Ok(tightest_first(budgets))
    }

    async fn count(&self, key: &str) -> Option<u64> {
        self.counters.lock().get(key).copied()
    }

    async fn seed(&self, key: &str, value: u64, ttl: Duration) {
        insert_if_absent(&mut self.counters.lock(), key, value, ttl);
    }

    async fn add(&self, key: &str, amount: u64) {
        if let Some(count) = self.counters.lock().get(key) {
            *count = count.saturating_add(amount);
        }
    }

    async fn try_lock(&self, key: &str, ttl: Duration) -> Result<Option<Lease>, ClusterError> {
        let lease = Lease::new(key);
        Ok(insert_if_absent(&mut self.locks.lock(), key, lease.token.clone(), ttl).then_some(lease))
    }

    async fn unlock(&self, lease: Lease) {
        let mut locks = self.locks.lock();
        if locks.get(&lease.key).is_some_and(|token| *token == lease.token) {
            locks.remove(&lease.key);
        }
    }

    async fn publish(&self, notice: Notice) {
        let _ = self.notices.send(notice);
    }

    fn subscribe(&self) -> broadcast::Receiver<Notice> {
        self.notices.subscribe()
    }

    async fn ping(&self) -> Result<(), ClusterError> {
        Ok(())
    }
}

fn insert_if_absent<V>(map: &mut Expiring<V>, key: &str, value: V, ttl: Duration) -> bool {
    let absent = map.get(key).is_none();
    if absent {
        map.insert(key, value, map.now() + millis(ttl));
    }
    absent
}
