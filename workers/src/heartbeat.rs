//! A worker's heartbeat, and what it may conclude from it.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use postern_store::workers::LEASE;
use tokio::time::{Instant, sleep};

use crate::Worker;

const BEAT_EVERY: Duration = Duration::from_millis(750);
const HUNG_AFTER_SECONDS: u32 = 30;

/// Queries on connections that went silent would wait until TCP gives up. Only a new process is rid of them all.
#[derive(Debug, thiserror::Error)]
#[error(
    "the database has not answered for {HUNG_AFTER_SECONDS} s, and has not closed the connection; start this process again"
)]
pub struct DatabaseHung;

/// When this worker's heartbeats reached the database.
pub(crate) struct Pulse(Mutex<Beats>);

struct Beats {
    last: Instant,
    /// When it came back from a silence longer than its lease.
    revived: Option<Instant>,
}

impl Default for Pulse {
    fn default() -> Self {
        Self(Mutex::new(Beats { last: Instant::now(), revived: None }))
    }
}

impl Pulse {
    fn beat(&self) {
        let mut beats = self.0.lock();
        if beats.last.elapsed() > LEASE {
            beats.revived = Some(Instant::now());
        }
        beats.last = Instant::now();
    }

    /// Whether it has been heard without a break for a while. If not, it may have been replaced; and others may
    /// look dead only because the database was away, so they get the same time to come back.
    pub(crate) fn is_steady(&self) -> bool {
        let beats = self.0.lock();
        beats.last.elapsed() < LEASE && beats.revived.is_none_or(|revived| revived.elapsed() > LEASE)
    }
}

impl Worker {
    /// Returns only if a heartbeat hangs.
    pub(crate) async fn keep_beating(self: Arc<Self>) {
        let mut was_up = true;
        loop {
            sleep(BEAT_EVERY).await;
            let beat = tokio::select! {
                beat = self.gate.store.heartbeat(&self.id, &self.name, self.shutdown.is_cancelled()) => beat,
                () = hung() => return,
            };
            match &beat {
                Ok(()) => self.pulse.beat(),
                Err(error) if was_up => tracing::warn!(%error, "the heartbeat does not reach the database"),
                Err(_) => {}
            }
            was_up = beat.is_ok();
        }
    }
}

/// Counts in steps, so that time for which this process was frozen is not held against the database.
async fn hung() {
    for _ in 0..HUNG_AFTER_SECONDS {
        sleep(Duration::from_secs(1)).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_worker_that_fell_silent_is_unsteady_for_a_lease_after_it_is_back() {
        let pulse = Pulse::default();
        assert!(pulse.is_steady());
        sleep(LEASE * 2).await;
        assert!(!pulse.is_steady());
        for _ in 0..4 {
            pulse.beat();
            assert!(!pulse.is_steady());
            sleep(BEAT_EVERY + Duration::from_millis(1)).await;
        }
        assert!(pulse.is_steady());
    }
}
