//! Petitions: what the gate itself asks of an owner. Like a task's card, one is stored before it is shown.

use sea_orm::{IntoActiveModel, QueryOrder, QuerySelect, QueryTrait, TryInsertResult, entity::prelude::*};

use crate::{
    Result, Store, now,
    outbox::{Origin, Queued},
    storable,
};

/// What the outbox's `card` starts with, for a petition.
pub const CARD_PREFIX: &str = "petition:";

/// What a petition is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum Kind {
    /// A stranger asks to use a bot's DMs.
    Pairing,
    /// A bot has arrived in a chat that has no entry.
    Chat,
    /// An owner's command would widen the policy.
    Change,
}

/// Whether a petition still waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum State {
    Pending,
    Closed,
}

/// One petition.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "petitions")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub tenant_id: String,
    pub bot_id: String,
    pub kind: Kind,
    /// The id of the person or chat.
    pub subject: String,
    /// While it is set, the bot gets no second petition about this subject.
    pub open_subject: Option<String>,
    /// The person's or chat's name.
    pub name: String,
    /// A pairing's code, or a change's edits.
    pub detail: String,
    /// How far its dialogue has come, as JSON.
    pub stage: String,
    /// What its card says, in Markdown.
    pub text: String,
    /// Where its card is shown, if anywhere.
    pub conversation: Option<String>,
    pub message: Option<String>,
    pub state: State,
    /// The card's last line once it is closed.
    pub outcome: Option<String>,
    pub created_at: i64,
    pub expires_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    /// Whether it can still be decided.
    pub fn is_open(&self) -> bool {
        self.state == State::Pending && now() < self.expires_at
    }
}

impl Store {
    /// Stores a petition and queues its card. False if its subject has one already.
    pub async fn open_petition(&self, petition: &Model) -> Result<bool> {
        let transaction = self.begin().await?;
        let free =
            "UPDATE petitions SET open_subject = NULL WHERE bot_id = $1 AND open_subject = $2 AND expires_at <= $3";
        let values = [(&petition.bot_id).into(), (&petition.subject).into(), now().into()];
        transaction.execute_raw(self.sql(free, values)).await?;
        let row = Model { name: storable(&petition.name), text: storable(&petition.text), ..petition.clone() };
        let insert =
            Entity::insert(row.into_active_model()).on_conflict_do_nothing_on([Column::BotId, Column::OpenSubject]);
        if !matches!(insert.exec_without_returning(&transaction).await?, TryInsertResult::Inserted(1)) {
            return Ok(false);
        }
        self.show_petition(&transaction, petition).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// One of a tenant's petitions.
    pub async fn petition(&self, tenant: &str, id: &str) -> Result<Option<Model>> {
        Ok(Entity::find_by_id(storable(id)).filter(Column::TenantId.eq(tenant)).one(&self.reader).await?)
    }

    /// The petition that keeps a bot from getting another about `subject`.
    pub async fn petition_about(&self, bot: &str, subject: &str) -> Result<Option<Model>> {
        let about = Entity::find().filter(Column::BotId.eq(bot)).filter(Column::OpenSubject.eq(subject));
        Ok(about.filter(Column::ExpiresAt.gt(now())).one(&self.reader).await?)
    }

    /// A tenant's open petitions of one kind, newest first, from just before the id `before`.
    pub async fn petitions(&self, tenant: &str, kind: Kind, before: Option<&str>, limit: u64) -> Result<Vec<Model>> {
        let query = open(kind)
            .filter(Column::TenantId.eq(tenant))
            .apply_if(before, |query, id| query.filter(Column::Id.lt(storable(id))));
        Ok(query.order_by_desc(Column::Id).limit(limit).all(&self.reader).await?)
    }

    /// A bot's open petitions of one kind.
    pub async fn petitions_of(&self, bot: &str, kind: Kind) -> Result<Vec<Model>> {
        Ok(open(kind).filter(Column::BotId.eq(bot)).all(&self.reader).await?)
    }

    /// Takes a petition to another stage of its dialogue, unless someone else has moved it.
    pub async fn advance_petition(&self, petition: &Model, stage: &str) -> Result<bool> {
        self.change_petition(petition, "stage = $2 WHERE stage = $3 AND", [stage.into(), (&petition.stage).into()])
            .await
    }

    /// Closes a petition. With `bars`, its subject gets no other until this one would have expired.
    pub async fn close_petition(&self, petition: &Model, outcome: &str, bars: bool) -> Result<bool> {
        let close = "state = 'closed', outcome = $2, open_subject = CASE WHEN $3 THEN open_subject END WHERE";
        self.change_petition(petition, close, [storable(outcome).into(), bars.into()]).await
    }

    /// Replaces the outcome of a petition that is closed.
    pub async fn retell_petition(&self, petition: &Model, outcome: &str) -> Result<()> {
        let transaction = self.begin().await?;
        let update = "UPDATE petitions SET outcome = $2 WHERE id = $1 AND state = 'closed' RETURNING *";
        let update = self.sql(update, [(&petition.id).into(), storable(outcome).into()]);
        if let Some(retold) = Entity::find().from_raw_sql(update).one(&transaction).await? {
            self.show_petition(&transaction, &retold).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Closes the petitions whose time is up at the time `now`.
    pub async fn expire_petitions(&self, now: i64) -> Result<()> {
        let due = Entity::find().filter(Column::State.eq(State::Pending)).filter(Column::ExpiresAt.lte(now));
        for petition in due.all(&self.searcher).await? {
            self.close_petition(&petition, "**Expired.**", false).await?;
        }
        Ok(())
    }

    /// Records the message that shows a petition.
    pub async fn record_petition_message(&self, id: &str, conversation: &str, message: &str) -> Result<()> {
        let update = "UPDATE petitions SET message = $2 WHERE id = $1 AND conversation = $3 AND message IS NULL";
        self.change(update, [id.into(), storable(message).into(), conversation.into()]).await.map(drop)
    }

    async fn change_petition(&self, petition: &Model, change: &str, values: [Value; 2]) -> Result<bool> {
        let transaction = self.begin().await?;
        let update = format!("UPDATE petitions SET {change} id = $1 AND state = 'pending'");
        let update = self.sql(&update, [(&petition.id).into()].into_iter().chain(values));
        if transaction.execute_raw(update).await?.rows_affected() == 0 {
            return Ok(false);
        }
        self.show_petition(&transaction, petition).await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub(crate) async fn show_petition(&self, db: &impl ConnectionTrait, petition: &Model) -> Result<()> {
        let Some(conversation) = &petition.conversation else { return Ok(()) };
        let origin = Origin { tenant: &petition.tenant_id, bot: &petition.bot_id, shard: 0, turn: 0 };
        let card = format!("{CARD_PREFIX}{}", petition.id);
        self.queue(db, origin, Queued { conversation, card: Some(&card), ..Queued::default() }).await
    }
}

fn open(kind: Kind) -> Select<Entity> {
    Entity::find()
        .filter(Column::Kind.eq(kind))
        .filter(Column::State.eq(State::Pending))
        .filter(Column::ExpiresAt.gt(now()))
}
