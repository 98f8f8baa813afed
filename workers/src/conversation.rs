//! Works through one conversation: its replies in order, then its next turn, until nothing waits.

use std::{sync::Arc, time::Duration};

use postern_chat::Address;
use postern_cluster::Notice;
use postern_gate::{Aside, GateError, Result, Route};
use postern_store::{Claimant, StoreError, new_id};
use tokio::time::sleep;
use tracing::Instrument;

use crate::{
    retry::{delays, persist},
    slot::Slot,
};

/// How often to look again at work that another worker is finishing.
const CLAIM_AGAIN: Duration = Duration::from_millis(150);

/// The task of one conversation.
pub(crate) struct Conversation {
    pub(crate) slot: Arc<Slot>,
    /// Its route as JSON, which names it in the database. Commands' queue has a further field.
    pub(crate) key: String,
    pub(crate) address: Address,
    /// Set if its replies are for one person.
    pub(crate) aside: Option<Aside>,
    pub(crate) claimant: Claimant,
}

/// What came of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Done,
    /// A turn has ended, so a reply is likely to wait.
    Answered,
    /// Nothing waits, or the slot is stopping.
    Idle,
    /// Someone else has claimed what comes next.
    Claimed,
    /// The platform failed, and is tried again after a growing delay.
    Failed,
}

/// Frees the conversation for a new task even if this one panics.
struct Awake<'a>(Option<&'a Conversation>);

impl Drop for Awake<'_> {
    fn drop(&mut self) {
        if let Some(conversation) = self.0 {
            conversation.slot.awake.lock().remove(&conversation.key);
        }
    }
}

impl Slot {
    /// Makes sure that a task looks at a conversation after this call.
    pub(crate) fn wake(self: &Arc<Self>, key: String) {
        let (address, aside) = match serde_json::from_str(&key) {
            Ok(Route::Open(address)) => (address, None),
            Ok(Route::Aside { aside }) => (aside.address.clone(), Some(aside)),
            Err(_) => return,
        };
        if self.stop.is_cancelled() || self.awake.lock().insert(key.clone(), true).is_some() {
            return;
        }
        let claimant = Claimant { fence: self.fence.clone(), worker: self.worker.id.clone(), token: new_id() };
        let conversation = Conversation { slot: Arc::clone(self), key, address, aside, claimant };
        self.worker.conversations.spawn(Box::pin(conversation.run()).instrument(self.span.clone()));
    }
}

impl Conversation {
    async fn run(self) {
        let slot = &self.slot;
        let mut awake = Awake(Some(&self));
        let back_off = || delays(Duration::from_secs(30));
        let (mut failures, mut expects_reply) = (back_off(), false);
        while !slot.stop.is_cancelled() {
            slot.awake.lock().insert(self.key.clone(), false);
            let step = persist(Some(&slot.stop), || self.step(expects_reply)).await;
            expects_reply = matches!(step, Ok(Step::Answered));
            let pause = match step {
                Ok(Step::Done | Step::Answered) => {
                    failures = back_off();
                    continue;
                }
                Ok(Step::Idle) => {
                    let mut all_awake = slot.awake.lock();
                    if all_awake.get(&self.key) == Some(&true) {
                        continue;
                    }
                    all_awake.remove(&self.key);
                    awake.0 = None;
                    return;
                }
                Ok(Step::Claimed) => CLAIM_AGAIN,
                Ok(Step::Failed) => failures.next().unwrap_or_default(),
                Err(GateError::Store(StoreError::Fenced) | GateError::Unreadable(_)) => {
                    slot.stop.cancel();
                    break;
                }
                Err(error) => {
                    tracing::error!(%error, "the conversation can't go on for now");
                    failures.next().unwrap_or_default()
                }
            };
            slot.stop.run_until_cancelled(sleep(pause)).await;
        }
        // What this task finished after the handover is the next holder's to send.
        slot.gate().cluster.publish(Notice::Work { bot: slot.fence.bot_id.clone() }).await;
    }

    /// Replies go first either way. `expects_reply` only picks the queue to read first, to spare reading the other.
    async fn step(&self, expects_reply: bool) -> Result<Step> {
        if !expects_reply {
            match self.take_turn().await? {
                Step::Idle if !self.slot.stop.is_cancelled() => {}
                step => return Ok(step),
            }
        }
        match self.slot.gate().store.due_reply(&self.slot.fence, &self.key).await? {
            Some(due) => self.send(&due).await,
            None => self.take_turn().await,
        }
    }
}
