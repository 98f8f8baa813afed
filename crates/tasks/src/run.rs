//! The loop: settle the open calls, then ask the agent for its next step.

use postern_agent::Image;
use postern_chat::Address;
use postern_gate::{Result, chat_of};
use postern_policy::{Call, Outcome, Reason, Target, TaskMode};
use postern_store::{
    Actor,
    cards::{self, Kind, Shown},
    tasks::{self, CallState, Progress, State, Step},
    usage::Spent,
};

use crate::{Ended, Request, Standing, Turn, cards::holds, ending::Halt, executor::Settled};

/// How many steps a request gets where its agent sets no `max_steps`, and the most that one can set.
const DEFAULT_STEPS: u32 = 12;
const MOST_STEPS: u32 = 100;
const OUT_OF_BUDGET: &str = "I have to stop here. Please try again later.";

/// A task in one of its turns.
pub(crate) struct Run<'a> {
    pub(crate) turn: Turn<'a>,
    /// As it was last read or saved.
    pub(crate) task: tasks::Model,
    pub(crate) request: Request,
    pub(crate) progress: Progress,
    /// Where it answers.
    pub(crate) address: Address,
    pub(crate) cards: Vec<cards::Model>,
    /// The request's images, once they were fetched.
    pub(crate) images: Option<Vec<Image>>,
    /// Tokens that no commit holds yet.
    pub(crate) unsaved: u32,
    pub(crate) spender: Option<Standing>,
    /// How many steps of this turn were thrown away, because a source went while they were written.
    pub(crate) redone: u32,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        turn: Turn<'a>,
        task: tasks::Model,
        request: Request,
        progress: Progress,
        address: Address,
    ) -> Self {
        let (cards, images, unsaved, spender, redone) = Default::default();
        Self { turn, task, request, progress, address, cards, images, unsaved, spender, redone }
    }

    /// Runs until the task ends or has to wait. `standing` spares the first step a second look-up.
    pub(crate) async fn finish(mut self, mut standing: Option<Standing>) -> Result<Ended> {
        if standing.is_none() {
            self.cards = self.turn.gate.store.cards_of(&self.task).await?;
        }
        loop {
            if let Some(reason) = self.turn.gate.business_objection(self.turn.bot, &self.request.last.message).await? {
                self.turn.gate.stop_task(&self.task, &Actor::named("Postern")).await?;
                return self.end(Halt::Dropped(reason)).await;
            }
            if let Some(halt) = self.settle_calls().await? {
                return self.end(halt).await;
            }
            if let Some(halt) = self.take_step(standing.take()).await? {
                return self.end(halt).await;
            }
        }
    }

    async fn settle_calls(&mut self) -> Result<Option<Halt>> {
        let open = self.progress.calls().enumerate().filter(|(_, call)| !call.state.has_ended());
        let open: Vec<_> = open.map(|(position, _)| position).collect();
        let (mut wanted, mut waits) = (Vec::<(usize, Kind, Shown)>::new(), false);
        for position in open {
            if self.task.state != State::Running {
                break;
            }
            match self.settle(position).await? {
                Settled::Ended(state, result) => {
                    if let Some(call) = self.progress.call_mut(position) {
                        (call.state, call.result) = (state, result);
                    }
                    self.save().await?;
                }
                Settled::Needs(kind, shown) => wanted.push((position, kind, shown)),
                Settled::Waits => waits = true,
                Settled::Unknown(card) => return Ok(Some(Halt::Unknown(card.map(|shown| (position, shown))))),
            }
        }
        Ok(match self.task.state {
            State::Running if wanted.is_empty() && !waits => None,
            State::Running => Some(Halt::Waiting(wanted)),
            _ => Some(Halt::Interrupted),
        })
    }

    async fn take_step(&mut self, standing: Option<Standing>) -> Result<Option<Halt>> {
        let steers: Vec<_> = self.task.steers().skip(self.progress.steered()).collect();
        if !steers.is_empty() {
            self.take_back(CallState::Skipped, "Not finished: the requester gave new instructions.".to_owned());
        }
        self.note_what_people_added();
        self.progress.steps.extend(steers.into_iter().map(|text| Step::Requester { text }));
        if let Some(halt) = self.end_of_proposal() {
            return Ok(Some(halt));
        }
        if let Some(Step::Agent { calls, .. }) = self.progress.steps.last() {
            if calls.is_empty() {
                return Ok(Some(Halt::Ended(None)));
            } else if calls.iter().any(|call| call.state == CallState::Expired) {
                return Ok(Some(Halt::Ended(Some("Nobody decided within 24 hours, so I have left it.".to_owned()))));
            }
        }
        let standing = match standing {
            Some(standing) => standing,
            None => Standing::of(self.turn, self.request.event()).await?,
        };
        let (policy, ruling) = (standing.policy()?, standing.ruling()?);
        let Some(agent) = ruling.agent.and_then(|name| policy.agent(name)) else {
            return self.turn_away(&standing).await;
        };
        let taken = self.progress.steps.iter().rev().take_while(|step| matches!(step, Step::Agent { .. })).count();
        let most = agent.max_steps.unwrap_or(DEFAULT_STEPS).min(MOST_STEPS);
        if taken >= most as usize {
            let id = self.task.short_id();
            let words =
                format!("I have reached my limit of {most} steps. `/steer task_id:{id} go on` lets me continue.");
            return Ok(Some(Halt::Ended(Some(words))));
        }
        // A turn that has begun may finish on the quota of turns, but on no other.
        if self
            .turn
            .gate
            .spent_quota(&self.task.tenant_id)
            .await?
            .is_some_and(|quota| taken == 0 || quota != "quota_turns")
        {
            return Ok(Some(Halt::Ended(Some(self.cut_short(OUT_OF_BUDGET)))));
        }
        let speaker = self.speaker(&standing, agent)?;
        self.ask_agent(&standing, &speaker).await
    }

    /// Ends a task whose requester may have no further step.
    async fn turn_away(&mut self, standing: &Standing) -> Result<Option<Halt>> {
        let (gate, bot, ruling) = (self.turn.gate, self.turn.bot, standing.ruling()?);
        if standing.in_doubt {
            let cause = "the platform did not say whether the sender is still admitted".to_owned();
            return Ok(Some(Halt::Failed("lookup_failed", cause)));
        }
        gate.log_decision(bot.record_of(standing.head.number, &standing.event, &ruling));
        if ruling.outcome == Outcome::Limited {
            return Ok(Some(Halt::Ended(Some(self.cut_short(OUT_OF_BUDGET)))));
        }
        gate.stop_task(&self.task, &Actor::named("Postern")).await?;
        Ok(Some(Halt::Dropped(ruling.reason.map_or(ruling.outcome.as_str(), Reason::as_str))))
    }

    /// Saves the steps so far, and learns what others have done to the task meanwhile.
    pub(crate) async fn save(&mut self) -> Result<()> {
        let (gate, spent) = (self.turn.gate, self.spent());
        let saved = gate.store.save_task(self.turn.hold, &self.task, &self.progress, spent.as_ref()).await;
        if let (Err(postern_store::StoreError::Fenced), Some(spent)) = (&saved, &spent) {
            gate.store.record_usage(&self.task.tenant_id, spent).await?;
        }
        self.adopt(saved?);
        self.unsaved = 0;
        if let Some(spent) = &spent {
            gate.count_tokens(&self.task.tenant_id, spent).await;
        }
        Ok(())
    }

    pub(crate) async fn reload(&mut self) -> Result<()> {
        let task = self.turn.gate.store.task(&self.task.tenant_id, &self.task.id).await?;
        self.adopt(task);
        Ok(())
    }

    fn adopt(&mut self, task: Option<tasks::Model>) {
        match task {
            Some(task) => self.task = task,
            // It was forgotten.
            None => self.task.state = State::Stopped,
        }
    }

    pub(crate) fn spent(&self) -> Option<Spent> {
        let (bot, chat) = (self.task.bot.clone(), chat_of(self.request.event()));
        (self.unsaved > 0).then_some(Spent { bot, chat, tokens: self.unsaved })
    }

    /// The conversation whose history it reads: a private task's answer goes elsewhere.
    pub(crate) fn talks_in(&self) -> &Address {
        if self.request.is_private() { &self.request.last.message.address } else { &self.address }
    }

    /// Whether its requester has added something that the agent has not read.
    pub(crate) fn is_steered(&self) -> bool {
        self.task.steers().count() > self.progress.steered()
    }

    /// A call as the policy is asked about it, with the task's mode and the loans that still hold.
    pub(crate) fn policy_call(&self, standing: &Standing, capability: &str, targets: &[Target]) -> Result<Call> {
        let policy = standing.policy()?;
        // The owner lent it for the request as it stood, so it ends with any new instruction.
        let steps = self
            .progress
            .steps
            .iter()
            .rev()
            .map_while(|step| if let Step::Agent { calls, .. } = step { Some(calls) } else { None });
        let asked_for = |card: &cards::Model| steps.clone().flatten().any(|call| call.card.as_ref() == Some(&card.id));
        let lent = self.cards.iter().filter(|card| card.kind == Kind::Loan && asked_for(card));
        let lent = lent.filter(|card| holds(card, Kind::Loan, policy, &self.task.requester));
        Ok(Call {
            capability: capability.to_owned(),
            targets: targets.to_vec(),
            task_mode: if self.task.asks || self.task.co_steered { TaskMode::Ask } else { TaskMode::Inherit },
            loans: lent.flat_map(cards::Model::calls).map(|call| call.capability).collect(),
        })
    }
}
