//! Tells a running task that someone has changed it.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::Notify;

/// The tasks of one worker that wait for a model.
#[derive(Default)]
pub struct Interrupts(Mutex<HashMap<String, Arc<Notify>>>);

/// Listens for one task, until it is dropped.
pub(crate) struct Listener<'a> {
    interrupts: &'a Interrupts,
    task: String,
    signal: Arc<Notify>,
}

impl Interrupts {
    /// Has a task look at itself again, if it runs here.
    pub fn send(&self, task: &str) {
        if let Some(signal) = self.0.lock().get(task) {
            signal.notify_one();
        }
    }

    pub(crate) fn listen(&self, task: &str) -> Listener<'_> {
        let signal = Arc::clone(self.0.lock().entry(task.to_owned()).or_default());
        Listener { interrupts: self, task: task.to_owned(), signal }
    }
}

impl Listener<'_> {
    pub(crate) async fn next(&self) {
        self.signal.notified().await;
    }
}

impl Drop for Listener<'_> {
    fn drop(&mut self) {
        self.interrupts.0.lock().remove(&self.task);
    }
}
