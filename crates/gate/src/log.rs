//! Decisions that admitted nothing, and incidents: gathered in memory and written in batches.

use std::{
    collections::{HashMap, HashSet},
    sync::Weak,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use postern_cluster::Notice;
use postern_store::decisions;

use crate::{Gate, LiveBot, Result};

const WRITE_EVERY: Duration = Duration::from_millis(100);
const WINDOW: Duration = Duration::from_secs(60);
/// How many decisions a window keeps in full for one sender, and for one chat or all of a bot's DMs.
const PER_SENDER: u32 = 120;
const PER_CHAT: u32 = 600;
/// Of a flood, one in this many is kept.
const SAMPLE: u32 = 100;
/// While the database is away, decisions past this many are only counted.
const MOST_WAITING: usize = 50_000;
const TOO_MANY_WAITING: &str = "the database took no writes for a while";

#[derive(Default)]
pub(crate) struct Log {
    gathered: Mutex<Gathered>,
    /// Or a flush could end while an earlier one still holds decisions that are not written.
    writing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Gathered {
    unwritten: Unwritten,
    /// By tenant and bot, and sender or chat.
    seen_in_window: HashMap<(String, String, String), u32>,
}

#[derive(Default)]
struct Unwritten {
    decisions: Vec<decisions::Model>,
    /// By tenant, bot and code: the latest message, and the count.
    incidents: HashMap<(String, String, &'static str), (String, i64)>,
    /// The tenants whose dashboards have something new to load.
    touched: HashSet<String>,
}

impl Unwritten {
    fn count(&mut self, key: (String, String, &'static str), message: &str, count: i64) {
        self.touched.insert(key.0.clone());
        let (latest, total) = self.incidents.entry(key).or_default();
        message.clone_into(latest);
        *total += count;
    }

    fn count_only(&mut self, decision: decisions::Model, cause: &str) {
        let message = format!("{cause}, so these decisions are missing from the log");
        self.count((decision.tenant_id, decision.bot, "sampled"), &message, 1);
    }
}

impl Gathered {
    fn is_within(&mut self, decision: &decisions::Model, what: &str, limit: u32) -> bool {
        let key = (decision.tenant_id.clone(), decision.bot.clone(), what.to_owned());
        let seen = self.seen_in_window.entry(key).or_default();
        *seen += 1;
        *seen <= limit || seen.is_multiple_of(SAMPLE)
    }
}

impl Log {
    pub(crate) fn touch(&self, tenant: &str) {
        self.gathered.lock().unwritten.touched.insert(tenant.to_owned());
    }
}

impl Gate {
    /// Logs a decision that put nothing in the inbox. A flood is sampled, and an incident says so.
    pub fn log_decision(&self, decision: decisions::Model) {
        let mut log = self.log.gathered.lock();
        let kept = log.is_within(&decision, &decision.sender, PER_SENDER)
            && log.is_within(&decision, decision.chat.as_deref().unwrap_or_default(), PER_CHAT);
        if !kept {
            let cause = format!("a flood in {} is sampled", decision.chat.as_deref().unwrap_or("DMs"));
            log.unwritten.count_only(decision, &cause);
        } else if log.unwritten.decisions.len() >= MOST_WAITING {
            log.unwritten.count_only(decision, TOO_MANY_WAITING);
        } else {
            log.unwritten.touched.insert(decision.tenant_id.clone());
            log.unwritten.decisions.push(decision);
        }
    }

    /// Tells a tenant of trouble with one of its bots.
    pub fn note_incident(&self, bot: &LiveBot, code: &'static str, message: &str) {
        self.metrics.incident(code);
        self.log.gathered.lock().unwritten.count((bot.row.tenant_id.clone(), bot.row.name.clone(), code), message, 1);
    }

    /// Writes what has gathered. What can't be written waits for the next call.
    pub async fn flush_log(&self) {
        let _writing = self.log.writing.lock().await;
        // Taken first, so that a decision which can be seen has its line in the chat log.
        let mut batch = std::mem::take(&mut self.log.gathered.lock().unwritten);
        if let Err(error) = self.flush_chat_log().await {
            tracing::debug!(%error, "the chat log waits for the database");
        }
        if let Err(error) = self.write(&mut batch).await {
            tracing::debug!(%error, "the decision log waits for the database");
            let waiting = &mut self.log.gathered.lock().unwritten;
            batch.decisions.append(&mut waiting.decisions);
            let excess = batch.decisions.split_off(batch.decisions.len().min(MOST_WAITING));
            excess.into_iter().for_each(|decision| waiting.count_only(decision, TOO_MANY_WAITING));
            waiting.decisions = batch.decisions;
            waiting.touched.extend(batch.touched);
            batch.incidents.into_iter().for_each(|(key, (message, count))| waiting.count(key, &message, count));
            return;
        }
        for tenant in batch.touched {
            self.cluster.publish(Notice::Decisions { tenant }).await;
        }
    }

    /// Takes out of `batch` what it has written.
    async fn write(&self, batch: &mut Unwritten) -> Result<()> {
        self.store.record_decisions(&batch.decisions).await?;
        batch.decisions.clear();
        for (key, (message, count)) in batch.incidents.clone() {
            self.store.record_incident(&key.0, &key.1, key.2, &message, count).await?;
            batch.incidents.remove(&key);
        }
        Ok(())
    }
}

pub(crate) async fn keep_writing(gate: Weak<Gate>) {
    let mut window_began = Instant::now();
    loop {
        tokio::time::sleep(WRITE_EVERY).await;
        let Some(gate) = gate.upgrade() else { return };
        gate.flush_log().await;
        if window_began.elapsed() >= WINDOW {
            window_began = Instant::now();
            gate.log.gathered.lock().seen_in_window = HashMap::new();
            gate.heads.forget_unused();
        }
    }
}
