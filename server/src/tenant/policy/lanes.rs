//! Keeps one tenant's policy work, which can take a core for a second, from crowding out the others'.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

type Lane = tokio::sync::Mutex<()>;

/// One lane for each tenant that has work under way.
#[derive(Default)]
pub struct Lanes(Mutex<HashMap<String, Weak<Lane>>>);

impl Lanes {
    /// Waits for the tenant's earlier work, and holds up its later work until the guard is dropped.
    pub async fn enter(&self, tenant: &str) -> OwnedMutexGuard<()> {
        self.lane(tenant).lock_owned().await
    }

    fn lane(&self, tenant: &str) -> Arc<Lane> {
        let mut lanes = self.0.lock();
        lanes.retain(|_, lane| lane.strong_count() > 0);
        let lane = lanes.get(tenant).and_then(Weak::upgrade).unwrap_or_default();
        lanes.insert(tenant.to_owned(), Arc::downgrade(&lane));
        lane
    }
}
