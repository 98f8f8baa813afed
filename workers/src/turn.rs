//! Claims a conversation's next turn, decides on it again, and commits what comes of it.

use std::{sync::Arc, time::Duration};

use postern_agent::LONGEST_ANSWER;
use postern_cluster::Notice;
use postern_gate::{Admitted, Aside, GateError, Rechecked, Result, Revision, address_in};
use postern_policy::{Outcome, Reason};
use postern_store::{
    StoreError,
    chat_log::Change,
    inbox,
    sources::Source,
    tasks::{Hold, Wake},
    turns::{Ending, Finish},
};
use postern_tasks::{APOLOGY, Ended, Request, Standing, Turn, chunks_of};
use tokio::time::Instant;
use tracing::Instrument;

use crate::{
    conversation::{Conversation, Step},
    retry::persist,
};

const MOST_MERGED: u64 = 20;
/// Telegram sends an album as a message for each part.
const ALBUM_GATHERS: Duration = Duration::from_secs(1);
/// The longest between two of a task's saved steps: the model's time, look-ups, downloads and the database.
const LONGEST_STEP: Duration = LONGEST_ANSWER.saturating_add(Duration::from_secs(90));

impl Conversation {
    pub(crate) async fn take_turn(&self) -> Result<Step> {
        let (slot, gate, tenant) = (&self.slot, self.slot.gate(), &self.slot.bot.row.tenant_id);
        let mut waiting = gate.store.due_messages(&slot.fence, &self.key, MOST_MERGED).await?;
        if waiting.first().is_some_and(is_of_album) {
            tokio::time::sleep(ALBUM_GATHERS).await;
            waiting = gate.store.due_messages(&slot.fence, &self.key, MOST_MERGED).await?;
        }
        let Some(first) = waiting.first() else { return Ok(Step::Idle) };
        // A command waits for no model, and `/stop` must get through to someone whose share is full.
        let room = async {
            if self.is_for_commands() { Vec::new() } else { slot.worker.fairness.admit(tenant, &first.sender).await }
        };
        let Some(_room) = slot.stop.run_until_cancelled(room).await else { return Ok(Step::Idle) };
        let head = gate.head(tenant).await?;
        head.policy()?;
        if !gate.store.claim_turn(&self.claimant, first.seq, LONGEST_STEP).await? {
            return Ok(Step::Claimed);
        }

        let started = Instant::now();
        let messages = merged(&waiting, head.number);
        let span = tracing::info_span!("turn", turn = first.seq);
        let hold = Hold { claimant: &self.claimant, turn: first.seq, longest: LONGEST_STEP };
        let turn = Turn { gate, bot: &slot.bot, agents: &slot.worker.agents, hold, queue: &self.key };
        // From here on the claim is seen through, since nobody else may take it while this worker lives.
        let run = persist(None, || Box::pin(self.run_turn(turn, messages, &head)));
        let mut ended = match run.instrument(span.clone()).await {
            Err(GateError::Store(StoreError::Fenced)) => return Ok(Step::Claimed),
            ended => ended?,
        };
        let seqs = ended.messages.take().unwrap_or_else(|| messages.iter().map(|message| message.seq).collect());
        if persist(None, || gate.store.finish_turn(&self.claimant, tenant, &seqs, &ended.finish)).await? {
            let ending = ended.finish.ending.as_str();
            span.in_scope(|| tracing::info!(ending, messages = seqs.len(), "the turn has ended"));
            gate.metrics.turn_ended(ending, started.elapsed());
            self.follow_up(ended).await?;
        } else if let Some(spent) = &ended.finish.spent {
            gate.store.record_usage(tenant, spent).await?;
        }
        Ok(Step::Answered)
    }

    /// What is due once a turn is committed.
    async fn follow_up(&self, Ended { finish, spender, said, .. }: Ended) -> Result<()> {
        let (gate, tenant) = (self.slot.gate(), &self.slot.bot.row.tenant_id);
        said.into_iter().for_each(|line| gate.log_chat(Change::Add(Box::new(line))));
        let cards = finish.task.iter().flat_map(|task| &task.cards).filter_map(|card| card.shown_in.as_ref().ok());
        let elsewhere = cards
            .chain(&finish.notes)
            .map(|note| &note.conversation)
            .chain([&finish.conversation])
            .chain(&finish.route);
        elsewhere.filter(|key| **key != self.key).for_each(|key| self.slot.wake(key.clone()));
        if finish.task.is_some_and(|task| task.progress.calls().next().is_some()) {
            gate.cluster.publish(Notice::Tasks { tenant: tenant.clone() }).await;
        }
        if let Some(spent) = &finish.spent {
            gate.count_tokens(tenant, spent).await;
        }
        match spender {
            Some(spender) => self.slot.warn_of_budgets(&spender).await,
            None => Ok(()),
        }
    }

    async fn run_turn(&self, turn: Turn<'_>, rows: &[inbox::Model], head: &Arc<Revision>) -> Result<Ended> {
        let (gate, bot, policy) = (self.slot.gate(), &self.slot.bot, head.policy()?);
        if let Some(Wake { task }) = rows.first().and_then(|row| serde_json::from_str(&row.payload).ok()) {
            return turn.resume(&task).await;
        }
        let mut admitted: Vec<Admitted> =
            rows.iter().filter_map(|row| serde_json::from_str(&row.payload).ok()).collect();
        if admitted.len() > 1 {
            // Of several that are merged, one may have been deleted while they waited, and sent again.
            let source = |it: &Admitted| Source::message(&self.key, &it.message.event.message_id);
            let gone = gate.store.withdrawn(&bot.row.tenant_id, &admitted.iter().map(source).collect()).await?;
            if gone.len() < admitted.len() {
                admitted.retain(|it| !gone.contains(&source(it)));
            }
        }
        let Some(mut last) = admitted.pop() else { return Ok(turn.dropped("unreadable".to_owned())) };
        if let Some(notice) = &last.notice {
            return Ok(self.reply(&last, notice).into());
        }
        if let Some(taken_over) = turn.take_over().await? {
            return Ok(taken_over);
        }
        let seqs = rows.iter().map(|row| row.seq).collect();
        if let Some(schedule) = last.schedule.clone() {
            return turn.start_scheduled(&schedule, Request { seqs, earlier: Vec::new(), last }).await;
        }

        let Rechecked { event, ruling, in_doubt } = gate.recheck(bot, policy, &last.message.event).await?;
        // The group has become a supergroup meanwhile.
        if let Some(chat) =
            event.chat.as_ref().filter(|chat| last.message.event.chat.as_ref().is_some_and(|old| old.id != chat.id))
        {
            (last.message.address, last.message.event.chat) = (address_in(chat.id), Some(chat.clone()));
            last.message.event.message_id.clear();
        }
        match (ruling.outcome, event.command.as_deref()) {
            (Outcome::Answer, _) => {
                let earlier = admitted.into_iter().map(|admitted| admitted.message).collect();
                let request = Request { seqs, earlier, last };
                turn.start(request, Standing { head: Arc::clone(head), event, in_doubt }).await
            }
            (Outcome::Command, Some(command)) => {
                Ok(self.run_command(turn, command, &last, head, &ruling).await?.into())
            }
            _ if in_doubt => {
                let cause = "the platform did not say whether the sender is still admitted".to_owned();
                gate.note_incident(bot, "lookup_failed", &cause);
                Ok(Finish { ending: Ending::Failed(cause), ..self.reply(&last, APOLOGY) }.into())
            }
            _ => {
                gate.log_decision(bot.record_of(head.number, &event, &ruling));
                let ending = Ending::Dropped(ruling.reason.map_or(ruling.outcome.as_str(), Reason::as_str).to_owned());
                // A native command shows a placeholder until it is answered.
                let words = if last.aside.as_ref().is_some_and(Aside::is_native) {
                    "That is no longer open to you."
                } else {
                    ""
                };
                Ok(Finish { ending, ..self.reply(&last, words) }.into())
            }
        }
    }

    /// A turn's end that answers a message with a few words of Postern's own.
    pub(crate) fn reply(&self, asked: &Admitted, markdown: &str) -> Finish {
        let (event, route) = (&asked.message.event, asked.aside.as_ref().map(Aside::key));
        let reply_to =
            Some(event.message_id.clone()).filter(|id| event.chat.is_some() && route.is_none() && !id.is_empty());
        let chunks = chunks_of(&*self.slot.bot.api, markdown);
        Finish { conversation: self.key.clone(), chunks, reply_to, route, ..Finish::default() }
    }

    fn is_for_commands(&self) -> bool {
        self.key != postern_gate::to_json(&self.address)
    }
}

fn is_of_album(row: &inbox::Model) -> bool {
    row.payload.contains("\"album\":\"")
}

/// The first message, and those right behind it that the head revision gave the same sender the same access for.
fn merged(waiting: &[inbox::Model], head: i64) -> &[inbox::Model] {
    let alike = |one: &inbox::Model, next: &inbox::Model| {
        one.access.is_some()
            && (one.revision, next.revision) == (head, head)
            && (&one.sender, &one.access) == (&next.sender, &next.access)
    };
    waiting.chunk_by(alike).next().unwrap_or_default()
}
