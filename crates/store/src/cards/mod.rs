//! Cards: what a task asks of a person. A card is stored before it is shown, and is decided once.

mod decide;

use sea_orm::{ExprTrait, QueryOrder, QuerySelect, QueryTrait, entity::prelude::*};
use serde::{Deserialize, Serialize};

pub use self::decide::Verdict;
use crate::{
    DAY, Result, Store, json, now,
    outbox::{Note, Origin, Queued},
    storable,
};

/// How long a card waits for its decision, and how long an approval then waits for its call.
pub const LIFETIME: i64 = DAY;

/// What the outbox's `card` starts with, for one of the messages before a card that is too long for one.
pub const PART_PREFIX: &str = "part:";

/// What a card asks, and so who may decide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum Kind {
    /// May these calls run? For the requester or an owner.
    Ask,
    /// May these calls run? For an owner.
    Review,
    /// May the task borrow a capability? For an owner.
    Loan,
    /// The agent's own question, for the requester or an owner.
    Question,
    /// Did this call take effect? For the requester.
    Outcome,
}

impl Kind {
    /// Its name, such as `review`.
    pub fn name(self) -> String {
        self.to_value()
    }

    /// Whether it lets something run, which an admin may also decide.
    pub fn is_approval(self) -> bool {
        matches!(self, Self::Ask | Self::Review | Self::Loan)
    }
}

/// Where a card stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum State {
    Pending,
    /// Of an outcome: it happened.
    Approved,
    /// Of an outcome: it did not happen.
    Denied,
    Answered,
    Expired,
    /// Its task was stopped or steered, or no longer needs it.
    Withdrawn,
}

impl State {
    /// Its name, such as `expired`.
    pub fn name(self) -> String {
        self.to_value()
    }
}

/// One card.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "cards")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub tenant_id: String,
    pub bot_id: String,
    pub task_id: String,
    pub kind: Kind,
    /// Each [`Shown`] call, as JSON.
    pub calls: String,
    /// What it says in a chat, in Markdown.
    pub text: String,
    /// Where it is shown, if anywhere.
    pub conversation: Option<String>,
    /// The message that shows it.
    pub message: Option<String>,
    /// Why no chat shows it.
    pub undelivered: Option<String>,
    /// The person whose next message there is its answer or correction.
    pub listens_to: Option<String>,
    pub state: State,
    /// A person's id; `None` for an admin in the dashboard.
    pub decided_by: Option<String>,
    pub decided_by_name: Option<String>,
    /// An answer, or the correction that came with a denial.
    pub answer: Option<String>,
    /// The key of the message that answered it.
    pub answered_in: Option<String>,
    pub decided_at: Option<i64>,
    pub created_at: i64,
    pub expires_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// A call as a card shows it. An approval covers a call only while it would be shown just so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub tool: String,
    /// Empty for a question.
    pub capability: String,
    pub arguments: serde_json::Value,
    /// What it touches or opens, in words: one line each.
    pub subject: Vec<String>,
}

/// A card to store and show.
#[derive(Clone, Debug)]
pub struct Raised {
    pub id: String,
    pub kind: Kind,
    pub calls: Vec<Shown>,
    pub text: String,
    /// Its conversation, with what goes before a card that is too long for one message; or why it has none.
    pub shown_in: Result<Note, String>,
    pub listens_to: Option<String>,
}

impl Model {
    /// The calls that it is about.
    pub fn calls(&self) -> Vec<Shown> {
        serde_json::from_str(&self.calls).unwrap_or_default()
    }

    /// Who decided it in a chat. An admin's name is for the dashboard alone.
    pub fn decider(&self) -> Option<&str> {
        self.decided_by.as_ref().and(self.decided_by_name.as_deref())
    }

    /// Its state at the time `now`, even if no sweep has recorded its expiry yet.
    pub fn state_at(&self, now: i64) -> State {
        if self.state == State::Pending && self.expires_at <= now { State::Expired } else { self.state }
    }
}

impl Store {
    /// One of a tenant's cards.
    pub async fn card(&self, tenant: &str, id: &str) -> Result<Option<Model>> {
        Ok(Entity::find_by_id(storable(id)).filter(Column::TenantId.eq(tenant)).one(&self.reader).await?)
    }

    /// A task's cards, oldest first.
    pub async fn cards_of(&self, task: &crate::tasks::Model) -> Result<Vec<Model>> {
        Ok(Entity::find().filter(Column::TaskId.eq(&task.id)).order_by_asc(Column::Id).all(&self.reader).await?)
    }

    /// A tenant's approvals and loans, newest first, from just before the id `before`: the pending ones, or the rest.
    pub async fn approvals(&self, tenant: &str, pending: bool, before: Option<&str>, limit: u64) -> Result<Vec<Model>> {
        let is_pending = Column::State.eq(State::Pending).and(Column::ExpiresAt.gt(now()));
        let query = Entity::find()
            .filter(Column::TenantId.eq(tenant))
            .filter(Column::Kind.is_in([Kind::Ask, Kind::Review, Kind::Loan]))
            .filter(if pending { is_pending } else { ExprTrait::not(is_pending) })
            .apply_if(before, |query, id| query.filter(Column::Id.lt(storable(id))));
        Ok(query.order_by_desc(Column::Id).limit(limit).all(&self.searcher).await?)
    }

    /// The cards in a conversation that wait for words, newest first, and any that the message `key` has answered.
    pub async fn listening_cards(&self, bot: &str, conversation: &str, key: &str) -> Result<Vec<Model>> {
        let select = "SELECT * FROM cards WHERE bot_id = $1 AND conversation = $2 AND listens_to IS NOT NULL
            AND ((state = 'pending' AND expires_at > $4) OR answered_in = $3) ORDER BY id DESC";
        let select = self.sql(select, [bot.into(), conversation.into(), key.into(), now().into()]);
        Ok(Entity::find().from_raw_sql(select).all(&self.reader).await?)
    }

    /// Whether a message shows a card, or a part of one.
    pub async fn shows_card(&self, bot: &str, conversation: &str, message: &str) -> Result<bool> {
        let select = "SELECT COUNT(*) FROM cards WHERE bot_id = $1 AND conversation = $2
            AND (message = $3 OR parts LIKE '% ' || $3 || ' %')";
        Ok(self.total(select, [bot.into(), conversation.into(), storable(message).into()]).await? > 0)
    }

    /// Records the message that shows a card, or why none does, unless the card has moved on from `conversation`.
    pub async fn record_delivery(&self, card: &str, conversation: &str, delivery: Result<&str, &str>) -> Result<()> {
        let update =
            "UPDATE cards SET message = $2, undelivered = $3 WHERE id = $1 AND conversation = $4 AND message IS NULL";
        let values =
            [card.into(), delivery.ok().map(storable).into(), delivery.err().map(storable).into(), conversation.into()];
        self.change(update, values).await.map(drop)
    }

    /// Records a message that shows a part of a card.
    pub async fn record_part(&self, card: &str, message: &str) -> Result<()> {
        let update = "UPDATE cards SET parts = parts || $2 || ' ' WHERE id = $1";
        self.change(update, [card.into(), storable(message).into()]).await.map(drop)
    }

    /// Has a pending card take a person's next message as its correction.
    pub async fn listen_for_correction(&self, card: &Model, person: &str) -> Result<()> {
        let update = "UPDATE cards SET listens_to = $2 WHERE id = $1 AND state = 'pending'";
        self.change(update, [(&card.id).into(), person.into()]).await.map(drop)
    }

    pub(crate) async fn raise_card(
        &self,
        db: &impl ConnectionTrait,
        origin: Origin<'_>,
        task: &str,
        card: &Raised,
    ) -> Result<()> {
        let insert = "INSERT INTO cards (id, tenant_id, bot_id, task_id, kind, calls, text, conversation, undelivered,
                listens_to, created_at, expires_at, state, parts)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, 'pending', ' ')";
        let values = [
            (&card.id).into(),
            origin.tenant.into(),
            origin.bot.into(),
            task.into(),
            card.kind.into(),
            json(&card.calls).into(),
            storable(&card.text).into(),
            card.shown_in.as_ref().ok().map(|note| note.conversation.clone()).into(),
            card.shown_in.as_ref().err().map(|cause| storable(cause)).into(),
            card.listens_to.clone().into(),
            now().into(),
            (now() + LIFETIME).into(),
        ];
        db.execute_raw(self.sql(insert, values)).await?;
        let Ok(note) = &card.shown_in else { return Ok(()) };
        let part = format!("{PART_PREFIX}{}", card.id);
        for chunk in &note.chunks {
            self.queue(
                db,
                origin,
                Queued { conversation: &note.conversation, chunk, card: Some(&part), ..Queued::default() },
            )
            .await?;
        }
        self.queue(db, origin, Queued { conversation: &note.conversation, card: Some(&card.id), ..Queued::default() })
            .await
    }
}
