//! Tasks: what one person asked of an agent, and every step towards it.
//!
//! A task runs in turns of its queue: first that of the request, then one for each time that it is woken. Whoever
//! holds that turn's claim writes its progress. Others change only its state, its mode and its steering.

mod control;
mod handoff;
mod progress;
mod turn;

use sea_orm::{ExprTrait, QueryOrder, QuerySelect, QueryTrait, entity::prelude::*};

pub use self::{
    control::{Steer, Wake},
    handoff::Handoff,
    progress::{Call, CallState, Delegation, Progress, Step},
    turn::{Begun, Hold, Rest},
};
use crate::{Result, Store, storable};

/// Where a task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, DeriveActiveEnum)]
#[sea_orm(rs_type = "String", db_type = "Text", rename_all = "snake_case")]
pub enum State {
    Running,
    /// For a card.
    Waiting,
    /// By its requester, or by a call whose outcome is unknown.
    Paused,
    Done,
    Failed,
    Stopped,
}

impl State {
    /// Whether the task has not ended.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Running | Self::Waiting | Self::Paused)
    }

    /// Its name, such as `waiting`.
    pub fn name(self) -> String {
        self.to_value()
    }
}

/// One task.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "tasks")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub tenant_id: String,
    pub bot_id: String,
    /// The bot's name.
    pub bot: String,
    pub shard: i64,
    /// The `seq` of the message that started it.
    pub turn: i64,
    /// The conversation whose turns run it.
    pub queue: String,
    /// Where it answers: its queue, a thread that it opened, or its requester's DM.
    pub conversation: String,
    pub requester: String,
    pub requester_name: String,
    /// Where it was asked, in words.
    pub place: String,
    /// The start of the request.
    pub title: String,
    /// The admitted messages, as JSON.
    pub request: String,
    /// Whether it is in ask mode.
    pub asks: bool,
    pub state: State,
    /// A [`Progress`], as JSON.
    pub progress: String,
    /// What its requester has added since: a line with a JSON string for each, and then one with its source.
    pub steering: String,
    /// The ids of those who may steer it too, each followed by a space.
    pub collaborators: String,
    /// One of them has, so every change asks the requester.
    pub co_steered: bool,
    pub tokens: i64,
    pub created_at: i64,
    pub updated_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    /// The end of its id, by which people name it.
    pub fn short_id(&self) -> &str {
        self.id.get(self.id.len().saturating_sub(6)..).unwrap_or_default()
    }

    /// Its steps, unless this release can't read them.
    pub fn progress(&self) -> Option<Progress> {
        serde_json::from_str(&self.progress).ok()
    }

    /// Whether its requester has named this person as a collaborator.
    pub fn is_shared_with(&self, person: &str) -> bool {
        self.collaborators.split_whitespace().any(|named| named == person)
    }

    /// The messages that those additions came in.
    pub fn steering_sources(&self) -> impl Iterator<Item = crate::sources::Source> {
        self.steering.lines().filter_map(|line| serde_json::from_str(line).ok())
    }

    /// What its requester has added, oldest first.
    pub fn steers(&self) -> impl Iterator<Item = String> {
        self.steering.lines().filter_map(|line| serde_json::from_str(line).ok())
    }
}

/// Which tasks to list. All that is set must match.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub bot_id: Option<String>,
    pub requester: Option<String>,
    /// Asked or answered in this conversation.
    pub conversation: Option<String>,
    /// Whose id ends like this.
    pub short_id: Option<String>,
    pub open_only: bool,
    /// Only those older than the task with this id.
    pub before: Option<String>,
}

impl Store {
    /// One of a tenant's tasks.
    pub async fn task(&self, tenant: &str, id: &str) -> Result<Option<Model>> {
        self.read_one::<Entity>(
            "SELECT * FROM tasks WHERE id = $1 AND tenant_id = $2",
            [storable(id).into(), tenant.into()],
        )
        .await
    }

    /// A tenant's tasks, newest first.
    pub async fn tasks(&self, tenant: &str, filter: &Filter, limit: u64) -> Result<Vec<Model>> {
        let open = filter.open_only.then_some([State::Running, State::Waiting, State::Paused]);
        // No id holds anything but hex digits, and `LIKE` must get no wildcard.
        let hex = |id: &str| id.replace(|c: char| !c.is_ascii_hexdigit(), "-").to_ascii_lowercase();
        let query = Entity::find()
            .filter(Column::TenantId.eq(tenant))
            .apply_if(filter.bot_id.as_deref(), |query, bot| query.filter(Column::BotId.eq(bot)))
            .apply_if(filter.requester.as_deref(), |query, id| query.filter(Column::Requester.eq(storable(id))))
            .apply_if(filter.conversation.as_deref(), |query, key| {
                query.filter(Column::Conversation.eq(key).or(Column::Queue.eq(key)))
            })
            .apply_if(filter.short_id.as_deref(), |query, id| query.filter(Column::Id.ends_with(hex(id))))
            .apply_if(open, |query, states| query.filter(Column::State.is_in(states)))
            .apply_if(filter.before.as_deref(), |query, id| query.filter(Column::Id.lt(storable(id))));
        Ok(query.order_by_desc(Column::Id).limit(limit).all(&self.searcher).await?)
    }
}
