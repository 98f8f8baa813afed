//! Replies, from the end of their turn until the platform has them.

use std::time::Duration;

use sea_orm::{QueryOrder, entity::prelude::*};

use crate::{Claimant, Fence, Result, Store, now, storable};

/// One message's worth of a reply.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "outbox")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub seq: i64,
    pub bot_id: String,
    pub conversation: String,
    /// Its text, until it is settled.
    pub chunk: String,
    pub reply_to: Option<String>,
    pub nonce: String,
    /// `waiting`, then `sent`, `failed` or `unconfirmed`.
    pub state: String,
    /// Why the last attempt did not succeed.
    pub note: Option<String>,
    /// When the first attempt that may have arrived began.
    pub unsure_since: Option<i64>,
    /// How many attempts were cut off without an answer.
    pub doubts: i64,
    pub created_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// What came of one attempt to send.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    Sent,
    /// It will never arrive.
    Failed(String),
    /// It may have arrived, and is not sent again.
    Unconfirmed(String),
    /// It did not arrive, and is sent again.
    NotSent(String),
    /// It may have arrived, and is sent again. With `cut_off` it counts among the reply's doubts.
    Unsure {
        cause: String,
        cut_off: bool,
    },
}

impl Store {
    /// The reply that is next in a conversation.
    pub async fn next_reply(&self, fence: &Fence, conversation: &str) -> Result<Option<Model>> {
        let waiting = Entity::find()
            .filter(Column::State.eq("waiting"))
            .filter(Column::BotId.eq(&fence.bot_id))
            .filter(Column::Conversation.eq(conversation));
        Ok(waiting.order_by_asc(Column::Seq).one(&self.reader).await?)
    }

    /// Claims a reply for one attempt, and gives it as it stood before. From here on it counts as possibly
    /// sent, so a crash makes the next attempt a marked one. `None` if someone else has it, or had it.
    pub async fn claim_reply(&self, claimant: &Claimant, seq: i64, longest: Duration) -> Result<Option<Model>> {
        let started = now();
        let also = (", unsure_since = COALESCE(unsure_since, $8)", vec![started.into()]);
        if !self.claim("outbox", seq, claimant, longest, also).await? {
            return Ok(None);
        }
        let claimed = Entity::find_by_id(seq).one(&self.reader).await?;
        Ok(claimed.map(|reply| Model { unsure_since: reply.unsure_since.filter(|since| *since != started), ..reply }))
    }

    /// Records an attempt on `reply`, as [`Store::claim_reply`] gave it, and ends the claim.
    pub async fn settle_reply(&self, claimant: &Claimant, reply: &Model, attempt: &Attempt) -> Result<()> {
        let (state, note) = match attempt {
            Attempt::Sent => ("sent", None),
            Attempt::Failed(cause) => ("failed", Some(cause)),
            Attempt::Unconfirmed(cause) => ("unconfirmed", Some(cause)),
            Attempt::NotSent(cause) | Attempt::Unsure { cause, .. } => ("waiting", Some(cause)),
        };
        let still_sure = reply.unsure_since.is_none() && !matches!(attempt, Attempt::Unsure { .. });
        let doubts = reply.doubts + i64::from(matches!(attempt, Attempt::Unsure { cut_off: true, .. }));
        let update = "UPDATE outbox SET state = $3, note = $4, doubts = $6, claim = NULL, claimed_by = NULL,
                unsure_since = CASE WHEN $5 THEN NULL ELSE unsure_since END,
                chunk = CASE WHEN $3 = 'waiting' THEN chunk ELSE '' END
            WHERE seq = $1 AND claim = $2";
        let note = note.map(|note| storable(note));
        let values =
            [reply.seq.into(), (&claimant.token).into(), state.into(), note.into(), still_sure.into(), doubts.into()];
        self.change(update, values).await.map(drop)
    }
}
