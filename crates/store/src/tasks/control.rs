//! What people do to a task. Each gives false if the task is in no state for it.

use sea_orm::{ConnectionTrait, EntityTrait, Value};
use serde::{Deserialize, Serialize};

use super::Model;
use crate::{Actor, Result, Store, json, new_id, now, sources::Source};

/// What the inbox holds for a turn that goes on with a task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wake {
    pub task: String,
}

/// Further instructions for a task.
#[derive(Clone, Debug, Default)]
pub struct Steer<'a> {
    pub text: &'a str,
    /// The message that gave them.
    pub source: Option<Source>,
    /// Who gave them, if not its requester. The task must name them.
    pub collaborator: Option<&'a str>,
}

impl Store {
    /// Ends a task, and withdraws its cards. A call that has started may still finish.
    pub async fn stop_task(&self, task: &Model, actor: &Actor) -> Result<bool> {
        let transaction = self.begin().await?;
        let stop = "state = 'stopped' WHERE id = $1 AND state IN ('running', 'waiting', 'paused')";
        if !self.change_task(&transaction, task, stop, []).await? {
            return Ok(false);
        }
        self.withdraw_cards(&transaction, task, true).await?;
        actor.did(Some(&task.tenant_id), "task.stop", &task.id, "").commit(transaction).await?;
        Ok(true)
    }

    /// Keeps a task from taking further steps. Its cards can still be decided.
    pub async fn pause_task(&self, task: &Model) -> Result<bool> {
        self.change_task(&self.writer, task, "state = 'paused' WHERE id = $1 AND state IN ('running', 'waiting')", [])
            .await
    }

    /// Lets a paused task go on.
    pub async fn resume_task(&self, task: &Model) -> Result<bool> {
        let transaction = self.begin().await?;
        let resumed = self.unpause(&transaction, task).await?;
        self.wake_task(&transaction, task).await?;
        transaction.commit().await?;
        Ok(resumed)
    }

    /// Gives a task further instructions, which also take up a finished one. Its cards are withdrawn.
    pub async fn steer_task(&self, task: &Model, Steer { text, source, collaborator }: Steer<'_>) -> Result<bool> {
        let transaction = self.begin().await?;
        let steer = "steering = steering || $3, co_steered = co_steered OR $4 <> '',
                state = CASE WHEN state = 'paused' THEN state ELSE 'running' END
            WHERE id = $1 AND state <> 'stopped' AND ($4 = '' OR ' ' || collaborators LIKE '% ' || $4 || ' %')";
        let values = [format!("{}\n{}\n", json(&text), json(&source)).into(), collaborator.unwrap_or_default().into()];
        if !self.change_task(&transaction, task, steer, values).await? {
            return Ok(false);
        }
        self.withdraw_cards(&transaction, task, false).await?;
        self.wake_task(&transaction, task).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Puts a task in ask mode, or returns it to the grant.
    pub async fn set_task_asks(&self, task: &Model, asks: bool) -> Result<bool> {
        self.change_task(&self.writer, task, "asks = $3 WHERE id = $1", [asks.into()]).await
    }

    /// Replaces those who may steer a task besides its requester.
    pub async fn set_collaborators(&self, task: &Model, people: &[&str]) -> Result<bool> {
        let named: String = people.iter().flat_map(|person| [person, " "]).collect();
        self.change_task(&self.writer, task, "collaborators = $3 WHERE id = $1", [named.into()]).await
    }

    /// Deletes a task that has ended, with its cards, results, files and lines. The audit log keeps what it changed.
    pub async fn forget_task(&self, task: &Model) -> Result<bool> {
        let transaction = self.begin().await?;
        // Without its task, a first turn that is taken over would start the request afresh.
        let delete = "DELETE FROM tasks WHERE id = $1 AND state IN ('done', 'failed', 'stopped')
            AND NOT EXISTS (SELECT 1 FROM inbox WHERE seq = tasks.turn AND state = 'waiting')";
        if transaction.execute_raw(self.sql(delete, [(&task.id).into()])).await?.rows_affected() == 0 {
            return Ok(false);
        }
        let lines = "DELETE FROM lines WHERE bot_id = $1 AND conversation = $2 AND task = $3";
        let values = [(&task.bot_id).into(), (&task.conversation).into(), (&task.id).into()];
        transaction.execute_raw(self.sql(lines, values)).await?;
        let results = "UPDATE intents SET result = NULL WHERE tenant_id = $1 AND id LIKE $2";
        transaction.execute_raw(self.sql(results, [(&task.tenant_id).into(), format!("{}%", task.id).into()])).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Wakes the running tasks that have no turn coming, since a worker of an older release dropped it.
    pub async fn wake_stranded_tasks(&self) -> Result<()> {
        let select = "SELECT * FROM tasks WHERE state = 'running' AND updated_at < $1 AND NOT EXISTS
            (SELECT 1 FROM inbox WHERE state = 'waiting' AND bot_id = tasks.bot_id AND conversation = tasks.queue)";
        let select = self.sql(select, [(now() - crate::HOUR / 6).into()]);
        for task in super::Entity::find().from_raw_sql(select).all(&self.searcher).await? {
            self.wake_task(&self.writer, &task).await?;
        }
        Ok(())
    }

    pub(crate) async fn unpause(&self, db: &impl ConnectionTrait, task: &Model) -> Result<bool> {
        self.change_task(db, task, "state = 'running' WHERE id = $1 AND state = 'paused'", []).await
    }

    /// Queues a turn for a task that can go on. One turn too many finds nothing to do.
    pub(crate) async fn wake_task(&self, db: &impl ConnectionTrait, task: &Model) -> Result<()> {
        let insert = "INSERT INTO inbox (tenant_id, bot_id, shard, conversation, sender, key, payload, received_at,
                direct, chat, revision, state)
            SELECT tenant_id, bot_id, shard, queue, requester, $2, $3, $4, FALSE, '', 0, 'waiting'
            FROM tasks WHERE id = $1 AND state IN ('running', 'waiting')";
        let payload = json(&Wake { task: task.id.clone() });
        let values = [(&task.id).into(), format!("task:{}", new_id()).into(), payload.into(), now().into()];
        db.execute_raw(self.sql(insert, values)).await?;
        Ok(())
    }

    /// Runs `UPDATE tasks SET …` with the task's id as `$1`, and `more` from `$3` on. It locks the task's row.
    pub(crate) async fn change_task(
        &self,
        db: &impl ConnectionTrait,
        task: &Model,
        change: &str,
        more: impl IntoIterator<Item = Value>,
    ) -> Result<bool> {
        let values = [(&task.id).into(), now().into()].into_iter().chain(more);
        let update = self.sql(&format!("UPDATE tasks SET updated_at = $2, {change}"), values);
        Ok(db.execute_raw(update).await?.rows_affected() > 0)
    }
}
