//! Admitted messages, from their arrival until their turn.

use sea_orm::{FromQueryResult, entity::prelude::*};

use crate::{Fence, Result, Store, StoreError, decisions, now};

/// How many messages may wait in one conversation before only owners' are taken.
pub const QUEUE_LIMIT: i64 = 500;
/// How many of those may be one person's.
pub const SENDER_LIMIT: i64 = 200;

/// One admitted message.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "inbox")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub seq: i64,
    pub bot_id: String,
    pub conversation: String,
    pub sender: String,
    /// Set if the message asks for a model's answer. Such messages merge while it stays the same.
    pub access: Option<String>,
    pub revision: i64,
    /// The message as JSON, until its turn ends.
    pub payload: String,
    /// `waiting`, then `done`, `failed` or `dropped`.
    pub state: String,
    pub note: Option<String>,
    /// The `seq` of the first message of the turn that dealt with it.
    pub turn: Option<i64>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// A message to put in the inbox, with the decision that admitted it.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub key: String,
    pub conversation: String,
    pub access: Option<String>,
    pub payload: String,
    pub decision: decisions::Model,
}

/// What became of an [`Arrival`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    New,
    Repeat,
    QueueFull,
}

/// Who brings messages in.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// A slot's holder, whose cursor moves in the same commit.
    Slot { fence: &'a Fence, cursor: Option<&'a str> },
    /// The server, for the bot with this id.
    Webhook(&'a str),
}

/// A conversation with messages or replies that wait.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Backlog {
    pub bot_id: String,
    pub shard: i64,
    pub conversation: String,
}

/// How much waits for one slot.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Depth {
    pub bot_id: String,
    pub shard: i64,
    pub inbox: i64,
    pub outbox: i64,
}

/// For the inbox and the outbox alike.
pub(crate) const WAITS_HERE: &str = "state = 'waiting' AND bot_id = $1 AND conversation = $2";
const WAITING: &str = "SELECT bot_id, shard, conversation, 1 AS inbox, 0 AS outbox FROM inbox WHERE state = 'waiting'
    UNION ALL SELECT bot_id, shard, conversation, 0, 1 FROM outbox WHERE state = 'waiting'";

impl Store {
    /// Commits messages, their decisions and the cursor past them, all or none.
    pub async fn take_in(&self, source: Source<'_>, arrivals: &[Arrival]) -> Result<Vec<Taken>> {
        let transaction = self.begin_shared().await?;
        let (bot, shard) = match source {
            Source::Webhook(bot) => (bot, 0),
            Source::Slot { fence, cursor } => {
                let advance =
                    "UPDATE slots SET cursor = COALESCE($4, cursor) WHERE bot_id = $1 AND shard = $2 AND epoch = $3";
                let advance = self.sql(advance, fence.values_and([cursor.map(crate::storable).into()]));
                if transaction.execute_raw(advance).await?.rows_affected() == 0 {
                    return Err(StoreError::Fenced);
                }
                (fence.bot_id.as_str(), fence.shard)
            }
        };
        let mut taken = Vec::with_capacity(arrivals.len());
        for arrival in arrivals {
            taken.push(self.enqueue(&*transaction, bot, shard, arrival).await?);
        }
        transaction.commit().await?;
        Ok(taken)
    }

    async fn enqueue(&self, db: &impl ConnectionTrait, bot: &str, shard: i64, arrival: &Arrival) -> Result<Taken> {
        let Arrival { key, conversation, access, payload, decision } = arrival.clone();
        let insert = format!(
            "INSERT INTO inbox (bot_id, key, conversation, sender, tenant_id, shard, direct, chat, access, revision,
                payload, received_at, state)
            SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, 'waiting'
            WHERE (SELECT ($13 OR COUNT(*) < {QUEUE_LIMIT}) AND COUNT(*) FILTER (WHERE sender = $4) < {SENDER_LIMIT}
                FROM inbox WHERE state = 'waiting' AND bot_id = $1 AND conversation = $3)
            ON CONFLICT DO NOTHING RETURNING seq"
        );
        let values = [
            bot.into(),
            (&key).into(),
            conversation.into(),
            (&decision.sender).into(),
            (&decision.tenant_id).into(),
            shard.into(),
            decision.chat.is_none().into(),
            decision.chat.clone().unwrap_or_default().into(),
            access.into(),
            decision.revision.into(),
            payload.into(),
            now().into(),
            (decision.tier == "owner").into(),
        ];
        if let Some(row) = db.query_one_raw(self.sql(&insert, values)).await? {
            let decision = decisions::Model { inbox_seq: row.try_get_by_index(0)?, ..decision };
            db.execute_raw(self.adding_decisions(&[decision])).await?;
            return Ok(Taken::New);
        }
        let known = self.sql("SELECT 1 FROM inbox WHERE bot_id = $1 AND key = $2", [bot.into(), key.into()]);
        Ok(if db.query_one_raw(known).await?.is_some() { Taken::Repeat } else { Taken::QueueFull })
    }

    /// The first messages that wait in a conversation.
    pub async fn waiting_messages(&self, fence: &Fence, conversation: &str, limit: u64) -> Result<Vec<Model>> {
        self.first_waiting(fence, conversation, limit, "").await
    }

    /// As [`Store::waiting_messages`], but none while a reply waits there, since that goes first.
    pub async fn due_messages(&self, fence: &Fence, conversation: &str, limit: u64) -> Result<Vec<Model>> {
        let unless = format!("AND NOT EXISTS (SELECT 1 FROM outbox WHERE {WAITS_HERE})");
        self.first_waiting(fence, conversation, limit, &unless).await
    }

    async fn first_waiting(&self, fence: &Fence, conversation: &str, limit: u64, unless: &str) -> Result<Vec<Model>> {
        // With a bound limit, PostgreSQL would plan each run afresh.
        let select = format!("SELECT * FROM inbox WHERE {WAITS_HERE} {unless} ORDER BY seq LIMIT {limit}");
        let select = self.sql(&select, [(&fence.bot_id).into(), conversation.into()]);
        Ok(Entity::find().from_raw_sql(select).all(&self.reader).await?)
    }

    /// The conversations that have work in the slots that `worker` holds.
    pub async fn backlog(&self, worker: &str) -> Result<Vec<Backlog>> {
        let select = format!(
            "SELECT DISTINCT bot_id, shard, conversation FROM ({WAITING}) AS waiting JOIN slots USING (bot_id, shard)
            WHERE holder = $1"
        );
        Ok(Backlog::find_by_statement(self.sql(&select, [worker.into()])).all(&self.reader).await?)
    }

    /// The conversations that have work in one slot.
    pub async fn slot_backlog(&self, fence: &Fence) -> Result<Vec<Backlog>> {
        let select = format!(
            "SELECT DISTINCT bot_id, shard, conversation FROM ({WAITING}) AS waiting WHERE bot_id = $1 AND shard = $2"
        );
        let select = self.sql(&select, [(&fence.bot_id).into(), fence.shard.into()]);
        Ok(Backlog::find_by_statement(select).all(&self.reader).await?)
    }

    /// Whether a bot that can still send has messages or replies waiting.
    pub async fn has_work(&self, bot: &str) -> Result<bool> {
        let select = format!(
            "SELECT COUNT(*) FROM ({WAITING}) AS waiting JOIN slots USING (bot_id, shard) WHERE bot_id = $1 AND NOT parked"
        );
        Ok(self.total(&select, [bot.into()]).await? > 0)
    }

    /// How much waits for each slot that has work.
    pub async fn queue_depths(&self) -> Result<Vec<Depth>> {
        let select = format!(
            "SELECT bot_id, shard, SUM(inbox) AS inbox, SUM(outbox) AS outbox FROM ({WAITING}) AS waiting
            GROUP BY bot_id, shard"
        );
        Ok(Depth::find_by_statement(self.sql(&select, [])).all(&self.reader).await?)
    }

    /// The DMs in which a bot has lately admitted a message, most recent first.
    pub async fn known_dms(&self, fence: &Fence, limit: u32) -> Result<Vec<String>> {
        let select = "SELECT conversation FROM inbox WHERE bot_id = $1 AND direct
            GROUP BY conversation ORDER BY MAX(seq) DESC LIMIT $2";
        let rows =
            self.reader.query_all_raw(self.sql(select, [(&fence.bot_id).into(), i64::from(limit).into()])).await?;
        Ok(rows.iter().map(|row| row.try_get_by_index(0)).collect::<Result<_, _>>()?)
    }

    /// How many turns a person has asked of a bot in a chat (empty for a DM) since a time.
    pub async fn turns_since(&self, bot: &str, sender: &str, chat: &str, since: i64) -> Result<u64> {
        let select = "SELECT COUNT(*) FROM inbox
            WHERE bot_id = $1 AND sender = $2 AND received_at >= $4 AND chat = $3 AND access IS NOT NULL";
        self.total(select, [bot.into(), sender.into(), chat.into(), since.into()]).await
    }
}
