//! Shares a worker's turns among tenants, and among the people of each.
//!
//! A turn queues first behind its person's, then its tenant's, then everyone's. So a flood or a slow model
//! holds only its own share, and whoever else comes finds a short queue.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const PER_PERSON: usize = 4;
const PER_TENANT: usize = 64;
const PER_WORKER: usize = 2048;

#[derive(Default)]
pub(crate) struct Fairness(Mutex<HashMap<String, Weak<Semaphore>>>);

impl Fairness {
    /// Waits for room for one turn, which lasts until the permits are dropped.
    pub(crate) async fn admit(&self, tenant: &str, person: &str) -> Vec<OwnedSemaphorePermit> {
        let shares =
            [(format!("{tenant}/{person}"), PER_PERSON), (tenant.to_owned(), PER_TENANT), (String::new(), PER_WORKER)];
        let mut permits = Vec::new();
        for (key, size) in shares {
            permits.extend(self.share(key, size).acquire_owned().await);
        }
        permits
    }

    fn share(&self, key: String, size: usize) -> Arc<Semaphore> {
        let mut shares = self.0.lock();
        if let Some(share) = shares.get(&key).and_then(Weak::upgrade) {
            return share;
        }
        // Clears out unused shares just when the map would have to grow.
        if shares.len() == shares.capacity() {
            shares.retain(|_, share| share.strong_count() > 0);
        }
        let share = Arc::new(Semaphore::new(size));
        shares.insert(key, Arc::downgrade(&share));
        share
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn a_busy_person_or_tenant_holds_up_nobody_else() {
        let fairness = Fairness::default();
        let admit = |tenant: &str, person: &str| fairness.admit(tenant, person).now_or_never();
        let mut running: Vec<_> = (0..PER_PERSON).map(|_| admit("acme", "ada").unwrap()).collect();
        assert!(admit("acme", "ada").is_none());
        running.extend((PER_PERSON..PER_TENANT).map(|person| admit("acme", &person.to_string()).unwrap()));
        assert!(admit("acme", "ben").is_none());
        assert!(admit("other", "ada").is_some());
        running.pop();
        assert!(admit("acme", "ben").is_some());
    }
}
