//! Reads a slot's connection. A batch is committed before the next one is asked for, which is what confirms it.

use std::{sync::Arc, time::Duration};

use postern_chat::{Batch, Connection, Finding, Shard, Signal, State, Status, Update};
use postern_gate::{GateError, MOST_SHARDS, Result};
use postern_store::{Actor, inbox::Source, slots};
use tokio::time::{Instant, sleep_until, timeout};

use crate::{catch_up, condition::Reporter, retry::persist, slot::Slot};

/// Over events that nobody answers, the cursor is saved no more often than this.
const SAVE_CURSOR_EVERY: Duration = Duration::from_secs(1);
const LONGEST_CLOSE: Duration = Duration::from_millis(500);

struct Receiver<'a> {
    slot: &'a Arc<Slot>,
    unsaved_cursor: Option<String>,
    next_save: Instant,
}

/// Receives until the slot is stopped, parked or lost.
pub(crate) async fn receive(slot: &Arc<Slot>, row: &slots::Model, reporter: &mut Reporter) -> Result<()> {
    let shard = Shard { index: row.shard.try_into().unwrap_or_default(), total: row.shards.try_into().unwrap_or(1) };
    let mut connection = slot.bot.api.connect(shard, slot.gate().delivery(&slot.bot.row)?, row.cursor.clone());
    let mut receiver = Receiver { slot, unsaved_cursor: None, next_save: Instant::now() };
    let received = receiver.follow(&mut *connection, reporter).await;
    timeout(LONGEST_CLOSE, connection.close()).await.ok();
    received?;
    receiver.save_cursor().await
}

impl Receiver<'_> {
    async fn follow(&mut self, connection: &mut dyn Connection, reporter: &mut Reporter) -> Result<()> {
        while let Some(signal) = self.next(connection).await? {
            match signal {
                Signal::Batch(batch) => self.take(batch).await?,
                Signal::Status(status) => {
                    let is_fatal = status.state.is_fatal();
                    reporter.status(status).await;
                    if is_fatal {
                        break;
                    }
                }
                Signal::Gap { since, channels } => catch_up::run(self.slot, since, channels).await?,
                Signal::Reshard(shards) => {
                    let (slot, actor) = (self.slot, Actor::named(self.slot.bot.platform.as_str()));
                    let raise = || slot.gate().raise_shards(&slot.bot.row, shards.min(MOST_SHARDS), &actor);
                    match persist(Some(&slot.stop), raise).await {
                        // Another of the bot's slots has raised it.
                        Ok(()) | Err(GateError::Refused(_)) => {}
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        Ok(())
    }

    /// The next signal, or `None` once the slot is stopped. Meanwhile it saves a cursor that has come due.
    async fn next(&mut self, connection: &mut dyn Connection) -> Result<Option<Signal>> {
        let slot = self.slot;
        let mut signal = connection.next();
        loop {
            tokio::select! {
                biased;
                () = slot.stop.cancelled() => return Ok(None),
                () = slot.revoked.cancelled() => return Ok(Some(Signal::Status(token_revoked()))),
                signal = &mut signal => return Ok(Some(signal)),
                () = sleep_until(self.next_save), if self.unsaved_cursor.is_some() => self.save_cursor().await?,
            }
        }
    }

    async fn take(&mut self, batch: Batch) -> Result<()> {
        let save = batch.new_session || Instant::now() >= self.next_save;
        let saved = self.slot.take_in(&batch.updates, Some(&batch.cursor), save).await?;
        if saved {
            self.next_save = Instant::now() + SAVE_CURSOR_EVERY;
        }
        self.unsaved_cursor = (!saved).then_some(batch.cursor);
        Ok(())
    }

    async fn save_cursor(&mut self) -> Result<()> {
        let Some(cursor) = self.unsaved_cursor.take() else { return Ok(()) };
        self.take(Batch { updates: Vec::new(), cursor, new_session: true }).await
    }
}

impl Slot {
    /// Passes updates through the gate, and wakes the conversations that got work. It says whether `cursor`
    /// was saved: it is with `save`, and along with any message.
    pub(crate) async fn take_in(
        self: &Arc<Self>,
        updates: &[Update],
        cursor: Option<&str>,
        save: bool,
    ) -> Result<bool> {
        let (gate, fence) = (self.gate(), &self.fence);
        // A worker that was frozen makes sure that it still holds the slot before it acts on anything.
        if !self.worker.pulse.is_steady() {
            persist(Some(&self.stop), || gate.store.take_in(Source::Slot { fence, cursor: None }, &[])).await?;
        }
        let source = Source::Slot { fence, cursor };
        let conversations = persist(Some(&self.stop), || gate.take_in(&self.bot, source, updates)).await?;
        let committed = !conversations.is_empty();
        conversations.into_iter().for_each(|conversation| self.wake(conversation));
        if save && !committed {
            persist(Some(&self.stop), || gate.store.take_in(source, &[])).await?;
        }
        Ok(save || committed)
    }
}

fn token_revoked() -> Status {
    let finding = Finding {
        code: "token_revoked".to_owned(),
        message: "The platform no longer accepts this bot's token.".to_owned(),
        fix: "Get a new token from the platform, and save it for this bot.".to_owned(),
    };
    Status { state: State::TokenRevoked, finding: Some(finding), latency_ms: None }
}
