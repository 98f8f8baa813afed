//! Trouble that a tenant should know of, counted by bot, kind and hour.

use sea_orm::{QueryOrder, QuerySelect, entity::prelude::*};

use crate::{HOUR, Result, Store, now, storable};

/// One kind of trouble in one hour.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "incidents")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub tenant_id: String,
    /// The bot's name.
    #[sea_orm(primary_key, auto_increment = false)]
    pub bot: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub code: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub hour: i64,
    /// What happened the last time.
    pub message: String,
    pub count: i64,
    pub last_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Store {
    /// Counts `count` more incidents of a kind.
    pub async fn record_incident(&self, tenant: &str, bot: &str, code: &str, message: &str, count: i64) -> Result<()> {
        let upsert = "INSERT INTO incidents (tenant_id, bot, code, hour, message, count, last_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7)
            ON CONFLICT (tenant_id, bot, code, hour) DO UPDATE SET message = $5, count = incidents.count + $6, last_at = $7";
        let at = now();
        let values = [
            tenant.into(),
            bot.into(),
            code.into(),
            (at / HOUR).into(),
            storable(message).into(),
            count.into(),
            at.into(),
        ];
        self.change(upsert, values).await.map(drop)
    }

    /// A tenant's latest incidents.
    pub async fn incidents(&self, tenant: &str, limit: u64) -> Result<Vec<Model>> {
        let latest = Entity::find().filter(Column::TenantId.eq(tenant)).order_by_desc(Column::LastAt);
        Ok(latest.limit(limit).all(&self.reader).await?)
    }
}
