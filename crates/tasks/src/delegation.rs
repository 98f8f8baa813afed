//! Hands a part of a task to another agent. That one runs inside the task, for the same person, so every check that
//! holds for the task holds for it, and it can only have less.

use postern_gate::Result;
use postern_policy::{CapabilityPattern, document::Agent};
use postern_store::tasks::{CallState, Delegation, Step};

use crate::{Standing, run::Run};

/// A delegate has neither, or work could spread without end.
const STARTS_WORK: [&str; 2] = ["agents:call", "schedules:write"];

impl Run<'_> {
    /// The delegation whose agent has the floor.
    pub(crate) fn delegation(&self) -> Option<&Delegation> {
        self.progress.delegations.last().filter(|to| to.from.is_some() && to.to.is_none())
    }

    /// Whether one has been asked for, and has not ended.
    pub(crate) fn is_delegating(&self) -> bool {
        self.progress.delegations.last().is_some_and(|to| to.to.is_none())
    }

    /// Gives the floor to the delegate, if there is one, and says which agent takes the next step.
    pub(crate) fn speaker(&mut self, standing: &Standing, serving: &Agent) -> Result<Agent> {
        let next = self.progress.steps.len();
        let Some(to) = self.progress.delegations.last_mut().filter(|to| to.to.is_none()) else {
            return Ok(serving.clone());
        };
        to.from.get_or_insert(next);
        let policy = standing.policy()?;
        let delegate = to.agent.as_deref().map_or(Some(serving), |name| policy.agent(name));
        if delegate.is_none() {
            self.take_back(CallState::Failed, "Failed: that agent no longer exists.".to_owned());
        }
        Ok(delegate.unwrap_or(serving).clone())
    }

    /// Ends the delegation, if there is one, with this as the result of the call that asked for it.
    pub(crate) fn take_back(&mut self, state: CallState, result: String) {
        let next = self.progress.steps.len();
        let Some(to) = self.progress.delegations.last_mut().filter(|to| to.to.is_none()) else { return };
        (to.from, to.to) = (to.from.or(Some(next)), Some(next));
        let position = to.call;
        if let Some(call) = self.progress.call_mut(position) {
            (call.state, call.result) = (state, result);
        }
    }

    /// The steps that the agent which has the floor knows of.
    pub(crate) fn own_steps(&self) -> impl Iterator<Item = &Step> {
        let first = self.delegation().and_then(|to| to.from).unwrap_or_default();
        let is_lent = |index| self.progress.delegations.iter().any(|to| to.from <= Some(index) && Some(index) < to.to);
        self.progress.steps.iter().enumerate().skip(first).filter(move |(index, _)| !is_lent(*index)).map(|(_, it)| it)
    }

    /// Whether this turn is shut out from a capability that its person may well have.
    pub(crate) fn is_withheld(&self, standing: &Standing, capability: &str) -> Result<bool> {
        let policy = standing.policy()?;
        // Nobody is present in a scheduled turn, so it never counts as an owner's where that alone decides.
        let is_for_owners = policy.document().capability(capability).is_some_and(|known| known.is_for_owners_only());
        // Nor does one that a collaborator steers, since a read asks nobody.
        if (is_for_owners && self.task.co_steered)
            || self.request.is_scheduled() && (is_for_owners || capability == "schedules:write")
        {
            return Ok(true);
        }
        let Some(to) = self.delegation() else { return Ok(false) };
        let is_held = match &to.agent {
            Some(name) => policy.agent(name).is_some_and(|it| it.capabilities.iter().any(|it| it.covers(capability))),
            None => to.capabilities.iter().any(|it| CapabilityPattern::from(it.as_str()).covers(capability)),
        };
        Ok(!is_held || STARTS_WORK.contains(&capability))
    }
}
