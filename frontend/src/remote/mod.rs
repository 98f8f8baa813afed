//! Calls to the server, and their state.

mod resource;
mod task;

use std::pin::Pin;
use std::time::Duration;

use leptos::prelude::*;
use postern_api::{Client, ClientError};
pub use resource::{Progress, Remote};
pub use task::Task;

/// What the server said.
pub type Answer<T> = Result<T, ClientError>;

/// A call under way, of whatever type. Code that takes these is compiled once, which keeps the download small.
pub type Call<T> = Pin<Box<dyn Future<Output = Answer<T>>>>;

/// A copyable handle on a client.
pub struct Api<C: 'static = Client>(StoredValue<C>);

impl<C> Clone for Api<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Api<C> {}

impl<C: Clone + Send + Sync> Api<C> {
    /// Keeps `client` for as long as the current component lives.
    pub fn new(client: C) -> Self {
        Self(StoredValue::new(client))
    }

    /// The client itself.
    pub fn client(self) -> C {
        self.0.get_value()
    }

    /// Starts a call that may outlive the component that made it.
    pub fn call<F: Future>(self, call: impl FnOnce(C) -> F) -> F {
        call(self.client())
    }
}

/// Has every [`Remote`] on the page load again.
#[derive(Clone, Copy, Default)]
pub struct Refresh(Trigger);

impl Refresh {
    /// Loads everything again.
    pub fn now(self) {
        self.0.notify();
    }
}

/// Runs `job` every `period` while the current component lives and its tab is in sight.
pub fn every(period: Duration, job: impl Fn() + 'static) {
    let job = move || {
        if !document().hidden() {
            job();
        }
    };
    if let Ok(timer) = set_interval_with_handle(job, period) {
        on_cleanup(move || timer.clear());
    }
}
