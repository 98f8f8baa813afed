//! The decision log.

use sea_orm::{Iterable, QueryOrder, QuerySelect, QueryTrait, Statement, entity::prelude::*};

use crate::{
    Result, Store,
    batches::{batches, rows},
};

/// Bounds how long a message waits for SQLite's writer.
const ROWS_PER_COMMIT: usize = 512;

/// What the gate decided about one message.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "decisions")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub tenant_id: String,
    /// The bot's name.
    pub bot: String,
    pub at: i64,
    pub revision: i64,
    pub sender: String,
    pub chat: Option<String>,
    pub channel: Option<String>,
    pub outcome: String,
    pub reason: Option<String>,
    pub tier: String,
    pub agent: Option<String>,
    /// The event as JSON. It has its text only if it was admitted.
    pub event: String,
    /// Its place in the inbox, if it got one; see [`Store::fate`].
    pub inbox_seq: Option<i64>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// Which decisions to list. All that is set must match.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub bot: Option<String>,
    pub sender: Option<String>,
    pub chat: Option<String>,
    pub channel: Option<String>,
    pub outcome: Option<String>,
    pub reason: Option<String>,
    /// The platform's id of the message, in digits.
    pub message: Option<String>,
    /// Only those older than the decision with this id.
    pub before: Option<String>,
}

impl Store {
    /// Adds decisions. Adding one again changes nothing.
    pub async fn record_decisions(&self, decisions: &[Model]) -> Result<()> {
        for rows in decisions.chunks(ROWS_PER_COMMIT) {
            let transaction = self.begin().await?;
            for batch in batches(rows) {
                transaction.execute_raw(self.adding_decisions(batch)).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    pub(crate) fn adding_decisions(&self, decisions: &[Model]) -> Statement {
        let columns: Vec<_> = Column::iter().map(|column| column.as_str()).collect();
        let rows = rows(decisions.len(), columns.len(), 0);
        let insert = format!("INSERT INTO decisions ({}) {rows} ON CONFLICT DO NOTHING", columns.join(", "));
        self.sql(&insert, decisions.iter().flat_map(|decision| Column::iter().map(|column| decision.get(column))))
    }

    /// A tenant's decisions, newest first.
    pub async fn decisions(&self, tenant: &str, filter: &Filter, limit: u64) -> Result<Vec<Model>> {
        let mut query = Entity::find()
            .filter(Column::TenantId.eq(tenant))
            .apply_if(filter.before.as_deref(), |query, id| query.filter(Column::Id.lt(crate::storable(id))));
        for (column, value) in [
            (Column::Bot, &filter.bot),
            (Column::Sender, &filter.sender),
            (Column::Chat, &filter.chat),
            (Column::Channel, &filter.channel),
            (Column::Outcome, &filter.outcome),
            (Column::Reason, &filter.reason),
        ] {
            query = query.apply_if(value.as_deref(), |query, value| query.filter(column.eq(crate::storable(value))));
        }
        if let Some(message) = &filter.message {
            // Within a text the quotes would be escaped, so only the field itself can match.
            query = query.filter(Column::Event.contains(format!(r#""message_id":"{message}""#)));
        }
        Ok(query.order_by_desc(Column::Id).limit(limit).all(&self.searcher).await?)
    }

    /// One of a tenant's decisions.
    pub async fn decision(&self, tenant: &str, id: &str) -> Result<Option<Model>> {
        Ok(Entity::find_by_id(crate::storable(id)).filter(Column::TenantId.eq(tenant)).one(&self.reader).await?)
    }
}
