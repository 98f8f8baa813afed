//! What Discord has just forbidden.
//!
//! Every 403 counts towards a ban, and anyone in a chat can cause a look-up or typing as often as they can write.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use reqwest012::Method;
use tokio::time::Instant;

use super::{Failure, Request};

const MEMORY: Duration = Duration::from_secs(10);

/// Recent refusals, by path.
#[derive(Default)]
pub(super) struct Forbidden(Mutex<HashMap<String, (Instant, Failure)>>);

impl Forbidden {
    pub(super) fn check(&self, request: &Request) -> Result<(), Failure> {
        match key(request).and_then(|key| self.0.lock().get(&key).cloned()) {
            Some((at, failure)) if at.elapsed() < MEMORY => Err(failure),
            _ => Ok(()),
        }
    }

    pub(super) fn remember(&self, request: &Request, failure: &Failure) {
        let Some(key) = key(request) else { return };
        let mut refusals = self.0.lock();
        refusals.retain(|_, (at, _)| at.elapsed() < MEMORY);
        refusals.insert(key, (Instant::now(), failure.clone()));
    }
}

/// A reply is always tried: it would be lost if the permission had been granted meanwhile.
fn key(request: &Request) -> Option<String> {
    let can_wait = request.method == Method::GET || request.path.ends_with("/typing");
    can_wait.then(|| request.path.clone())
}
