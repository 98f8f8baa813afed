//! The one-time code by which someone becomes an owner. A bot has one at a time, stored hashed.

use sea_orm::entity::prelude::*;

use crate::{Actor, Result, Store, bots, digest, now};

/// A bot's latest code.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "owner_codes")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub bot_id: String,
    pub made_by: String,
    pub expires_at: i64,
    /// The id of whoever sent it.
    pub used_by: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Store {
    /// Replaces a bot's code.
    pub async fn put_owner_code(&self, bot: &bots::Model, code: &str, expires_at: i64, actor: &Actor) -> Result<()> {
        let upsert = "INSERT INTO owner_codes (bot_id, tenant_id, code_hash, made_by, expires_at) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (bot_id) DO UPDATE SET code_hash = $3, made_by = $4, expires_at = $5, used_by = NULL, used_in = NULL";
        let record = actor.did(Some(&bot.tenant_id), "bot.owner_code", &bot.name, "");
        let values =
            [(&bot.id).into(), (&bot.tenant_id).into(), digest(code).into(), (&record.actor).into(), expires_at.into()];
        self.audited(self.sql(upsert, values), record).await.map(drop)
    }

    /// A bot's latest code.
    pub async fn owner_code(&self, bot: &bots::Model) -> Result<Option<Model>> {
        Ok(Entity::find_by_id(&bot.id).one(&self.reader).await?)
    }

    /// Uses a code up. Only a redelivery of the same message, known by its `key`, can use it again.
    pub async fn use_owner_code(
        &self,
        bot: &bots::Model,
        code: &str,
        sender: &str,
        key: &str,
    ) -> Result<Option<Model>> {
        let update = "UPDATE owner_codes SET used_by = $3, used_in = $4
            WHERE bot_id = $1 AND code_hash = $2 AND expires_at > $5 AND COALESCE(used_in, $4) = $4 RETURNING *";
        let values = [(&bot.id).into(), digest(code).into(), sender.into(), key.into(), now().into()];
        Ok(Entity::find().from_raw_sql(self.sql(update, values)).one(&self.writer).await?)
    }
}
