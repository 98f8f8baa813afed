//! Replies, from the end of their turn until the platform has them.

use std::time::Duration;

use sea_orm::{FromQueryResult, Statement, entity::prelude::*};

use crate::{Claimant, Fence, Result, Store, inbox::WAITS_HERE, now, random_hex, storable};

/// Discord takes a nonce of up to 25 characters.
const NONCE_LENGTH: usize = 24;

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
    /// The `seq` of the first message of its turn; 0 if it answers none.
    pub turn: i64,
    /// With no chunk, it shows this card as the card stands when it is sent. With one, it is a part of the card.
    pub card: Option<String>,
    /// The preview that it takes the place of.
    pub replaces: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// The reply that is next in its conversation.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Due {
    #[sea_orm(nested)]
    pub reply: Model,
    /// No other reply waits there, and no message.
    pub is_last: bool,
}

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

/// Whose outbox a message goes to, and for which turn.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) tenant: &'a str,
    pub(crate) bot: &'a str,
    pub(crate) shard: i64,
    pub(crate) turn: i64,
}

/// One message to queue.
#[derive(Clone, Copy, Default)]
pub(crate) struct Queued<'a> {
    pub(crate) conversation: &'a str,
    pub(crate) chunk: &'a str,
    pub(crate) reply_to: Option<&'a str>,
    pub(crate) card: Option<&'a str>,
    pub(crate) replaces: Option<&'a str>,
}

/// Messages for a conversation other than a turn's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub conversation: String,
    pub chunks: Vec<String>,
}

impl Store {
    /// Queues a note that answers no message.
    pub async fn queue_note(&self, bot: &crate::bots::Model, note: &Note) -> Result<()> {
        let transaction = self.begin().await?;
        self.queue_chunks(&transaction, Origin { tenant: &bot.tenant_id, bot: &bot.id, shard: 0, turn: 0 }, note)
            .await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn queue_chunks(&self, db: &impl ConnectionTrait, origin: Origin<'_>, note: &Note) -> Result<()> {
        for chunk in &note.chunks {
            self.queue(db, origin, Queued { conversation: &note.conversation, chunk, ..Queued::default() }).await?;
        }
        Ok(())
    }

    pub(crate) async fn queue(&self, db: &impl ConnectionTrait, origin: Origin<'_>, queued: Queued<'_>) -> Result<()> {
        db.execute_raw(self.queueing(origin, queued)).await?;
        Ok(())
    }

    pub(crate) fn queueing(&self, origin: Origin<'_>, queued: Queued<'_>) -> Statement {
        let insert =
            "INSERT INTO outbox (tenant_id, bot_id, shard, turn, conversation, chunk, reply_to, card, replaces,
                nonce, created_at, state, doubts)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 'waiting', 0)";
        let values = [
            origin.tenant.into(),
            origin.bot.into(),
            origin.shard.into(),
            origin.turn.into(),
            queued.conversation.into(),
            storable(queued.chunk).into(),
            queued.reply_to.map(str::to_owned).into(),
            queued.card.map(str::to_owned).into(),
            queued.replaces.map(str::to_owned).into(),
            random_hex().chars().take(NONCE_LENGTH).collect::<String>().into(),
            now().into(),
        ];
        self.sql(insert, values)
    }

    /// The reply that is next in a conversation.
    pub async fn next_reply(&self, fence: &Fence, conversation: &str) -> Result<Option<Model>> {
        Ok(self.due_reply(fence, conversation).await?.map(|due| due.reply))
    }

    /// As [`Store::next_reply`], and whether anything waits behind it.
    pub async fn due_reply(&self, fence: &Fence, conversation: &str) -> Result<Option<Due>> {
        let select = format!(
            "SELECT *, NOT EXISTS (SELECT 1 FROM inbox WHERE {WAITS_HERE})
                AND NOT EXISTS (SELECT 1 FROM outbox WHERE {WAITS_HERE} AND seq <> reply.seq) AS is_last
            FROM outbox AS reply WHERE {WAITS_HERE} ORDER BY seq LIMIT 1"
        );
        let select = self.sql(&select, [(&fence.bot_id).into(), conversation.into()]);
        Ok(Due::find_by_statement(select).one(&self.reader).await?)
    }

    /// Claims a reply for one attempt, and gives it as it stood before. From here on it counts as possibly
    /// sent, so a crash makes the next attempt a marked one. `None` if someone else has it, or had it.
    pub async fn claim_reply(&self, claimant: &Claimant, seq: i64, longest: Duration) -> Result<Option<Model>> {
        let started = now();
        let also = (", unsure_since = COALESCE(unsure_since, $8)", vec![started.into()]);
        let claimed = self.claim(("outbox", "*"), seq, claimant, longest, also).await?;
        let claimed = claimed.map(|row| Model::from_query_result(&row, "")).transpose()?;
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
        self.write_shared(self.sql(update, values)).await.map(drop)
    }
}
