//! A tenant's bots.

use sea_orm::{IntoActiveModel, QueryOrder, SqlErr, entity::prelude::*};
use secrecy::{ExposeSecret, SecretString};

use crate::{Actor, Result, Store, StoreError, new_id, now, random_hex, seal::place, storable};

/// One connected bot.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "bots")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub id: String,
    pub tenant_id: String,
    /// Its name in the policy.
    pub name: String,
    pub platform: String,
    /// Its own user id, such as `tg:user:42`.
    pub platform_id: String,
    pub username: String,
    pub sandbox: bool,
    token: String,
    webhook_secret: Option<String>,
    pub hears_everything: bool,
    pub invite_url: String,
    /// What the last check of its token found, as JSON.
    pub findings: String,
    pub created_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

impl Model {
    /// Whether it is a tenant's handle on the installation's shared bot.
    pub fn is_shared(&self) -> bool {
        self.platform_id.contains('/')
    }

    /// Its own user id. In a handle's `platform_id` the tenant's id follows that, since each must be unique.
    pub fn user_id(&self) -> &str {
        self.platform_id.split('/').next().unwrap_or_default()
    }

    /// Whether the platform posts its updates to the server.
    pub fn uses_webhook(&self) -> bool {
        self.webhook_secret.is_some()
    }
}

/// A bot whose token was just checked.
pub struct Checked {
    pub platform: String,
    pub platform_id: String,
    pub username: String,
    pub sandbox: bool,
    pub token: SecretString,
    pub webhook: bool,
    pub hears_everything: bool,
    pub invite_url: String,
    pub findings: String,
    pub shards: u32,
}

impl Store {
    /// Adds or changes a bot, with its slots. They restart only if they are parked or the connection has to change.
    pub async fn put_bot(&self, tenant: &str, name: &str, checked: Checked, actor: &Actor) -> Result<Model> {
        let transaction = self.begin().await?;
        // Locks the tenant's row, so that two saves of one name take turns.
        transaction.execute_raw(self.sql("UPDATE tenants SET name = name WHERE id = $1", [tenant.into()])).await?;
        let old = named(tenant, name).one(&transaction).await?;
        let bot = self.sealed_bot(tenant, name, &checked, old.as_ref())?;
        let row = bot.clone().into_active_model().reset_all();
        let saved = match old {
            Some(_) => Entity::update(row).exec_without_returning(&transaction).await.map(drop),
            None => Entity::insert(row).exec_without_returning(&transaction).await.map(drop),
        };
        saved.map_err(|error| match error.sql_err() {
            Some(SqlErr::UniqueConstraintViolation(_)) => StoreError::BotTaken,
            _ => error.into(),
        })?;
        if let Some(old) = &old {
            if old.platform_id != bot.platform_id {
                self.forget_former_bot(&transaction, &bot.id).await?;
            }
            let reconnects = self.bot_token(old)?.expose_secret() != checked.token.expose_secret()
                || old.uses_webhook() != bot.uses_webhook()
                || old.hears_everything != bot.hears_everything;
            let restart = format!("{} WHERE bot_id = $1 AND (parked OR $2)", crate::slots::RESTART);
            transaction.execute_raw(self.sql(&restart, [(&bot.id).into(), reconnects.into()])).await?;
        }
        self.grow_slots(&transaction, &bot, checked.shards).await?;
        actor.did(Some(tenant), "bot.connect", name, &bot.platform_id).commit(transaction).await?;
        Ok(bot)
    }

    /// Removes a bot, with its slots, queues and conversations. False if there is none.
    pub async fn delete_bot(&self, tenant: &str, name: &str, actor: &Actor) -> Result<bool> {
        let delete = self.sql("DELETE FROM bots WHERE tenant_id = $1 AND name = $2", [tenant.into(), name.into()]);
        self.audited(delete, actor.did(Some(tenant), "bot.delete", name, "")).await
    }

    /// A tenant's bots, by name.
    pub async fn bots(&self, tenant: &str) -> Result<Vec<Model>> {
        Ok(Entity::find().filter(Column::TenantId.eq(tenant)).order_by_asc(Column::Name).all(&self.reader).await?)
    }

    /// One of a tenant's bots.
    pub async fn bot(&self, tenant: &str, name: &str) -> Result<Option<Model>> {
        Ok(named(tenant, name).one(&self.reader).await?)
    }

    /// A bot of any tenant, for workers, webhooks and staff.
    pub async fn bot_by_id(&self, id: &str) -> Result<Option<Model>> {
        Ok(Entity::find_by_id(id).one(&self.reader).await?)
    }

    /// Every bot of the installation, unpaged.
    pub async fn all_bots(&self) -> Result<Vec<Model>> {
        Ok(Entity::find().order_by_asc(Column::Id).all(&self.reader).await?)
    }

    /// A bot's token, unsealed.
    pub fn bot_token(&self, bot: &Model) -> Result<SecretString> {
        self.keys.open(&place(&bot.tenant_id, "token", &bot.id), &bot.token)
    }

    /// Whether two bots have one token.
    pub fn have_same_token(&self, one: &Model, other: &Model) -> Result<bool> {
        Ok(self.bot_token(one)?.expose_secret() == self.bot_token(other)?.expose_secret())
    }

    /// Seals what answers one of a bot's commands. It is good for minutes, so no rotation of keys follows it.
    pub fn seal_handle(&self, bot: &Model, handle: &SecretString) -> Result<String> {
        self.keys.seal(&place(&bot.tenant_id, "handle", &bot.id), handle)
    }

    /// Opens what [`Store::seal_handle`] sealed.
    pub fn open_handle(&self, bot: &Model, sealed: &str) -> Result<SecretString> {
        self.keys.open(&place(&bot.tenant_id, "handle", &bot.id), sealed)
    }

    /// The secret that comes with calls to a bot's webhook, unsealed.
    pub fn bot_webhook_secret(&self, bot: &Model) -> Result<Option<SecretString>> {
        let place = place(&bot.tenant_id, "webhook_secret", &bot.id);
        bot.webhook_secret.as_ref().map(|sealed| self.keys.open(&place, sealed)).transpose()
    }

    fn sealed_bot(&self, tenant: &str, name: &str, checked: &Checked, old: Option<&Model>) -> Result<Model> {
        let id = old.map_or_else(new_id, |old| old.id.clone());
        let same_bot = old.filter(|old| old.platform_id == checked.platform_id);
        let webhook_secret = match same_bot.and_then(|old| old.webhook_secret.clone()) {
            _ if !checked.webhook => None,
            None => Some(self.keys.seal(&place(tenant, "webhook_secret", &id), &random_hex().into())?),
            kept => kept,
        };
        Ok(Model {
            token: self.keys.seal(&place(tenant, "token", &id), &checked.token)?,
            id,
            tenant_id: tenant.to_owned(),
            name: name.to_owned(),
            platform: checked.platform.clone(),
            platform_id: checked.platform_id.clone(),
            username: storable(&checked.username),
            sandbox: checked.sandbox,
            webhook_secret,
            hears_everything: checked.hears_everything,
            invite_url: storable(&checked.invite_url),
            findings: checked.findings.clone(),
            created_at: old.map_or_else(now, |old| old.created_at),
        })
    }

    /// The name now stands for another bot, to which the old one's cursors, chats and tasks mean nothing.
    async fn forget_former_bot(&self, db: &impl ConnectionTrait, bot: &str) -> Result<()> {
        for write in [
            "UPDATE slots SET cursor = NULL, epoch = epoch + 1 WHERE bot_id = $1",
            "DELETE FROM chats WHERE bot_id = $1",
            "DELETE FROM chat_log WHERE bot_id = $1",
            "DELETE FROM tasks WHERE bot_id = $1",
            "DELETE FROM petitions WHERE bot_id = $1",
            "DELETE FROM menus WHERE bot_id = $1",
        ] {
            db.execute_raw(self.sql(write, [bot.into()])).await?;
        }
        Ok(())
    }
}

fn named(tenant: &str, name: &str) -> Select<Entity> {
    Entity::find().filter(Column::TenantId.eq(tenant)).filter(Column::Name.eq(name))
}
