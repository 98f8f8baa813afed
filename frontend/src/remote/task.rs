use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Answer, Call, Refresh};

/// What is left to do once a call has succeeded.
type Sequel = Box<dyn FnOnce()>;

/// Something that the person asked for: whether it is under way, and why it failed.
#[derive(Clone, Copy)]
pub struct Task {
    running: RwSignal<bool>,
    error: RwSignal<Option<String>>,
    refresh: Refresh,
}

impl Task {
    /// A task that has not run yet.
    pub fn new() -> Self {
        Self { running: RwSignal::new(false), error: RwSignal::new(None), refresh: expect_context() }
    }

    /// Makes a call. `then` gets its result, unless the component that owns the task has gone.
    pub fn run<T: 'static>(self, call: impl Future<Output = Answer<T>> + 'static, then: impl FnOnce(T) + 'static) {
        self.start(followed(call, then), false);
    }

    /// Like [`Self::run`], and then has the page load again: a failure too may mean that it is out of date.
    pub fn change<T: 'static>(self, call: impl Future<Output = Answer<T>> + 'static, then: impl FnOnce(T) + 'static) {
        self.start(followed(call, then), true);
    }

    fn start(self, call: Call<Sequel>, changes: bool) {
        self.running.set(true);
        self.error.set(None);
        spawn_local(async move {
            let answer = call.await;
            if changes {
                self.refresh.now();
            }
            if self.running.is_disposed() {
                return;
            }
            self.running.set(false);
            match answer {
                Ok(sequel) => untrack(sequel),
                Err(error) => self.fail(error),
            }
        });
    }

    /// Fails without a call, as for input that can't be sent.
    pub fn fail(self, cause: impl ToString) {
        self.error.set(Some(cause.to_string()));
    }

    /// Whether a call is under way.
    pub fn is_running(self) -> bool {
        self.running.get()
    }

    /// Why the last attempt failed.
    pub fn error(self) -> Option<String> {
        self.error.get()
    }
}

fn followed<T: 'static>(
    call: impl Future<Output = Answer<T>> + 'static,
    then: impl FnOnce(T) + 'static,
) -> Call<Sequel> {
    Box::pin(async move { call.await.map(|value| Box::new(move || then(value)) as Sequel) })
}
