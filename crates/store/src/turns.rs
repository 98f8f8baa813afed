//! The start and the end of a turn.

use std::time::Duration;

use sea_orm::{ConnectionTrait, EntityTrait};

use crate::{
    Claimant, Result, Store, inbox, lines,
    outbox::{self, Note, Origin, Queued},
    sources::Sources,
    storable,
    tasks::Rest,
    usage::Spent,
};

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
    /// The platform's ids of the first `lines`, by which they follow edits and deletions.
    pub line_messages: Vec<String>,
    /// What the agent's lines drew on.
    pub sources: Sources,
    pub chunks: Vec<String>,
    pub reply_to: Option<String>,
    /// The preview whose place the first chunk takes.
    pub replaces: Option<String>,
    /// Where the reply goes, if not to `conversation`.
    pub route: Option<String>,
    /// A card that follows the reply.
    pub card: Option<String>,
    pub notes: Vec<Note>,
    /// How it leaves its task.
    pub task: Option<Rest>,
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
        Ok(self.claim(("inbox", "seq"), seq, claimant, longest, ("", Vec::new())).await?.is_some())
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
        let transaction = self.begin_shared().await?;
        let close = "UPDATE inbox SET state = $4, note = $5, turn = $2, payload = ''
            WHERE seq = $1 AND state = 'waiting' AND (seq <> $2 OR claim = $3)";
        for &seq in messages {
            let values = [seq.into(), turn.into(), (&claimant.token).into(), state.into(), note.clone().into()];
            if transaction.execute_raw(self.sql(close, values)).await?.rows_affected() == 0 {
                return Ok(false);
            }
        }
        let origin = Origin { tenant, bot, shard: claimant.fence.shard, turn };
        let conversation = finish.route.as_ref().unwrap_or(&finish.conversation);
        let (mut chunks, mut writes) = (finish.chunks.iter(), self.extending(tenant, bot, finish));
        if let Some(chunk) = chunks.next() {
            let (reply_to, replaces) = (finish.reply_to.as_deref(), finish.replaces.as_deref());
            writes.push(self.queueing(origin, Queued { conversation, chunk, reply_to, replaces, card: None }));
        }
        if !writes.is_empty() {
            transaction.execute_raw(self.together(writes)).await?;
        }
        for chunk in chunks {
            self.queue(&*transaction, origin, Queued { conversation, chunk, ..Queued::default() }).await?;
        }
        if let Some(card) = finish.card.as_deref() {
            self.queue(&*transaction, origin, Queued { conversation, card: Some(card), ..Queued::default() }).await?;
        }
        for note in &finish.notes {
            self.queue_chunks(&*transaction, origin, note).await?;
        }
        if let Some(rest) = &finish.task {
            self.rest_task(&*transaction, origin, rest).await?;
        }
        // Last, since all of a tenant's turns wait for these rows.
        let usage = finish.spent.iter().flat_map(|spent| self.adding_usage(tenant, spent));
        transaction.execute_raw(self.together(usage.chain([self.counting_turn(turn)]))).await?;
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
