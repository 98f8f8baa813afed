//! A call that has an intent but no result. It is never run again: the platform or the requester says what happened.

use std::time::Duration;

use postern_chat::tools;
use postern_gate::Result;
use postern_store::{
    Actor,
    cards::{Kind, Shown, State},
    intents::Receipt,
    now,
    tasks::{Call, CallState},
};
use tokio::time::{sleep, timeout};

use super::{LONGEST_CHECK, Settled, mutation::nonce_of};
use crate::{run::Run, tools::LONGEST_ACTION};

const LOOK_AGAIN: Duration = Duration::from_millis(500);

impl Run<'_> {
    pub(super) async fn settle_started(&mut self, position: usize, call: &Call) -> Result<Settled> {
        let (gate, id) = (self.turn.gate, self.intent_id(position));
        // Whoever opened the intent may only be slow, and has until its deadline.
        let (receipt, result) = loop {
            let Some(intent) = gate.store.intent(&self.task.tenant_id, &id).await? else {
                break (Receipt::Unknown, None);
            };
            match intent.receipt() {
                Some(receipt) => break (receipt, intent.result),
                None => sleep(LOOK_AGAIN).await,
            }
        };
        match receipt {
            Receipt::Done => return Ok(Settled::Ended(CallState::Done, result.unwrap_or_default())),
            Receipt::Failed => return Ok(Settled::Ended(CallState::Failed, result.unwrap_or_default())),
            Receipt::Unknown => {}
        }
        let card = self.card_of(call).filter(|card| card.kind == Kind::Outcome);
        let state = card.map(|card| card.state_at(now()));
        let (happened, witness) = match state {
            Some(State::Approved | State::Denied) => (Some(state == Some(State::Approved)), "the requester"),
            _ => (self.look_on_platform(call, &id).await, "a check on the platform"),
        };
        let Some(happened) = happened else { return Ok(self.still_unknown(position, call, state, result)) };
        self.withdraw(card).await?;
        let (state, outcome) = if happened { (CallState::Done, "done") } else { (CallState::Failed, "not done") };
        let detail = format!("{outcome} according to {witness}, in task {}", self.task.short_id());
        let entry = Actor::named("Postern").did(Some(&self.task.tenant_id), "tool.settled", &call.tool, &detail);
        gate.store.record_audit(entry).await?;
        Ok(Settled::Ended(state, format!("Its reply was lost, but it was {outcome}, according to {witness}.")))
    }

    /// A platform may still be at a request whose reply was cut, so its no counts only after the deadline.
    async fn look_on_platform(&self, call: &Call, intent: &str) -> Option<bool> {
        let run = tools::Run { nonce: nonce_of(intent), started_at: call.started_at?, image: None };
        let look = async || timeout(LONGEST_CHECK, self.verify(call, &run)).await.ok().flatten();
        let since = Duration::from_millis((now() - run.started_at).try_into().unwrap_or_default());
        match (look().await?, LONGEST_ACTION.checked_sub(since)) {
            (false, Some(left)) => {
                sleep(left).await;
                look().await
            }
            (happened, _) => Some(happened),
        }
    }

    fn still_unknown(&mut self, position: usize, call: &Call, card: Option<State>, cause: Option<String>) -> Settled {
        if call.state == CallState::Started {
            let cause = cause.as_deref().unwrap_or("its worker stopped before the receipt");
            let news = format!("task {} is paused, since `{}` may have run: {cause}", self.task.short_id(), call.tool);
            self.turn.gate.note_incident(self.turn.bot, "outcome_unknown", &news);
        }
        if let Some(call) = self.progress.call_mut(position) {
            call.state = CallState::Unknown;
        }
        let (tool, arguments) = (call.tool.clone(), call.arguments.clone());
        let shown = Shown { tool, capability: String::new(), arguments, subject: Vec::new() };
        Settled::Unknown((card != Some(State::Pending)).then_some(shown))
    }
}
