//! The chats that each bot is in, or was.

use sea_orm::{FromQueryResult, QueryOrder, entity::prelude::*};

use crate::{Result, Store, bots, now, storable};

/// One chat, as one bot knows it.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "chats")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub bot_id: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub chat: String,
    pub tenant_id: String,
    pub name: String,
    pub kind: String,
    /// False once the bot has left.
    pub present: bool,
    pub added_by: Option<String>,
    pub bot_is_admin: Option<bool>,
    pub size: Option<i64>,
    /// Its channels' ids and names, as JSON.
    pub channels: Option<String>,
    pub first_seen_at: i64,
    /// The supergroup that a Telegram group became.
    pub moved_to: Option<String>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// News of a chat. `None` keeps what is known.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub chat: String,
    pub name: String,
    pub kind: String,
    pub added_by: Option<String>,
    pub bot_is_admin: Option<bool>,
    pub size: Option<i64>,
    pub channels: Option<String>,
}

/// One of a tenant's bots in a chat.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Present {
    /// The bot's name.
    pub bot: String,
    pub added_by: Option<String>,
}

impl Store {
    /// Records that a bot is in a chat.
    pub async fn record_chat(&self, bot: &bots::Model, seen: Sighting) -> Result<()> {
        let upsert = "INSERT INTO chats
                (bot_id, chat, tenant_id, name, kind, added_by, bot_is_admin, size, channels, first_seen_at, present)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, TRUE)
            ON CONFLICT (bot_id, chat) DO UPDATE SET name = $4, kind = $5, present = TRUE,
                added_by = COALESCE($6, chats.added_by), bot_is_admin = COALESCE($7, chats.bot_is_admin),
                size = COALESCE($8, chats.size), channels = COALESCE($9, chats.channels)";
        let values = [
            (&bot.id).into(),
            seen.chat.into(),
            (&bot.tenant_id).into(),
            storable(&seen.name).into(),
            seen.kind.into(),
            seen.added_by.into(),
            seen.bot_is_admin.into(),
            seen.size.into(),
            seen.channels.into(),
            now().into(),
        ];
        self.change(upsert, values).await.map(drop)
    }

    /// Records that a bot left a chat. Whoever added it does not vouch for its return.
    pub async fn record_leaving(&self, bot: &bots::Model, chat: &str) -> Result<()> {
        let update = "UPDATE chats SET present = FALSE, added_by = NULL WHERE bot_id = $1 AND chat = $2";
        self.change(update, [(&bot.id).into(), chat.into()]).await.map(drop)
    }

    /// One of a bot's chats.
    pub async fn chat(&self, bot: &bots::Model, chat: &str) -> Result<Option<Model>> {
        Ok(Entity::find_by_id((bot.id.clone(), chat.to_owned())).one(&self.reader).await?)
    }

    /// The id that a group has now, if it got a new one.
    pub async fn moved_to(&self, bot: &bots::Model, chat: &str) -> Result<Option<String>> {
        Ok(self.chat(bot, chat).await?.and_then(|chat| chat.moved_to))
    }

    /// A bot's chats, by name.
    pub async fn chats(&self, bot: &bots::Model) -> Result<Vec<Model>> {
        Ok(Entity::find().filter(Column::BotId.eq(&bot.id)).order_by_asc(Column::Name).all(&self.reader).await?)
    }

    /// A tenant's bots that are in a chat, by name.
    pub async fn roster(&self, tenant: &str, chat: &str) -> Result<Vec<Present>> {
        let select = "SELECT bots.name AS bot, added_by FROM chats JOIN bots ON bots.id = bot_id
            WHERE chat = $2 AND chats.tenant_id = $1 AND present ORDER BY bots.name";
        Ok(Present::find_by_statement(self.sql(select, [tenant.into(), chat.into()])).all(&self.reader).await?)
    }

    /// Every bot's record of one chat, whatever its tenant.
    pub async fn trace_chat(&self, chat: &str) -> Result<Vec<Model>> {
        Ok(Entity::find().filter(Column::Chat.eq(chat)).all(&self.reader).await?)
    }
}
