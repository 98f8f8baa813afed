//! The installation's own bots, and what ties their chats and people to tenants.
//!
//! A tenant's handle on the shared bot is a row of `bots` with a slot that connects to nothing.

use sea_orm::{ConnectionTrait, EntityTrait, FromQueryResult, Value};

use crate::{Actor, Result, Store, bots, digest, now, random_hex, storable, tasks};

/// The tenant that the installation's own bots belong to. It has no people and no policy.
pub const TENANT: &str = "installation";

/// A guild in which a tenant has installed the shared bot.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct BoundGuild {
    pub guild: String,
    pub tenant_id: String,
    pub bot_id: String,
    pub name: String,
    pub bound_at: i64,
}

/// A Telegram bot that a tenant is to get, or has got, through the manager bot.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct ManagedBot {
    pub tenant_id: String,
    pub name: String,
    pub asked_by: String,
}

/// How to find the tenant's handle that an update on the shared bot is for.
#[derive(Clone, Copy, Debug)]
pub enum Clue<'a> {
    Guild(&'a str),
    /// The choice of the person with this id.
    Chooser(&'a str),
    /// One that can still be used.
    OwnerCode(&'a str),
    /// The id of a message that shows a task's card.
    CardMessage(&'a str),
    /// The id of a task's card, of a petition or of a widget.
    Card(&'a str),
    /// The id of a message that it has kept.
    Message(&'a str),
    /// A thing that its tenant has kept something of.
    Source(&'a str),
}

impl Store {
    /// Adds the installation's own tenant, if it is missing.
    pub async fn ensure_hub_tenant(&self) -> Result<()> {
        let insert = "INSERT INTO tenants (id, name, created_at, suspended, revision, sandbox_key)
            VALUES ($1, 'The installation', $2, FALSE, 0, $3) ON CONFLICT DO NOTHING";
        self.change(insert, [TENANT.into(), now().into(), random_hex().into()]).await.map(drop)
    }

    /// The handles that a clue points to, of tenants that are not suspended.
    pub async fn handles(&self, clue: Option<Clue<'_>>) -> Result<Vec<bots::Model>> {
        let (among, value) = match clue {
            None => ("SELECT id FROM bots WHERE $1 = ''", String::new()),
            Some(Clue::Guild(guild)) => ("SELECT bot_id FROM bound_guilds WHERE guild = $1", guild.to_owned()),
            Some(Clue::Chooser(person)) => ("SELECT bot_id FROM dm_choices WHERE person = $1", person.to_owned()),
            Some(Clue::OwnerCode(code)) => (
                "SELECT bot_id FROM owner_codes WHERE code_hash = $1 AND used_by IS NULL AND expires_at > {now}",
                digest(code),
            ),
            Some(Clue::Card(id)) => (
                "SELECT bot_id FROM cards WHERE id = $1 UNION SELECT bot_id FROM petitions WHERE id = $1
                 UNION SELECT bot_id FROM kept WHERE id = $1",
                storable(id),
            ),
            Some(Clue::CardMessage(id)) => {
                ("SELECT bot_id FROM cards WHERE message = $1 AND state = 'pending'", storable(id))
            }
            Some(Clue::Source(thing)) => (
                "SELECT bots.id FROM kept_from JOIN kept ON kept.id = kept_id JOIN bots USING (tenant_id) WHERE thing = $1",
                storable(thing),
            ),
            Some(Clue::Message(id)) => (
                "SELECT bot_id FROM chat_log WHERE message = $1 UNION SELECT bot_id FROM lines WHERE message = $1",
                storable(id),
            ),
        };
        let select = format!(
            "SELECT bots.* FROM bots JOIN tenants ON tenants.id = tenant_id
            WHERE bots.id IN ({among}) AND platform_id LIKE '%/%' AND ($1 = '' OR NOT suspended)"
        );
        Ok(bots::Entity::find().from_raw_sql(self.sql(&select, [value.into()])).all(&self.reader).await?)
    }

    /// A tenant's guilds, by name.
    pub async fn bound_guilds(&self, tenant: &str) -> Result<Vec<BoundGuild>> {
        let select = self.sql("SELECT * FROM bound_guilds WHERE tenant_id = $1 ORDER BY name, guild", [tenant.into()]);
        Ok(BoundGuild::find_by_statement(select).all(&self.reader).await?)
    }

    /// Whose a guild is.
    pub async fn bound_guild(&self, guild: &str) -> Result<Option<BoundGuild>> {
        let select = self.sql("SELECT * FROM bound_guilds WHERE guild = $1", [guild.into()]);
        Ok(BoundGuild::find_by_statement(select).one(&self.reader).await?)
    }

    /// Gives a guild that is nobody's, or theirs already, to a handle's tenant. False if it is another's.
    pub async fn bind_guild(&self, handle: &bots::Model, guild: &str, name: &str, actor: &Actor) -> Result<bool> {
        let upsert = "INSERT INTO bound_guilds (guild, tenant_id, bot_id, name, bound_at) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (guild) DO UPDATE SET name = $4 WHERE bound_guilds.bot_id = $3";
        let values =
            [guild.into(), (&handle.tenant_id).into(), (&handle.id).into(), storable(name).into(), now().into()];
        self.audited(self.sql(upsert, values), actor.did(Some(&handle.tenant_id), "guild.bind", guild, name)).await
    }

    /// Takes a guild from its tenant, drops the messages and replies that wait there, and gives its open tasks.
    pub async fn unbind_guild(&self, bound: &BoundGuild, actor: &Actor) -> Result<Vec<tasks::Model>> {
        let transaction = self.begin().await?;
        let values = || [(&bound.bot_id).into(), (&bound.guild).into()];
        for write in [
            "DELETE FROM bound_guilds WHERE bot_id = $1 AND guild = $2",
            "UPDATE chats SET present = FALSE, added_by = NULL WHERE bot_id = $1 AND chat = $2",
            "UPDATE outbox SET state = 'failed', note = 'the guild is no longer this tenant''s', chunk = ''
                WHERE state = 'waiting' AND bot_id = $1 AND turn IN (SELECT seq FROM inbox WHERE bot_id = $1 AND chat = $2)",
            "UPDATE inbox SET state = 'dropped', note = 'guild_unbound', payload = ''
                WHERE state = 'waiting' AND bot_id = $1 AND chat = $2",
        ] {
            transaction.execute_raw(self.sql(write, values())).await?;
        }
        let open = "SELECT * FROM tasks WHERE bot_id = $1 AND place LIKE '%(' || $2 || ')' AND state IN ('running', 'waiting', 'paused')";
        let open = tasks::Entity::find().from_raw_sql(self.sql(open, values())).all(&transaction).await?;
        actor.did(Some(&bound.tenant_id), "guild.unbind", &bound.guild, &bound.name).commit(transaction).await?;
        Ok(open)
    }

    /// Sends a person's DMs with the shared bot to this handle from now on.
    pub async fn choose_for_dms(&self, person: &str, handle: &bots::Model) -> Result<()> {
        let upsert = "INSERT INTO dm_choices (person, tenant_id, bot_id) VALUES ($1, $2, $3)
            ON CONFLICT (person) DO UPDATE SET tenant_id = $2, bot_id = $3";
        self.change(upsert, [person.into(), (&handle.tenant_id).into(), (&handle.id).into()]).await.map(drop)
    }

    /// Records that whoever brings `code` to the manager bot is to make a tenant's bot.
    pub async fn expect_managed_bot(
        &self,
        tenant: &str,
        name: &str,
        (code, expires_at): (&str, i64),
        actor: &Actor,
    ) -> Result<()> {
        let upsert = "INSERT INTO managed_bots (tenant_id, name, code_hash, asked_by, expires_at) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (tenant_id, name) DO UPDATE SET code_hash = $3, asked_by = $4, expires_at = $5, person = NULL, platform_id = NULL";
        let entry = actor.did(Some(tenant), "bot.start_managed", name, "");
        let values = [tenant.into(), name.into(), digest(code).into(), (&entry.actor).into(), expires_at.into()];
        self.audited(self.sql(upsert, values), entry).await.map(drop)
    }

    /// Ties a code to the first person who brings it, and ends any other that they had brought.
    pub async fn claim_managed_bot(&self, code: &str, person: &str) -> Result<Option<ManagedBot>> {
        let claim = "UPDATE managed_bots SET person = $2
            WHERE code_hash = $1 AND expires_at > $3 AND platform_id IS NULL AND COALESCE(person, $2) = $2 RETURNING *";
        let claimed = self.managed(claim, [digest(code).into(), person.into(), now().into()]).await?;
        if claimed.is_some() {
            let others = "DELETE FROM managed_bots WHERE code_hash <> $1 AND person = $2 AND platform_id IS NULL";
            self.change(others, [digest(code).into(), person.into()]).await?;
        }
        Ok(claimed)
    }

    /// Whose bot a person has made or changed: the tenant that has it connected, or the one that waits for a new bot.
    pub async fn settle_managed_bot(&self, person: &str, bot: &str) -> Result<Option<ManagedBot>> {
        let known = "UPDATE managed_bots SET platform_id = $2 WHERE person = $1 AND platform_id = $2 AND (expires_at > $3
            OR EXISTS (SELECT 1 FROM bots WHERE tenant_id = managed_bots.tenant_id AND name = managed_bots.name AND platform_id = $2))
            RETURNING *";
        let new = "UPDATE managed_bots SET platform_id = $2 WHERE person = $1 AND platform_id IS NULL AND expires_at > $3 RETURNING *";
        let values = || [person.into(), bot.into(), now().into()];
        match self.managed(known, values()).await? {
            None => self.managed(new, values()).await,
            known => Ok(known),
        }
    }

    async fn managed(&self, update: &str, values: [Value; 3]) -> Result<Option<ManagedBot>> {
        Ok(ManagedBot::find_by_statement(self.sql(update, values)).one(&self.writer).await?)
    }
}
