//! The start and the end of a turn.

use std::time::Duration;

use sea_orm::{ConnectionTrait, EntityTrait};

use crate::{Claimant, Result, Store, inbox, lines, now, outbox, random_hex, storable, usage::Spent};

/// Discord takes a nonce of up to 25 characters.
const NONCE_LENGTH: usize = 24;

/// How a turn ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Done,
    /// The model gave no answer, for this cause.
    Failed(String),
    /// The policy no longer admitted it, for this reason.
    Dropped(String),
}

impl Ending {
    /// The state in which it leaves the turn's messages.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed(_) => "failed",
            Self::Dropped(_) => "dropped",
        }
    }
}

/// All that a turn leaves behind.
#[derive(Clone, Debug, Default)]
pub struct Finish {
    pub ending: Ending,
    /// Where the lines and the reply go: the turn's conversation, or a thread that it opened.
    pub conversation: String,
    /// Whether that conversation starts afresh.
    pub forget: bool,
    pub lines: Vec<lines::Line>,
    pub chunks: Vec<String>,
    pub reply_to: Option<String>,
    pub spent: Option<Spent>,
}

/// What became of an admitted message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fate {
    pub message: inbox::Model,
    pub replies: Vec<outbox::Model>,
}

impl Store {
    /// Claims the turn that starts with the message `seq`. False if someone else has it, or had it.
    pub async fn claim_turn(&self, claimant: &Claimant, seq: i64, longest: Duration) -> Result<bool> {
        self.claim("inbox", seq, claimant, longest, ("", Vec::new())).await
    }

    /// Ends the claimed turn over `messages` in one commit. False, with nothing written, if the claim was lost.
    pub async fn finish_turn(
        &self,
        claimant: &Claimant,
        tenant: &str,
        messages: &[i64],
        finish: &Finish,
    ) -> Result<bool> {
        let Some(&turn) = messages.first() else { return Ok(false) };
        let bot = &claimant.fence.bot_id;
        let state = finish.ending.as_str();
        let note = match &finish.ending {
            Ending::Done => None,
            Ending::Failed(note) | Ending::Dropped(note) => Some(storable(note)),
        };
        let transaction = self.begin().await?;
        let close = "UPDATE inbox SET state = $4, note = $5, turn = $2, payload = ''
            WHERE seq = $1 AND state = 'waiting' AND (seq <> $2 OR claim = $3)";
        for &seq in messages {
            let values = [seq.into(), turn.into(), (&claimant.token).into(), state.into(), note.clone().into()];
            if transaction.execute_raw(self.sql(close, values)).await?.rows_affected() == 0 {
                return Ok(false);
            }
        }
        self.extend_conversation(&transaction, tenant, bot, finish).await?;
        let queue =
            "INSERT INTO outbox (tenant_id, bot_id, shard, conversation, turn, chunk, reply_to, nonce, created_at,
                state, doubts)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'waiting', 0)";
        let mut reply_to = finish.reply_to.clone();
        for chunk in &finish.chunks {
            let nonce: String = random_hex().chars().take(NONCE_LENGTH).collect();
            let values = [
                tenant.into(),
                bot.into(),
                claimant.fence.shard.into(),
                (&finish.conversation).into(),
                turn.into(),
                storable(chunk).into(),
                reply_to.take().into(),
                nonce.into(),
                now().into(),
            ];
            transaction.execute_raw(self.sql(queue, values)).await?;
        }
        if let Some(spent) = &finish.spent {
            self.add_usage(&transaction, tenant, spent).await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// What became of the message that a decision admitted.
    pub async fn fate(&self, tenant: &str, inbox_seq: i64) -> Result<Option<Fate>> {
        let select =
            self.sql("SELECT * FROM inbox WHERE tenant_id = $1 AND seq = $2", [tenant.into(), inbox_seq.into()]);
        let Some(message) = inbox::Entity::find().from_raw_sql(select).one(&self.reader).await? else {
            return Ok(None);
        };
        let select = "SELECT * FROM outbox WHERE bot_id = $1 AND turn = $2 ORDER BY seq";
        let select = self.sql(select, [(&message.bot_id).into(), message.turn.into()]);
        Ok(Some(Fate { message, replies: outbox::Entity::find().from_raw_sql(select).all(&self.reader).await? }))
    }
}
