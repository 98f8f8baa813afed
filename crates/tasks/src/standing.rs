//! What the policy gives a requester at one moment.

use std::sync::Arc;

use chrono::Utc;
use postern_gate::{Result, Revision};
use postern_policy::{Call, Event, Policy, Ruling, Verdict};

use crate::Turn;

/// The database's head revision, and the requester's event with their present roles and look-ups.
#[derive(Clone)]
pub struct Standing {
    pub head: Arc<Revision>,
    pub event: Event,
    /// A look-up that could admit them has failed.
    pub in_doubt: bool,
}

impl Standing {
    /// Looks a requester up again. `admitted` is the platform's event, the only source of who they are.
    pub(crate) async fn of(turn: Turn<'_>, admitted: &Event) -> Result<Self> {
        let head = turn.gate.head(&turn.bot.row.tenant_id).await?;
        let rechecked = turn.gate.recheck(turn.bot, head.policy()?, admitted).await?;
        let (event, in_doubt) = (rechecked.event, rechecked.in_doubt);
        Ok(Self { head, event, in_doubt })
    }

    pub(crate) fn policy(&self) -> Result<&Policy> {
        self.head.policy()
    }

    /// Whether a step may start for them.
    pub fn ruling(&self) -> Result<Ruling<'_>> {
        Ok(self.policy()?.decide_turn(&self.event, Utc::now()))
    }

    /// The verdict on a call at this instant, so that a grant counts only until it expires.
    pub(crate) fn verdict(&self, call: Call) -> Result<Verdict> {
        let event = Event { at: None, call: Some(call), ..self.event.clone() };
        Ok(self.policy()?.decide_turn(&event, Utc::now()).call.unwrap_or(Verdict::Deny))
    }
}
