//! What Discord has just forbidden.
//!
//! Every 403 counts towards a ban, and anyone in a chat can cause a look-up or typing as often as they can write.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use serenity::http::{LightMethod, Request, Route};
use tokio::time::Instant;

use super::Failure;

const MEMORY: Duration = Duration::from_secs(10);

/// Recent refusals, by path.
#[derive(Default)]
pub(super) struct Forbidden(Mutex<HashMap<String, (Instant, Failure)>>);

impl Forbidden {
    pub(super) fn check(&self, request: &Request<'_>) -> Result<(), Failure> {
        match key(request).and_then(|key| self.0.lock().get(&key).cloned()) {
            Some((at, failure)) if at.elapsed() < MEMORY => Err(failure),
            _ => Ok(()),
        }
    }

    pub(super) fn remember(&self, request: &Request<'_>, failure: &Failure) {
        let Some(key) = key(request) else { return };
        let mut refusals = self.0.lock();
        refusals.retain(|_, (at, _)| at.elapsed() < MEMORY);
        refusals.insert(key, (Instant::now(), failure.clone()));
    }
}

/// A reply is always tried: it would be lost if the permission had been granted meanwhile.
fn key(request: &Request<'_>) -> Option<String> {
    let route = request.route_ref();
    let can_wait = *request.method_ref() == LightMethod::Get || matches!(route, Route::ChannelTyping { .. });
    can_wait.then(|| route.path().into_owned())
}
