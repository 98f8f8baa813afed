//! The cluster on Redis or Valkey. Every key expires.
//!
//! | Key | Holds |
//! |---|---|
//! | `postern:budget:KEY` | a budget's state and pause |
//! | `postern:takes:KEY` | when each take from a window stops counting |
//! | `postern:counter:KEY` | a count |
//! | `postern:lock:KEY` | the holder's token |

mod budgets;
mod link;
mod memory;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use redis::{Client, Cmd, ErrorKind, FromRedisValue, cmd};
use tokio::sync::broadcast;
use tokio::task::JoinHandle;

use self::link::{Link, Message};
use crate::budget::{millis, tightest_first, unless_waiting};
use crate::{Budget, BudgetUse, Cluster, ClusterError, Lease, Notice, Report};

const ADD: &str =
    "for _, key in ipairs(KEYS) do if redis.call('EXISTS', key) == 1 then redis.call('INCRBY', key, ARGV[1]) end end";
const UNLOCK: &str = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end";

/// The cluster of an installation that is many processes.
pub struct RedisCluster {
    link: Arc<Link>,
    keeper: JoinHandle<()>,
}

impl RedisCluster {
    /// Connects, and reconnects whenever needed. A server that is away is no error; a bad URL or password is.
    /// For `rediss://`, rustls's default crypto provider must be installed first.
    pub async fn connect(url: &str) -> Result<Self, ClusterError> {
        let link = Arc::new(Link::new(client(url)?));
        let opened = link.open().await;
        if let Err(error) = &opened {
            if error.kind() == ErrorKind::AuthenticationFailed || error.code() == Some("NOAUTH") {
                return Err(ClusterError("the password in its URL is wrong or missing".to_owned()));
            }
            tracing::warn!(cause = %error, "starting without Redis: budgets are halved and locks wait until it is there");
        }
        Ok(Self { keeper: tokio::spawn(Arc::clone(&link).keep(opened)), link })
    }

    /// Asks whether a server answers. Unlike connecting, it writes nothing there.
    pub async fn probe(url: &str) -> Result<(), ClusterError> {
        let link = Link::new(client(url)?);
        let ping = async { cmd("PING").exec_async(&mut link.dial().await?).await };
        ping.await.map_err(|error| ClusterError(error.to_string()))
    }

    async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, ClusterError> {
        self.link.run(|mut redis| async move { command.query_async(&mut redis).await }).await
    }

    async fn insert_if_absent(&self, key: String, value: &str, ttl: Duration) -> Result<bool, ClusterError> {
        self.query(cmd("SET").arg((key, value, "NX", "PX", millis(ttl).max(1)))).await
    }

    async fn wait(&self, budgets: &[Budget], take: bool) -> Duration {
        let known = self.link.memory.lock().known.wait_for(budgets);
        let ask_to_take = take && known.is_zero();
        let shared =
            self.link.run(|mut redis| async move { budgets::wait(&mut redis, budgets, ask_to_take).await }).await;
        let mut memory = self.link.memory.lock();
        let Ok(shared) = shared else { return memory.wait_alone(budgets, take) };
        if !ask_to_take || !shared.is_zero() {
            return shared.max(known);
        }
        // Other tasks have taken meanwhile, perhaps from a Redis that forgot their earlier takes.
        let known = memory.known.wait_for(budgets);
        if known.is_zero() {
            memory.known.charge(budgets);
        }
        known
    }
}

impl Drop for RedisCluster {
    fn drop(&mut self) {
        self.keeper.abort();
    }
}

// The link logs a failure, so calls with nothing to fall back on drop theirs.
#[async_trait]
impl Cluster for RedisCluster {
    async fn take(&self, budgets: &[Budget]) -> Result<(), Duration> {
        unless_waiting(self.wait(budgets, true).await)
    }

    async fn wait_for(&self, budgets: &[Budget]) -> Duration {
        self.wait(budgets, false).await
    }

    async fn pause(&self, key: &str, duration: Duration) {
        self.link.memory.lock().known.pause(key, duration);
        let _ = self.link.run(|mut redis| async move { self.link.pause(&mut redis, key, duration).await }).await;
    }

    async fn observe(&self, key: &str, report: Report) {
        self.link.memory.lock().known.observe(key, report);
        let _ = self.link.run(|mut redis| async move { budgets::observe(&mut redis, key, report).await }).await;
    }

    async fn budgets_in_use(&self) -> Result<Vec<BudgetUse>, ClusterError> {
        self.link.run(|mut redis| async move { budgets::list(&mut redis).await }).await.map(tightest_first)
    }

    async fn count(&self, key: &str) -> Option<u64> {
        if self.link.memory.lock().too_low.contains(key) {
            return None;
        }
        self.query(cmd("GET").arg(counter_key(key))).await.ok().flatten()
    }

    async fn seed(&self, key: &str, value: u64, ttl: Duration) {
        let _ = self.insert_if_absent(counter_key(key), &value.to_string(), ttl).await;
    }

    async fn add(&self, key: &str, amount: u64) {
        self.add_to_each(&[key.to_owned()], amount).await;
    }

    async fn add_to_each(&self, keys: &[String], amount: u64) {
        let counters: Vec<_> = keys.iter().map(|key| counter_key(key)).collect();
        if self.query::<()>(cmd("EVAL").arg((ADD, keys.len(), counters, amount))).await.is_err() {
            self.link.memory.lock().too_low.extend(keys.iter().cloned());
        }
    }

    async fn try_lock(&self, key: &str, ttl: Duration) -> Result<Option<Lease>, ClusterError> {
        let lease = Lease::new(key);
        Ok(self.insert_if_absent(lock_key(key), &lease.token, ttl).await?.then_some(lease))
    }

    async fn unlock(&self, lease: Lease) {
        let _ = self.query::<()>(cmd("EVAL").arg((UNLOCK, 1, lock_key(&lease.key), lease.token))).await;
    }

    async fn publish(&self, notice: Notice) {
        let _ = self.link.notices.send(notice.clone());
        let _ =
            self.link.run(|mut redis| async move { self.link.tell(&mut redis, Message::Notice(notice)).await }).await;
    }

    fn subscribe(&self) -> broadcast::Receiver<Notice> {
        self.link.notices.subscribe()
    }

    async fn ping(&self) -> Result<(), ClusterError> {
        self.query(&cmd("PING")).await
    }
}

fn client(url: &str) -> Result<Client, ClusterError> {
    // The parser's own message may quote the URL, password and all.
    Client::open(url.trim()).map_err(|_| {
        ClusterError("its URL is not of the form `redis://[user:password@]host[:port][/database]`".to_owned())
    })
}

fn counter_key(key: &str) -> String {
    format!("postern:counter:{key}")
}

fn lock_key(key: &str) -> String {
    format!("postern:lock:{key}")
}
