//! The right to write for a slot, and claims on queued work.
//!
//! Only a slot's holder may start work. A claim outlives the slot, so a worker that hands a slot over can
//! finish the turn that it is in. It lapses at its deadline, or as soon as its worker stops beating.

use std::time::Duration;

use sea_orm::{ConnectionTrait, QueryResult, Value};

use crate::{Result, Store, StoreError, workers::ALIVE};

const HOLDS_SLOT: &str = "SELECT 1 FROM slots WHERE bot_id = $1 AND shard = $2 AND epoch = $3";

/// A slot at the epoch at which a worker took it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    pub bot_id: String,
    pub shard: i64,
    pub epoch: i64,
}

impl Fence {
    /// The values of `$1` to `$3`, and those that follow.
    pub(crate) fn values_and(&self, more: impl IntoIterator<Item = Value>) -> Vec<Value> {
        [(&self.bot_id).into(), self.shard.into(), self.epoch.into()].into_iter().chain(more).collect()
    }
}

/// A task that works through one conversation.
#[derive(Clone, Debug)]
pub struct Claimant {
    pub fence: Fence,
    pub worker: String,
    /// Unique to the task.
    pub token: String,
}

impl Store {
    /// Claims the row `seq` of the inbox or outbox, and sets `also` with it, whose values start at `$8`.
    /// It gives the row's `columns`, or `None` if it is finished or someone else is still at it.
    pub(crate) async fn claim(
        &self,
        (table, columns): (&str, &str),
        seq: i64,
        claimant: &Claimant,
        longest: Duration,
        (also, also_values): (&str, Vec<Value>),
    ) -> Result<Option<QueryResult>> {
        let update = format!(
            "UPDATE {table} SET claim = $5, claimed_by = $6, claimed_until = {{now}} + $7 {also}
            WHERE seq = $4 AND bot_id = $1 AND state = 'waiting' AND EXISTS ({HOLDS_SLOT})
                AND (claim IS NULL OR claim = $5 OR claimed_until < {{now}} OR claimed_by NOT IN ({ALIVE}))
            RETURNING {columns}"
        );
        let longest = i64::try_from(longest.as_millis()).unwrap_or(crate::DAY);
        let values = [seq.into(), (&claimant.token).into(), (&claimant.worker).into(), longest.into()];
        let update = self.sql(&update, claimant.fence.values_and(values.into_iter().chain(also_values)));
        if let Some(row) = self.write_shared(update).await? {
            return Ok(Some(row));
        }
        let holds = self.reader.query_one_raw(self.sql(HOLDS_SLOT, claimant.fence.values_and([]))).await?;
        holds.map(|_| None).ok_or(StoreError::Fenced)
    }
}
