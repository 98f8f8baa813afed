//! The only door to a tool. Whatever a call has waited for, it is decided again before it runs.

mod disclosure;
mod mutation;
mod unknown;

use std::time::Duration;

use postern_chat::tools::ActionError;
use postern_gate::Result;
use postern_policy::{Event, Level, Verdict};
use postern_store::{
    Actor,
    cards::{self, Kind, Shown, State},
    now,
    sources::Source,
    tasks::{Call, CallState, Delegation},
};
use tokio::time::timeout;

pub(crate) use self::disclosure::{Disclosure, Manner};
use crate::{
    Standing,
    cards::holds,
    run::Run,
    tools::{Found, Job, Output},
};

/// How long the look-ups that decide one call may take.
const LONGEST_CHECK: Duration = Duration::from_secs(12);
/// How much of a result the model is given, in bytes.
const LONGEST_RESULT: usize = 24_000;
/// Each is looked up again before and after every step.
const MOST_PLACES: usize = 40;
const OUT_OF_PLACE: &str = "Refused: what is read there can't be used in this answer. An answer in public draws only on \
    its own channel, and on what everyone in its server or group can read. The requester may ask privately.";
const SOURCE_GONE: &str = "Not run: something that this task has used was deleted, or is no longer open to it.";
const NOT_OFFERED: &str = "Refused: there is no such tool for this person here.";

/// What has become of a call for now.
pub(crate) enum Settled {
    Ended(CallState, String),
    /// A card of this kind must be raised.
    Needs(Kind, Shown),
    /// Its card is still pending, or its task was interrupted.
    Waits,
    /// It may have happened. It comes with what to show, unless its card is up already.
    Unknown(Option<Shown>),
}

/// A call that may run now.
struct Cleared {
    standing: Standing,
    job: Job,
    level: Level,
}

impl From<ActionError> for Settled {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Forbidden(cause) => Self::Ended(CallState::Refused, shortened(format!("Refused: {cause}"))),
            ActionError::Failed(cause) | ActionError::Unknown(cause) => {
                Self::Ended(CallState::Failed, shortened(format!("Failed: {cause}")))
            }
        }
    }
}

impl Run<'_> {
    /// Takes the call at `position` as far as it can go.
    pub(crate) async fn settle(&mut self, position: usize) -> Result<Settled> {
        let Some(call) = self.progress.calls().nth(position).cloned() else { return Ok(Settled::Waits) };
        if call.state != CallState::Pending {
            return self.settle_started(position, &call).await;
        }
        let ended = |state, result: &str| Ok(Settled::Ended(state, result.to_owned()));
        let card = self.card_of(&call);
        let answer = card.and_then(|card| card.answer.as_deref());
        match card.map(|card| (card.state_at(now()), card.kind)) {
            Some((State::Denied, _)) => match answer {
                Some(correction) => ended(CallState::Denied, &format!("Denied, with this correction: {correction}")),
                None => ended(CallState::Denied, "Denied. Do not try it again unless you are asked to."),
            },
            Some((State::Answered, _)) => {
                ended(CallState::Done, &format!("The answer: {}", answer.unwrap_or_default()))
            }
            Some((State::Expired, _)) => ended(CallState::Expired, "Not run: nobody decided within 24 hours."),
            Some((State::Approved, Kind::Loan)) => {
                ended(CallState::Done, "Lent for this task. Its tools are now offered.")
            }
            Some((State::Pending, _)) if !self.is_steered() => Ok(Settled::Waits),
            _ if self.is_steered() || card.is_some_and(|card| card.state == State::Withdrawn) => {
                self.withdraw(card).await?;
                ended(CallState::Skipped, "Not run: the requester gave new instructions.")
            }
            _ => self.execute(position, &call).await,
        }
    }

    fn card_of(&self, call: &Call) -> Option<&cards::Model> {
        self.cards.iter().find(|card| call.card.as_ref() == Some(&card.id))
    }

    async fn withdraw(&self, card: Option<&cards::Model>) -> Result<()> {
        let Some(card) = card.filter(|card| card.state == State::Pending) else { return Ok(()) };
        let verdict = cards::Verdict::new(State::Withdrawn, Actor::named("Postern"));
        self.turn.gate.decide_card(card, &verdict).await.map(drop)
    }

    async fn execute(&mut self, position: usize, call: &Call) -> Result<Settled> {
        let cleared = match self.clear(call).await? {
            Ok(cleared) => cleared,
            Err(settled) => return Ok(settled),
        };
        if cleared.level != Level::Read {
            return self.mutate(position, call, &cleared.job).await;
        }
        if let Some(delegation) = cleared.job.delegation() {
            self.progress.delegations.push(Delegation { call: position, ..delegation.clone() });
            return Ok(Settled::Ended(CallState::Done, "Handed over; there is no answer yet.".to_owned()));
        }
        let reading = self.perform(&cleared.standing, &cleared.job, Default::default());
        Ok(match timeout(cleared.job.longest(), reading).await {
            Ok(Ok(output)) => self.take_in(&cleared.standing, output).await?,
            Ok(Err(error)) => error.into(),
            Err(_) => ActionError::Failed("it took too long".to_owned()).into(),
        })
    }

    /// Lets a read's result into the task, and its sources with it, if the task's audience may see them.
    async fn take_in(&mut self, standing: &Standing, Output { text, sources }: Output) -> Result<Settled> {
        let places = self.progress.sources.union(&sources).filter(|source| matches!(source, Source::Place(_))).count();
        let refusal = if places > MOST_PLACES {
            format!(
                "Refused: a conversation draws on at most {MOST_PLACES} channels. `/new` or `/clear` starts afresh."
            )
        } else if !self.audience(standing)?.bars(&sources).await?.is_empty() {
            OUT_OF_PLACE.to_owned()
        } else {
            self.progress.sources.extend(sources);
            return Ok(Settled::Ended(CallState::Done, shortened(text)));
        };
        Ok(Settled::Ended(CallState::Refused, refusal))
    }

    /// Decides a call on the head revision and fresh roles, and on the requester's own permissions.
    async fn clear(&self, call: &Call) -> Result<Result<Cleared, Settled>> {
        let slow = || ActionError::Failed("the checks before it took too long, so it did not run".to_owned()).into();
        timeout(LONGEST_CHECK, Box::pin(self.check(call))).await.unwrap_or_else(|_| Ok(Err(slow())))
    }

    async fn check(&self, call: &Call) -> Result<Result<Cleared, Settled>> {
        let refused = |result: &str| Ok(Err(Settled::Ended(CallState::Refused, result.to_owned())));
        // With no time on it, the event's roles count as stale.
        let standing = Standing::of(self.turn, &Event { at: None, ..self.request.event().clone() }).await?;
        if !self.audience(&standing)?.bars(&self.progress.sources).await?.is_empty() {
            return refused(SOURCE_GONE);
        }
        let (tool, capability) = match self.find_tool(&standing, &call.tool).await? {
            Some(Found::Tool(tool, capability)) => (tool, capability),
            Some(Found::Asking) => return self.ask_person(&standing, call).await.map(Err),
            None => return refused(NOT_OFFERED),
        };
        let job = match self.prepare(&standing, tool, &call.arguments).await? {
            Ok(job) => job,
            Err(error) => return Ok(Err(error.into())),
        };
        let policy = standing.policy()?;
        let verdict = standing.verdict(self.policy_call(&standing, &capability, &job.targets)?)?;
        let (Some(known), true) = (policy.document().capability(&capability), verdict != Verdict::Deny) else {
            return refused("Refused: the policy does not allow this on that target.");
        };
        let level = known.level;
        let verdict = match self.verdict_on_disclosure(&standing, &job, verdict).await? {
            Ok(verdict) => verdict,
            Err(refusal) => return refused(refusal),
        };
        if verdict != Verdict::Allow {
            // After a collaborator's word, the requester is asked before an owner is.
            let has_agreed = |card: &cards::Model| card.kind == Kind::Review || card.state == State::Approved;
            let asks_first = self.task.co_steered && !self.card_of(call).is_some_and(has_agreed);
            let needed = if verdict == Verdict::Ask || asks_first { Kind::Ask } else { Kind::Review };
            let shown = Shown {
                tool: call.tool.clone(),
                capability,
                arguments: call.arguments.clone(),
                subject: job.subject.clone(),
            };
            let approval = self.card_of(call).filter(|card| holds(card, needed, policy, &self.task.requester));
            if !approval.is_some_and(|card| card.calls().contains(&shown)) {
                return Ok(Err(Settled::Needs(needed, shown)));
            }
        }
        Ok(Ok(Cleared { standing, job, level }))
    }
}

pub(crate) fn shortened(mut result: String) -> String {
    if result.len() > LONGEST_RESULT {
        result.truncate(result.floor_char_boundary(LONGEST_RESULT));
        result.push_str("\n(The rest is left out. Ask for less.)");
    }
    result
}
