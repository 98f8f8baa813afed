//! Tells a running task that someone has changed it.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::sync::Notify;

/// The tasks of one worker that wait for a model, each with its tenant.
#[derive(Default)]
pub struct Interrupts(Mutex<HashMap<String, (String, Arc<Notify>)>>);

/// Listens for one task, until it is dropped.
pub(crate) struct Listener<'a> {
    interrupts: &'a Interrupts,
    task: String,
    signal: Arc<Notify>,
}

impl Interrupts {
    /// Has a task look at itself again, if it runs here.
    pub fn send(&self, task: &str) {
        if let Some((_, signal)) = self.0.lock().get(task) {
            signal.notify_one();
        }
    }

    /// The same for all of a tenant's tasks.
    pub fn send_to_all(&self, tenant: &str) {
        self.0.lock().values().filter(|(theirs, _)| theirs == tenant).for_each(|(_, signal)| signal.notify_one());
    }

    pub(crate) fn listen(&self, tenant: &str, task: &str) -> Listener<'_> {
        let signal = Arc::new(Notify::new());
        self.0.lock().insert(task.to_owned(), (tenant.to_owned(), Arc::clone(&signal)));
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
