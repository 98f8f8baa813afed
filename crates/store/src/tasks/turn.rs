//! What the holder of a turn's claim writes of its task.

use std::time::Duration;

use sea_orm::{IntoActiveModel, entity::prelude::*};

use super::{Entity, Model, Progress, State};
use crate::{
    Claimant, Result, Store, StoreError, cards::Raised, intents::Intent, json, now, outbox::Origin,
    shared_commits::Share, storable, usage::Spent,
};

/// A claimed turn. Each write for its task checks the claim, and renews it.
#[derive(Clone, Copy, Debug)]
pub struct Hold<'a> {
    pub claimant: &'a Claimant,
    pub turn: i64,
    /// How long the claim lasts after each write.
    pub longest: Duration,
}

/// How a turn leaves its task.
#[derive(Clone, Debug)]
pub struct Rest {
    pub id: String,
    /// It holds only if nobody has stopped or paused the task meanwhile.
    pub state: State,
    pub progress: Progress,
    /// Spent since its steps were last saved.
    pub tokens: u32,
    pub cards: Vec<Raised>,
}

/// What came of trying to save an intent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Begun {
    Yes,
    /// Another intent is open in that chat.
    Busy,
    /// The policy or the task changed since the call was decided.
    Outdated,
}

impl Store {
    /// The task that a turn started, if a worker has been at this turn before.
    pub async fn task_of_turn(&self, hold: Hold<'_>) -> Result<Option<Model>> {
        let values = [(&hold.claimant.fence.bot_id).into(), hold.turn.into()];
        self.read_one::<Entity>("SELECT * FROM tasks WHERE bot_id = $1 AND turn = $2", values).await
    }

    /// Adds a task.
    pub async fn start_task(&self, hold: Hold<'_>, task: &Model) -> Result<()> {
        let [requester_name, place, title] =
            [&task.requester_name, &task.place, &task.title].map(|text| storable(text));
        let row = Model { requester_name, place, title, ..task.clone() }.into_active_model();
        let transaction = self.holding(hold).await?;
        Entity::insert(row).exec_without_returning(&*transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Sets a task that was woken running, unless it has left the state in which it was `seen`.
    pub async fn reopen_task(&self, seen: &Model) -> Result<Option<Model>> {
        let update = "UPDATE tasks SET state = 'running', updated_at = $3 WHERE id = $1 AND state = $2 RETURNING *";
        let update = self.sql(update, [(&seen.id).into(), seen.state.into(), now().into()]);
        Ok(Entity::find().from_raw_sql(update).one(&self.writer).await?)
    }

    /// Saves a task's steps and what they cost, and gives the task as it now stands. `None` if it was forgotten.
    pub async fn save_task(
        &self,
        hold: Hold<'_>,
        task: &Model,
        progress: &Progress,
        spent: Option<&Spent>,
    ) -> Result<Option<Model>> {
        let transaction = self.holding(hold).await?;
        let update = "UPDATE tasks SET progress = $2, tokens = tokens + $3, updated_at = $4 WHERE id = $1 RETURNING *";
        let tokens = i64::from(spent.map_or(0, |spent| spent.tokens));
        let update = self.sql(update, [(&task.id).into(), json(progress).into(), tokens.into(), now().into()]);
        let saved = Entity::find().from_raw_sql(update).one(&*transaction).await?;
        if let Some(spent) = spent {
            transaction.execute_raw(self.together(self.adding_usage(&task.tenant_id, spent))).await?;
        }
        transaction.commit().await?;
        Ok(saved)
    }

    /// Saves an intent along with the `progress` in which its call has started, which uses up its approval.
    /// Nothing is saved unless `revision` is still the head, and the task still runs as it was `seen`.
    pub async fn begin_call(
        &self,
        hold: Hold<'_>,
        (seen, revision): (&Model, i64),
        progress: &Progress,
        intent: Intent<'_>,
    ) -> Result<Begun> {
        let transaction = self.holding(hold).await?;
        let update = "UPDATE tasks SET progress = $2, updated_at = $3
            WHERE id = $1 AND state = 'running' AND steering = $4 AND asks = $5
                AND EXISTS (SELECT 1 FROM tenants WHERE id = tasks.tenant_id AND revision = $6 AND NOT suspended)";
        let values = [
            (&seen.id).into(),
            json(progress).into(),
            now().into(),
            (&seen.steering).into(),
            seen.asks.into(),
            revision.into(),
        ];
        if transaction.execute_raw(self.sql(update, values)).await?.rows_affected() == 0 {
            return Ok(Begun::Outdated);
        }
        if !self.insert_intent(&*transaction, intent).await? {
            return Ok(Begun::Busy);
        }
        transaction.commit().await?;
        Ok(Begun::Yes)
    }

    /// A task that only talked leaves nothing but its conversation.
    pub(crate) async fn rest_task(&self, db: &impl ConnectionTrait, origin: Origin<'_>, rest: &Rest) -> Result<()> {
        if matches!(rest.state, State::Done | State::Failed) && rest.progress.calls().next().is_none() {
            let delete = "DELETE FROM tasks WHERE id = $1 AND state = 'running' AND steering = '' AND NOT asks
                AND collaborators = ''";
            if db.execute_raw(self.sql(delete, [(&rest.id).into()])).await?.rows_affected() > 0 {
                return Ok(());
            }
        }
        let update = "UPDATE tasks SET progress = $3, updated_at = $4, tokens = tokens + $5,
                state = CASE WHEN state = 'running' THEN $2 ELSE state END
            WHERE id = $1 RETURNING *";
        let values = [
            (&rest.id).into(),
            rest.state.into(),
            json(&rest.progress).into(),
            now().into(),
            i64::from(rest.tokens).into(),
        ];
        let task = Entity::find().from_raw_sql(self.sql(update, values)).one(db).await?;
        if task.is_some_and(|task| task.state.is_open()) {
            for card in &rest.cards {
                self.raise_card(db, origin, &rest.id, card).await?;
            }
        }
        Ok(())
    }

    /// Starts a transaction that holds the turn's claim. A worker that lost the claim is [`StoreError::Fenced`].
    async fn holding(&self, hold: Hold<'_>) -> Result<Share> {
        let transaction = self.begin_shared().await?;
        let renew = "UPDATE inbox SET claimed_until = {now} + $3 WHERE seq = $1 AND claim = $2 AND state = 'waiting'";
        let longest = i64::try_from(hold.longest.as_millis()).unwrap_or(crate::HOUR);
        let renew = self.sql(renew, [hold.turn.into(), (&hold.claimant.token).into(), longest.into()]);
        if transaction.execute_raw(renew).await?.rows_affected() == 0 {
            return Err(StoreError::Fenced);
        }
        Ok(transaction)
    }
}
