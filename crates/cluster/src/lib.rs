//! Locks, budgets and notifications, in one process or on Redis.
//!
//! Everything here can be rebuilt: the database is the truth.

mod budget;
mod local;
mod notice;
mod redis;

use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::broadcast;
use tokio::time::{Instant, sleep};

pub use crate::budget::{Budget, BudgetUse, MOST_LISTED, Rate, Report};
pub use crate::local::LocalCluster;
pub use crate::notice::Notice;
pub use crate::redis::RedisCluster;

/// The cluster could not be reached.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cluster's Redis is unavailable: {0}")]
pub struct ClusterError(pub String);

/// Proof of holding a lock, until it is released or its time runs out.
#[derive(Debug)]
pub struct Lease {
    pub key: String,
    pub token: String,
}

impl Lease {
    fn new(key: &str) -> Self {
        Self { key: key.to_owned(), token: format!("{:x}", rand::random::<u128>()) }
    }
}

/// What the processes of an installation share.
#[async_trait]
pub trait Cluster: Send + Sync {
    /// Takes one from each budget, or from none: then it says how long to wait.
    /// While Redis is away, a cautious local budget stands in.
    async fn take(&self, budgets: &[Budget]) -> Result<(), Duration>;

    /// How long [`Cluster::take`] would have to wait, without taking anything.
    async fn wait_for(&self, budgets: &[Budget]) -> Duration;

    /// Closes the budget with this key for a time, as a 429 demands. It never shortens a pause.
    async fn pause(&self, key: &str, duration: Duration);

    /// Records the platform's word on a [`Rate::Reported`] budget.
    async fn observe(&self, key: &str, report: Report);

    /// At most [`MOST_LISTED`] budgets with a known limit or a pause: the paused ones first, then those with least left.
    async fn budgets_in_use(&self) -> Result<Vec<BudgetUse>, ClusterError>;

    /// A counter's value. `None` if it is unknown or Redis is away: rebuild it, and [`Cluster::seed`] it.
    async fn count(&self, key: &str) -> Option<u64>;

    /// Starts a counter that lives for `ttl`, unless it exists.
    async fn seed(&self, key: &str, value: u64, ttl: Duration);

    /// Adds to a counter, if it exists. A counter that misses an addition becomes unknown.
    async fn add(&self, key: &str, amount: u64);

    /// As [`Cluster::add`], for several counters.
    async fn add_to_each(&self, keys: &[String], amount: u64) {
        for key in keys {
            self.add(key, amount).await;
        }
    }

    /// Takes a lock for at most `ttl`, unless someone holds it. No lock is given while Redis is away.
    async fn try_lock(&self, key: &str, ttl: Duration) -> Result<Option<Lease>, ClusterError>;

    /// Takes the lock that orders a tenant's changes to one guild or group, for at most `ttl`.
    /// It waits out other holders and outages alike, and after `patience` gives the last try's result.
    async fn lock_guild(
        &self,
        tenant: &str,
        chat: &str,
        ttl: Duration,
        patience: Duration,
    ) -> Result<Option<Lease>, ClusterError> {
        let key = format!("guild:{tenant}:{chat}");
        let started = Instant::now();
        loop {
            let attempt = self.try_lock(&key, ttl).await;
            let left = patience.saturating_sub(started.elapsed());
            if matches!(attempt, Ok(Some(_))) || left.is_zero() {
                return attempt;
            }
            // Uneven waits keep any one waiter from always coming second.
            sleep(Duration::from_millis(rand::random_range(10..50)).min(left)).await;
        }
    }

    /// Releases a lock, if this lease still holds it.
    async fn unlock(&self, lease: Lease);

    /// Tells every process, this one included even while Redis is away.
    async fn publish(&self, notice: Notice);

    /// Notices from now on.
    fn subscribe(&self) -> broadcast::Receiver<Notice>;

    /// Whether the shared state can be reached.
    async fn ping(&self) -> Result<(), ClusterError>;
}
