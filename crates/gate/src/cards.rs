//! Who may decide a card, and the one way by which it is decided.

use postern_cluster::Notice;
use postern_policy::{Id, Policy};
use postern_store::{
    Actor,
    cards::{self, Kind, State, Verdict},
    now, tasks,
};

use crate::{Gate, GateError, Result};

/// The most characters of a correction or an answer.
pub const LONGEST_CORRECTION: usize = 4096;

/// Whether `person` may decide a card of this kind in a task of `requester`'s.
pub fn may_decide(policy: &Policy, kind: Kind, requester: &str, person: Id) -> bool {
    let (is_requester, is_owner) = (person.to_string() == requester, policy.is_owner(person));
    match kind {
        Kind::Ask | Kind::Question => is_requester || is_owner,
        Kind::Review | Kind::Loan => is_owner,
        // A chat that posts as itself can press nothing.
        Kind::Outcome => is_requester || (is_owner && !requester.parse().is_ok_and(Id::is_user)),
    }
}

impl Gate {
    /// An admin approves or denies an approval or a loan. [`GateError::Refused`] if it no longer waits.
    pub async fn decide_as_admin(
        &self,
        tenant: &str,
        id: &str,
        approve: bool,
        correction: Option<&str>,
        actor: &Actor,
    ) -> Result<cards::Model> {
        let find = async || {
            let card = self.store.card(tenant, id).await?.filter(|card| card.kind.is_approval());
            card.ok_or(GateError::NotFound("approval"))
        };
        let correction = correction.map(str::trim).filter(|text| !text.is_empty());
        if correction.is_some_and(|text| approve || text.chars().count() > LONGEST_CORRECTION) {
            let rule = format!("a correction goes with a denial, and has at most {LONGEST_CORRECTION} characters");
            return Err(GateError::Refused(rule));
        }
        let state = if approve { State::Approved } else { State::Denied };
        let verdict = Verdict { answer: correction.map(str::to_owned), ..Verdict::new(state, actor.clone()) };
        let decided = self.decide_card(&find().await?, &verdict).await?;
        let card = find().await?;
        if decided { Ok(card) } else { Err(GateError::Refused(no_longer_pending(&card).to_owned())) }
    }

    /// Decides a card for someone who may. False if it no longer waits; one whose time is up is recorded as expired.
    pub async fn decide_card(&self, card: &cards::Model, verdict: &Verdict) -> Result<bool> {
        let decided = self.store.decide_card(card, verdict).await?;
        if !decided && card.state_at(now()) == State::Expired {
            self.store.decide_card(card, &Verdict::new(State::Expired, Actor::named("Postern"))).await?;
        }
        self.tasks_changed(&card.tenant_id, &card.bot_id).await;
        Ok(decided)
    }

    /// Stops a task. False if it had ended.
    pub async fn stop_task(&self, task: &tasks::Model, actor: &Actor) -> Result<bool> {
        let stopped = self.store.stop_task(task, actor).await?;
        self.task_changed(task).await;
        Ok(stopped)
    }

    /// Tells whoever runs a task, or should, that someone changed it.
    pub async fn task_changed(&self, task: &tasks::Model) {
        self.cluster.publish(Notice::Interrupt { task: task.id.clone() }).await;
        self.tasks_changed(&task.tenant_id, &task.bot_id).await;
    }

    pub(crate) async fn tasks_changed(&self, tenant: &str, bot: &str) {
        self.cluster.publish(Notice::Work { bot: bot.to_owned() }).await;
        self.cluster.publish(Notice::Tasks { tenant: tenant.to_owned() }).await;
    }
}

pub(crate) fn no_longer_pending(card: &cards::Model) -> &'static str {
    match card.state_at(now()) {
        State::Expired => "This has expired.",
        State::Withdrawn => "This was withdrawn.",
        State::Answered => "This was already answered.",
        State::Pending | State::Approved | State::Denied => "This was already decided.",
    }
}
