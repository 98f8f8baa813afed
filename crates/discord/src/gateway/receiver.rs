//! The worker's end of a shard.

use std::{collections::VecDeque, future, mem, sync::Arc};

use async_trait::async_trait;
use postern_chat::{Batch, Connection, Shard, Signal, Update};
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, timeout_at},
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{
    cursor::Cursor,
    gap::Gaps,
    supervisor::{Item, Supervisor},
};
use crate::{account::Account, ids};

const QUEUED_EVENTS: usize = 256;
const LARGEST_BATCH: usize = 100;

pub(crate) struct Receiver {
    pub(super) bot: Arc<Account>,
    pub(super) cursor: Cursor,
    pub(super) gaps: Gaps,
    /// The keys of the latest edits.
    pub(super) edits: VecDeque<String>,
    shard: Shard,
    items: mpsc::Receiver<Item>,
    /// What the cursor has moved past since the last batch; `None` if it has not moved.
    updates: Option<Vec<Update>>,
    new_session: bool,
    task: JoinHandle<()>,
    stop: DropGuard,
}

impl Receiver {
    pub(crate) fn new(bot: Arc<Account>, shard: Shard, cursor: Option<&str>) -> Self {
        // The guilds may have changed while another worker held the shard.
        bot.guilds.lock().retain(|&guild, _| !ids::is_on_shard(guild, shard));
        let cursor = Cursor::read(cursor, &bot, shard);
        let (sender, items) = mpsc::channel(QUEUED_EVENTS);
        let stop = CancellationToken::new();
        let task = tokio::spawn(Supervisor::new(bot.clone(), shard, cursor.session.clone(), sender).run(stop.clone()));
        let (gaps, stop) = (Gaps::default(), stop.drop_guard());
        Self { bot, cursor, gaps, edits: VecDeque::new(), shard, items, updates: None, new_session: false, task, stop }
    }

    async fn take(&mut self, item: Item) -> Option<Signal> {
        match item {
            Item::Signal(signal) => return Some(*signal),
            Item::Started { session, guilds, at } => {
                if let Some(since) = self.cursor.gap_start() {
                    self.gaps.begin(since, &guilds);
                    self.bot.before_gap.lock().insert(self.shard.index, self.cursor.recent.clone());
                }
                self.bot.guilds.lock().retain(|&guild, _| !ids::is_on_shard(guild, self.shard));
                self.cursor.start(*session, at);
                self.new_session = true;
                self.updates.get_or_insert_default();
            }
            Item::Dispatch { sequence, dispatch } => {
                let update = Box::pin(self.apply(dispatch)).await;
                if let (Some(session), Some(sequence)) = (&mut self.cursor.session, sequence) {
                    session.sequence = sequence;
                }
                self.updates.get_or_insert_default().extend(update);
            }
        }
        None
    }

    fn batch(&mut self) -> Option<Signal> {
        // Without a token, places cannot be learned nor gaps filled. The cursor stays behind, for the next token.
        if self.bot.rest.revoked.is_cancelled() {
            return None;
        }
        let updates = self.updates.take_if(|updates| self.items.is_empty() || updates.len() >= LARGEST_BATCH)?;
        Some(Signal::Batch(Batch {
            updates,
            cursor: self.cursor.write(),
            new_session: mem::take(&mut self.new_session),
        }))
    }
}

#[async_trait]
impl Connection for Receiver {
    async fn next(&mut self) -> Signal {
        loop {
            let item = match self.gaps.deadline() {
                None if let Some(batch) = self.batch() => return batch,
                None => self.items.recv().await,
                Some(deadline) if deadline > Instant::now() => {
                    timeout_at(deadline, self.items.recv()).await.ok().flatten()
                }
                Some(_) => None,
            };
            let signal = match item {
                Some(item) => self.take(item).await,
                None => match self.gaps.close() {
                    None => future::pending().await,
                    gap => gap,
                },
            };
            if let Some(signal) = signal {
                return signal;
            }
        }
    }

    async fn close(self: Box<Self>) {
        let Self { items, task, stop, .. } = *self;
        drop((stop, items));
        task.await.ok();
    }
}
