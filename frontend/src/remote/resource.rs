use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use postern_api::ClientError;

use super::{Answer, Call, Refresh, every};

type Value = Arc<dyn Any + Send + Sync>;

/// Something read from the server. It keeps its value while it loads again, and wakes its readers only on a change.
pub struct Remote<T: 'static>(Progress, PhantomData<fn() -> T>);

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

impl<T: Clone + PartialEq + Send + Sync> Remote<T> {
    /// Loads now, on every [`Refresh`], and whenever a signal that `load` reads changes.
    pub fn new<F: Future<Output = Answer<T>> + 'static>(load: impl Fn() -> F + 'static) -> Self {
        let load = move || -> Call<Value> {
            let call = load();
            Box::pin(async move { call.await.map(|value| Arc::new(value) as Value) })
        };
        let same = |old: &Value, new: &Value| old.downcast_ref::<T>() == new.downcast_ref::<T>();
        Self(Progress::start(Box::new(load), same), PhantomData)
    }

    /// Also loads every `period`.
    pub fn polled(self, period: Duration) -> Self {
        self.0.poll(period);
        self
    }

    /// Loads again.
    pub fn reload(self) {
        self.0.reload();
    }

    /// The last value, unless none has come yet or the server has since refused it.
    pub fn get(self) -> Option<T> {
        self.with(T::clone)
    }

    /// Reads the last value in place.
    pub fn with<U>(self, read: impl FnOnce(&T) -> U) -> Option<U> {
        self.0.value.get()?.downcast_ref().map(read)
    }

    /// Why the last load failed.
    pub fn error(self) -> Option<ClientError> {
        self.0.error()
    }

    /// How its loading goes.
    pub fn progress(self) -> Progress {
        self.0
    }
}

/// A [`Remote`] without its type, so that the download holds this code once and not once for each.
#[derive(Clone, Copy)]
pub struct Progress {
    value: RwSignal<Option<Value>>,
    error: RwSignal<Option<ClientError>>,
    again: Trigger,
}

impl Progress {
    fn start(load: Box<dyn Fn() -> Call<Value>>, same: fn(&Value, &Value) -> bool) -> Self {
        let progress = Self { value: RwSignal::new(None), error: RwSignal::new(None), again: Trigger::new() };
        let Refresh(refresh) = expect_context();
        let newest_answered = StoredValue::new(0);
        Effect::new(move |previous: Option<u64>| {
            refresh.track();
            progress.again.track();
            let request = previous.unwrap_or(0) + 1;
            let call = load();
            spawn_local(async move {
                let answer = call.await;
                // Answers overtake each other, and may arrive after the page has gone.
                if newest_answered.try_get_value().is_some_and(|newest| newest < request) {
                    newest_answered.set_value(request);
                    progress.accept(answer, same);
                }
            });
            request
        });
        progress
    }

    /// Loads again.
    pub fn reload(self) {
        self.again.notify();
    }

    /// Whether there is a value to show.
    pub fn has_value(self) -> bool {
        self.value.read().is_some()
    }

    /// Why the last load failed.
    pub fn error(self) -> Option<ClientError> {
        self.error.get()
    }

    fn poll(self, period: Duration) {
        every(period, move || self.reload());
    }

    fn accept(self, answer: Answer<Value>, same: fn(&Value, &Value) -> bool) {
        let error = answer.as_ref().err().cloned();
        let changed = match (self.value.get_untracked(), &answer) {
            (Some(old), Ok(new)) => !same(&old, new),
            // An outage leaves what is on the page in place; a refusal means that it no longer holds.
            (Some(_), Err(error)) => error.problem().is_some_and(|problem| problem.status < 500),
            (None, answer) => answer.is_ok(),
        };
        if changed {
            self.value.set(answer.ok());
        }
        if self.error.get_untracked() != error {
            self.error.set(error);
        }
    }
}
