//! Claims a conversation's next turn, decides on it again, and commits what comes of it.

use std::time::Duration;

use postern_agent::LONGEST_ANSWER;
use postern_gate::{Admitted, Rechecked, Result, Revision};
use postern_policy::{Outcome, Reason, Ruling};
use postern_store::{
    inbox,
    turns::{Ending, Finish},
};
use tokio::time::Instant;
use tracing::Instrument;

use crate::{
    commands,
    conversation::{Conversation, Step},
    retry::persist,
};

const MOST_MERGED: u64 = 20;
/// Beyond the model's time: look-ups, opening a thread, and the database.
const OTHER_WORK: Duration = Duration::from_secs(90);
/// All that the person learns; the cause is for the tenant.
const APOLOGY: &str = "Sorry, I can't answer right now. Please try again in a little while.";

impl Conversation {
    pub(crate) async fn take_turn(&self) -> Result<Step> {
        let (slot, gate, tenant) = (&self.slot, self.slot.gate(), &self.slot.bot.row.tenant_id);
        let waiting = gate.store.waiting_messages(&slot.fence, &self.key, MOST_MERGED).await?;
        let Some(first) = waiting.first() else { return Ok(Step::Idle) };
        let Some(_room) = slot.stop.run_until_cancelled(slot.worker.fairness.admit(tenant, &first.sender)).await else {
            return Ok(Step::Idle);
        };
        let head = gate.head(tenant).await?;
        head.policy()?;
        if !gate.store.claim_turn(&self.claimant, first.seq, LONGEST_ANSWER + OTHER_WORK).await? {
            return Ok(Step::Claimed);
        }

        let started = Instant::now();
        let messages = merged(&waiting, head.number);
        let span = tracing::info_span!("turn", turn = first.seq);
        // From here on the claim is seen through, since nobody else may take it while this worker lives.
        let finish = persist(None, || self.run_turn(messages, &head)).instrument(span.clone()).await?;
        let seqs: Vec<_> = messages.iter().map(|message| message.seq).collect();
        if persist(None, || gate.store.finish_turn(&self.claimant, tenant, &seqs, &finish)).await? {
            let ending = finish.ending.as_str();
            span.in_scope(|| tracing::info!(ending, messages = seqs.len(), "the turn has ended"));
            gate.metrics.turn_ended(ending, started.elapsed());
            if let Some(spent) = &finish.spent {
                gate.count_tokens(tenant, spent).await;
            }
            if finish.conversation != self.key {
                slot.wake(finish.conversation);
            }
        }
        Ok(Step::Done)
    }

    async fn run_turn(&self, rows: &[inbox::Model], head: &Revision) -> Result<Finish> {
        let (gate, bot, policy) = (self.slot.gate(), &self.slot.bot, head.policy()?);
        let admitted: Vec<Admitted> = rows.iter().filter_map(|row| serde_json::from_str(&row.payload).ok()).collect();
        let Some(Admitted { message, notice, steer }) = admitted.last() else { return Ok(self.dropped("unreadable")) };
        if let Some(notice) = notice {
            return Ok(self.reply(notice, None));
        }

        let Rechecked { event, ruling, in_doubt } = gate.recheck(bot, policy, &message.event).await?;
        let reply_to = event.chat.as_ref().map(|_| event.message_id.clone());
        match (ruling.outcome, &event.command) {
            (Outcome::Answer, _) => {
                let messages: Vec<_> = admitted.iter().map(|admitted| &admitted.message).collect();
                self.answer(&messages, policy, &Ruling { steer: steer.as_deref(), ..ruling }, reply_to).await
            }
            (Outcome::Command, Some(command)) => {
                let result = commands::run(command, &event, &ruling);
                Ok(Finish { forget: result.forgets, ..self.reply(&result.reply, reply_to) })
            }
            _ if in_doubt => {
                let cause = "the platform did not say whether the sender is still admitted".to_owned();
                Ok(self.failure("lookup_failed", cause, reply_to))
            }
            _ => {
                gate.log_decision(bot.record_of(head.number, &event, &ruling));
                Ok(self.dropped(ruling.reason.map_or(ruling.outcome.as_str(), Reason::as_str)))
            }
        }
    }

    /// A turn's end that sends a few words of Postern's own here.
    pub(crate) fn reply(&self, markdown: &str, reply_to: Option<String>) -> Finish {
        let chunks = self.slot.bot.api.render(markdown).into_iter().map(|chunk| chunk.0).collect();
        Finish { conversation: self.key.clone(), chunks, reply_to, ..Finish::default() }
    }

    /// A turn's end that gives the person an apology, and the tenant the cause.
    pub(crate) fn failure(&self, incident: &'static str, cause: String, reply_to: Option<String>) -> Finish {
        self.slot.gate().note_incident(&self.slot.bot, incident, &cause);
        Finish { ending: Ending::Failed(cause), ..self.reply(APOLOGY, reply_to) }
    }

    fn dropped(&self, reason: &str) -> Finish {
        Finish { ending: Ending::Dropped(reason.to_owned()), conversation: self.key.clone(), ..Finish::default() }
    }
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
