//! Fires schedules.

use sea_orm::{ConnectionTrait, EntityTrait};

use super::{Entity, Model};
use crate::{DAY, Result, Store, now};

const MOST_AT_ONCE: u32 = 200;

/// The turn that a schedule starts.
#[derive(Clone, Debug)]
pub struct Firing {
    pub shard: i64,
    pub conversation: String,
    /// Empty for a DM.
    pub chat: String,
    pub payload: String,
    /// When it fires again, if it does.
    pub next: Option<i64>,
}

impl Store {
    /// The schedules that are due, of the bots whose first slot `worker` holds.
    pub async fn due_schedules(&self, worker: &str) -> Result<Vec<Model>> {
        let select = format!(
            "SELECT kept.* FROM kept JOIN slots ON slots.bot_id = kept.bot_id AND shard = 0
            WHERE due_at <= $2 AND holder = $1 ORDER BY due_at LIMIT {MOST_AT_ONCE}"
        );
        Ok(Entity::find().from_raw_sql(self.sql(&select, [worker.into(), now().into()])).all(&self.reader).await?)
    }

    /// Queues a schedule's turn and moves it on, in one commit. False if someone else has done so.
    pub async fn fire(&self, schedule: &Model, firing: &Firing) -> Result<bool> {
        let transaction = self.begin().await?;
        // One that has ended stays for its last turn to find.
        let advance =
            "UPDATE kept SET due_at = $3, expires_at = COALESCE(expires_at, $4) WHERE id = $1 AND due_at = $2";
        let ends = firing.next.is_none().then(|| now() + DAY);
        let values = [(&schedule.id).into(), schedule.due_at.into(), firing.next.into(), ends.into()];
        if transaction.execute_raw(self.sql(advance, values)).await?.rows_affected() == 0 {
            return Ok(false);
        }
        // Its `access` is its own, so it counts as a turn and merges with no other.
        let insert = "INSERT INTO inbox (tenant_id, bot_id, sender, key, access, shard, conversation, chat, payload,
                received_at, direct, revision, state)
            SELECT tenant_id, bot_id, author, $2, $2, $3, $4, $5, $6, $7, FALSE, 0, 'waiting' FROM kept WHERE id = $1";
        let values = [
            (&schedule.id).into(),
            format!("schedule:{}:{}", schedule.id, schedule.due_at.unwrap_or_default()).into(),
            firing.shard.into(),
            (&firing.conversation).into(),
            (&firing.chat).into(),
            (&firing.payload).into(),
            now().into(),
        ];
        transaction.execute_raw(self.sql(insert, values)).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Has a schedule that has fired for the last time try again at `due_at`, for as long as it is kept.
    pub async fn put_off_schedule(&self, schedule: &Model, due_at: i64) -> Result<()> {
        let update = "UPDATE kept SET due_at = $2 WHERE id = $1 AND due_at IS NULL AND expires_at > $2";
        self.change(update, [(&schedule.id).into(), due_at.into()]).await.map(drop)
    }

    /// Deletes a schedule. What it has said stays.
    pub async fn end_schedule(&self, tenant: &str, id: &str) -> Result<()> {
        let delete = "DELETE FROM kept WHERE tenant_id = $1 AND id = $2 AND kind = 'schedule'";
        self.change(delete, [tenant.into(), id.into()]).await.map(drop)
    }
}
