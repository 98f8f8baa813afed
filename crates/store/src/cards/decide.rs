//! The end of a card's wait. It also edits the card's message, and wakes its task.

use sea_orm::entity::prelude::*;

use super::{Entity, Kind, Model, State};
use crate::{
    Actor, Result, Store, now,
    outbox::{Origin, Queued},
    storable, tasks,
};

const EXPIRED_AT_ONCE: i64 = 500;

/// What becomes of a card.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub state: State,
    /// The id of the person in a chat who decided.
    pub by: Option<String>,
    pub actor: Actor,
    pub answer: Option<String>,
    /// The key of the message that holds the answer.
    pub answered_in: Option<String>,
}

impl Verdict {
    /// A verdict with no answer, by an admin or by Postern itself.
    pub fn new(state: State, actor: Actor) -> Self {
        Self { state, by: None, actor, answer: None, answered_in: None }
    }
}

impl Store {
    /// Decides a card. False if it was not pending, or its time is up and the verdict is not `Expired`.
    pub async fn decide_card(&self, card: &Model, verdict: &Verdict) -> Result<bool> {
        let Some(task) = self.task(&card.tenant_id, &card.task_id).await? else { return Ok(false) };
        let transaction = self.begin().await?;
        // The task's row first, as everyone else locks them.
        self.change_task(&transaction, &task, "state = state WHERE id = $1", []).await?;
        let update =
            "UPDATE cards SET state = $2, decided_by = $3, decided_by_name = $4, answer = $5, answered_in = $6,
                decided_at = $7
            WHERE id = $1 AND state = 'pending' AND (expires_at > $7 OR $2 = 'expired')";
        let values = [
            (&card.id).into(),
            verdict.state.into(),
            verdict.by.clone().into(),
            storable(&verdict.actor.name).into(),
            verdict.answer.as_deref().map(storable).into(),
            verdict.answered_in.clone().into(),
            now().into(),
        ];
        if transaction.execute_raw(self.sql(update, values)).await?.rows_affected() == 0 {
            return Ok(false);
        }
        self.show_again(&transaction, &task, card).await?;
        if card.kind == Kind::Outcome && matches!(verdict.state, State::Approved | State::Denied) {
            self.unpause(&transaction, &task).await?;
        }
        self.wake_task(&transaction, &task).await?;
        let tools: Vec<_> = card.calls().into_iter().map(|call| call.tool).collect();
        let action = format!("{}.{}", card.kind.name(), verdict.state.name());
        let detail = format!("task {} for {}", task.short_id(), task.requester);
        verdict.actor.did(Some(&card.tenant_id), &action, &tools.join(", "), &detail).commit(transaction).await?;
        Ok(true)
    }

    /// Records as expired the cards whose time is up at the time `now`.
    pub async fn expire_cards(&self, now: i64) -> Result<()> {
        let select = "SELECT * FROM cards WHERE state = 'pending' AND expires_at <= $1 LIMIT $2";
        loop {
            let due = Entity::find().from_raw_sql(self.sql(select, [now.into(), EXPIRED_AT_ONCE.into()]));
            let due = due.all(&self.reader).await?;
            if due.is_empty() {
                return Ok(());
            }
            for card in &due {
                self.decide_card(card, &Verdict::new(State::Expired, Actor::named("Postern"))).await?;
            }
        }
    }

    /// Withdraws a task's pending cards; those about an unknown outcome only with `all`.
    pub(crate) async fn withdraw_cards(&self, db: &impl ConnectionTrait, task: &tasks::Model, all: bool) -> Result<()> {
        let update = "UPDATE cards SET state = 'withdrawn', decided_at = $3
            WHERE task_id = $1 AND state = 'pending' AND ($2 OR kind <> 'outcome') RETURNING *";
        let update = self.sql(update, [(&task.id).into(), all.into(), now().into()]);
        for card in Entity::find().from_raw_sql(update).all(db).await? {
            self.show_again(db, task, &card).await?;
        }
        Ok(())
    }

    pub(crate) async fn show_again(&self, db: &impl ConnectionTrait, task: &tasks::Model, card: &Model) -> Result<()> {
        let Some(conversation) = &card.conversation else { return Ok(()) };
        let origin = Origin { tenant: &task.tenant_id, bot: &task.bot_id, shard: task.shard, turn: 0 };
        self.queue(db, origin, Queued { conversation, card: Some(&card.id), ..Queued::default() }).await
    }
}
