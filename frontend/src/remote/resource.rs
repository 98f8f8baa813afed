use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use postern_api::ClientError;

use super::{Answer, Refresh, every};

/// Something read from the server. It keeps its value while it loads again, and wakes its readers only on a change.
pub struct Remote<T: 'static> {
    value: RwSignal<Option<T>>,
    error: RwSignal<Option<ClientError>>,
    again: Trigger,
}

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: Clone + PartialEq + Send + Sync> Remote<T> {
    /// Loads now, on every [`Refresh`], and whenever a signal that `load` reads changes.
    pub fn new<F: Future<Output = Answer<T>> + 'static>(load: impl Fn() -> F + 'static) -> Self {
        let remote = Self { value: RwSignal::new(None), error: RwSignal::new(None), again: Trigger::new() };
        let Refresh(refresh) = expect_context();
        let newest_answered = StoredValue::new(0);
        Effect::new(move |previous: Option<u64>| {
            refresh.track();
            remote.again.track();
            let request = previous.unwrap_or(0) + 1;
            let call = load();
            spawn_local(async move {
                let answer = call.await;
                // Answers overtake each other, and may arrive after the page has gone.
                if newest_answered.try_get_value().is_some_and(|newest| newest < request) {
                    newest_answered.set_value(request);
                    remote.accept(answer);
                }
            });
            request
        });
        remote
    }

    /// Also loads every `period`.
    pub fn polled(self, period: Duration) -> Self {
        every(period, move || self.reload());
        self
    }

    /// Loads again.
    pub fn reload(self) {
        self.again.notify();
    }

    /// The last value, unless none has come yet or the server has since refused it.
    pub fn get(self) -> Option<T> {
        self.value.get()
    }

    /// Reads the last value in place.
    pub fn with<U>(self, read: impl FnOnce(&T) -> U) -> Option<U> {
        self.value.with(|value| value.as_ref().map(read))
    }

    /// Why the last load failed.
    pub fn error(self) -> Option<ClientError> {
        self.error.get()
    }

    fn accept(self, answer: Answer<T>) {
        let error = answer.as_ref().err().cloned();
        // An outage leaves what is on the page in place; a refusal means that it no longer holds.
        let refused = error.as_ref().and_then(ClientError::problem).is_some_and(|problem| problem.status < 500);
        if answer.is_ok() || refused {
            set_if_changed(self.value, answer.ok());
        }
        set_if_changed(self.error, error);
    }
}

fn set_if_changed<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|current| *current != value) {
        signal.set(value);
    }
}
