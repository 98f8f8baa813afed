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
    dispatch::Dispatch,
    gap::Gaps,
    reading::Reading,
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
    pub(super) reading: Option<Reading>,
    /// What came while a message was being read.
    held: VecDeque<Item>,
    /// The cursor of the last batch.
    handed_over: String,
    /// An interaction is among the updates, so they do not wait for more.
    is_urgent: bool,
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
        Self {
            handed_over: cursor.write(),
            reading: None,
            held: VecDeque::new(),
            is_urgent: false,
            bot,
            cursor,
            gaps,
            edits: VecDeque::new(),
            shard,
            items,
            updates: None,
            new_session: false,
            task,
            stop,
        }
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
                let is_interaction = matches!(dispatch, Dispatch::Interaction(_));
                let update = Box::pin(self.apply(dispatch, sequence)).await;
                if is_interaction && self.gaps.deadline().is_some() {
                    self.advance(sequence, None);
                    return self.ahead(update);
                }
                if self.reading.is_none() {
                    self.advance(sequence, update);
                }
                self.is_urgent |= is_interaction;
            }
        }
        None
    }

    fn advance(&mut self, sequence: Option<u64>, update: Option<Update>) {
        if let (Some(session), Some(sequence)) = (&mut self.cursor.session, sequence) {
            session.sequence = sequence;
        }
        self.updates.get_or_insert_default().extend(update);
    }

    /// Waits for the message that is being read. What comes meanwhile keeps its place behind it, but for an
    /// interaction, which would not live that long.
    async fn finish(&mut self, mut reading: Reading) -> Option<Signal> {
        let item = tokio::select! {
            biased;
            update = &mut reading.update => {
                reading.passes.into_iter().for_each(|message| self.cursor.pass(message));
                self.advance(reading.sequence, Some(update));
                return None;
            }
            Some(item) = self.items.recv(), if self.held.len() < QUEUED_EVENTS => item,
        };
        self.reading = Some(reading);
        let Item::Dispatch { sequence, dispatch: Dispatch::Interaction(interaction) } = item else {
            self.held.push_back(item);
            return None;
        };
        self.held.push_back(Item::Dispatch { sequence, dispatch: Dispatch::Other });
        let update = self.bot.read_interaction(&interaction).await;
        self.ahead(update)
    }

    /// Hands an interaction over out of turn, with a cursor that has not moved.
    fn ahead(&self, update: Option<Update>) -> Option<Signal> {
        Some(Signal::Batch(Batch { updates: vec![update?], cursor: self.handed_over.clone(), new_session: false }))
    }

    fn batch(&mut self) -> Option<Signal> {
        // Without a token, places cannot be learned nor gaps filled. The cursor stays behind, for the next token.
        if self.bot.rest.revoked.is_cancelled() {
            return None;
        }
        let is_due = mem::take(&mut self.is_urgent) || (self.items.is_empty() && self.held.is_empty());
        let updates = self.updates.take_if(|updates| is_due || updates.len() >= LARGEST_BATCH)?;
        self.handed_over = self.cursor.write();
        let new_session = mem::take(&mut self.new_session);
        Some(Signal::Batch(Batch { updates, cursor: self.handed_over.clone(), new_session }))
    }
}

#[async_trait]
impl Connection for Receiver {
    async fn next(&mut self) -> Signal {
        loop {
            if let Some(reading) = self.reading.take() {
                match Box::pin(self.finish(reading)).await {
                    Some(signal) => return signal,
                    None => continue,
                }
            }
            let item = match self.gaps.deadline() {
                None if let Some(batch) = self.batch() => return batch,
                _ if let Some(item) = self.held.pop_front() => Some(item),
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
