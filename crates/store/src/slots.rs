//! Slots: one Discord shard of one bot, or one Telegram bot. Taking one raises its epoch, which fences out the last holder.

use sea_orm::{FromQueryResult, QueryOrder, entity::prelude::*};

use crate::{Actor, Fence, Result, Store, bots, workers::ALIVE};

pub(crate) const RESTART: &str =
    "UPDATE slots SET generation = generation + 1, parked = FALSE, state = 'connecting', finding = NULL";

/// One slot.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "slots")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub bot_id: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub shard: i64,
    pub tenant_id: String,
    /// How many slots the bot has.
    pub shards: i64,
    /// Raised to make the holder connect again.
    pub generation: i64,
    pub holder: Option<String>,
    pub epoch: i64,
    /// The worker that staff moved it to. It counts while that worker serves.
    pub pinned_to: Option<String>,
    /// Nobody connects it until it is restarted or gets a new token.
    pub parked: bool,
    pub cursor: Option<String>,
    pub state: String,
    /// What is wrong and its fix, as JSON.
    pub finding: Option<String>,
    pub latency_ms: Option<i64>,
    /// The revision that its holder has in force.
    pub revision: Option<i64>,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// What a worker needs to know of a slot that should be connected.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Wanted {
    pub bot_id: String,
    pub shard: i64,
    pub tenant_id: String,
    pub generation: i64,
    pub holder: Option<String>,
    pub epoch: i64,
    pub pinned_to: Option<String>,
    /// The tenant's head revision.
    pub head: i64,
    pub revision: Option<i64>,
}

/// How a connection is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub state: String,
    pub finding: Option<String>,
    pub latency_ms: Option<i64>,
    pub parked: bool,
}

impl Store {
    /// Every slot that is neither parked nor a suspended tenant's.
    pub async fn wanted_slots(&self) -> Result<Vec<Wanted>> {
        let select = "SELECT bot_id, shard, tenant_id, generation, holder, epoch, pinned_to, slots.revision,
                tenants.revision AS head
            FROM slots JOIN tenants ON tenants.id = tenant_id WHERE NOT parked AND NOT suspended";
        Ok(Wanted::find_by_statement(self.sql(select, [])).all(&self.reader).await?)
    }

    /// Whether every wanted slot has a live holder, and `worker` has just those that it `runs`: unpinned, at their
    /// tenants' heads and not restarted. Epochs and generations only rise, so their sum tells of any change.
    pub async fn slots_are_settled(&self, worker: &str, runs: &[&Model]) -> Result<bool> {
        let select = format!(
            "SELECT COUNT(*) FILTER (WHERE holder IS NULL OR holder NOT IN ({ALIVE})
                    OR (holder = $1 AND (pinned_to IS NOT NULL OR tenants.revision > COALESCE(slots.revision, 0)))),
                COUNT(*) FILTER (WHERE holder = $1),
                CAST(COALESCE(SUM(epoch + generation) FILTER (WHERE holder = $1), 0) AS BIGINT)
            FROM slots JOIN tenants ON tenants.id = tenant_id WHERE NOT parked AND NOT suspended"
        );
        let row = self.reader.query_one_raw(self.sql(&select, [worker.into()])).await?;
        let found: Option<(i64, i64, i64)> = row.map(|row| row.try_get_many_by_index()).transpose()?;
        let (count, sum) = runs.iter().fold((0, 0), |(count, sum), run| (count + 1, sum + run.epoch + run.generation));
        Ok(found == Some((0, count, sum)))
    }

    /// Takes a slot that is still at the epoch seen, unless another live worker holds it.
    pub async fn take_slot(&self, seen: &Wanted, worker: &str) -> Result<Option<Model>> {
        let update = format!(
            "UPDATE slots SET holder = $4, epoch = epoch + 1 WHERE bot_id = $1 AND shard = $2 AND epoch = $3
                AND NOT parked AND (holder IS NULL OR holder = $4 OR holder NOT IN ({ALIVE})) RETURNING *"
        );
        let values = [(&seen.bot_id).into(), seen.shard.into(), seen.epoch.into(), worker.into()];
        Ok(Entity::find().from_raw_sql(self.sql(&update, values)).one(&self.writer).await?)
    }

    /// Gives up a slot, if `worker` holds it.
    pub async fn release_slot(&self, bot: &str, shard: i64, worker: &str) -> Result<()> {
        let update = "UPDATE slots SET holder = NULL, epoch = epoch + 1, latency_ms = NULL,
                state = CASE WHEN state = 'connected' THEN 'connecting' ELSE state END
            WHERE bot_id = $1 AND shard = $2 AND holder = $3";
        self.change(update, [bot.into(), shard.into(), worker.into()]).await.map(drop)
    }

    /// Records a connection's condition. False if the slot was taken or restarted since.
    pub async fn report_condition(&self, fence: &Fence, generation: i64, condition: &Condition) -> Result<bool> {
        let update = "UPDATE slots SET state = $5, finding = $6, latency_ms = $7, parked = $8
            WHERE bot_id = $1 AND shard = $2 AND epoch = $3 AND generation = $4";
        let Condition { state, finding, latency_ms, parked } = condition.clone();
        let values = [generation.into(), state.into(), finding.into(), latency_ms.into(), parked.into()];
        Ok(self.change(update, fence.values_and(values)).await? > 0)
    }

    /// Records the revision that `worker` has in force for a tenant.
    pub async fn report_revision(&self, tenant: &str, worker: &str, revision: i64) -> Result<()> {
        let update = "UPDATE slots SET revision = $3
            WHERE tenant_id = $1 AND holder = $2 AND (revision IS NULL OR revision < $3)";
        self.change(update, [tenant.into(), worker.into(), revision.into()]).await.map(drop)
    }

    /// A tenant's slots.
    pub async fn slots(&self, tenant: &str) -> Result<Vec<Model>> {
        Ok(in_order().filter(Column::TenantId.eq(tenant)).all(&self.reader).await?)
    }

    /// Every slot of the installation, unpaged.
    pub async fn all_slots(&self) -> Result<Vec<Model>> {
        Ok(in_order().all(&self.reader).await?)
    }

    /// Makes one of a bot's slots, or all, connect again. False if there is none.
    pub async fn restart_slots(&self, bot: &bots::Model, shard: Option<i64>, actor: &Actor) -> Result<bool> {
        let update = format!("{RESTART} WHERE bot_id = $1 AND shard = COALESCE($2, shard)");
        let detail = shard.map(|shard| format!("shard {shard}")).unwrap_or_default();
        let entry = actor.did(Some(&bot.tenant_id), "bot.restart", &bot.name, &detail);
        self.audited(self.sql(&update, [(&bot.id).into(), shard.into()]), entry).await
    }

    /// Wakes the slots that were parked in `state`: one tenant's, or everyone's. False if there are none.
    pub async fn unpark_slots(&self, tenant: Option<&str>, state: &str) -> Result<bool> {
        let update = format!("{RESTART} WHERE tenant_id = COALESCE($1, tenant_id) AND parked AND state = $2");
        Ok(self.change(&update, [tenant.map(str::to_owned).into(), state.into()]).await? > 0)
    }

    /// Drops the cursors of the sandbox's bots, for a sandbox that starts anew at another address.
    pub async fn forget_sandbox_cursors(&self) -> Result<()> {
        self.change("UPDATE slots SET cursor = NULL WHERE bot_id IN (SELECT id FROM bots WHERE sandbox)", [])
            .await
            .map(drop)
    }

    /// Moves a slot to a worker, or with `None` back to where hashing puts it. False if there is no such slot.
    pub async fn pin_slot(&self, bot: &bots::Model, shard: i64, worker: Option<&str>, actor: &Actor) -> Result<bool> {
        let update = "UPDATE slots SET pinned_to = $3 WHERE bot_id = $1 AND shard = $2";
        let detail = format!("shard {shard} to {}", worker.unwrap_or("any worker"));
        let entry = actor.did(Some(&bot.tenant_id), "slot.move", &bot.name, &detail);
        self.audited(self.sql(update, [(&bot.id).into(), shard.into(), worker.map(str::to_owned).into()]), entry).await
    }

    /// Raises a bot's number of shards. False if it has that many already.
    pub async fn raise_shards(&self, bot: &bots::Model, shards: u32, actor: &Actor) -> Result<bool> {
        let transaction = self.begin().await?;
        let raised = self.grow_slots(&transaction, bot, shards).await?;
        if raised {
            actor.did(Some(&bot.tenant_id), "bot.shards", &bot.name, &shards.to_string()).commit(transaction).await?;
        }
        Ok(raised)
    }

    /// A new slot starts from the first one's cursor, which tells its adapter since when to catch up.
    pub(crate) async fn grow_slots(&self, db: &impl ConnectionTrait, bot: &bots::Model, shards: u32) -> Result<bool> {
        let shards = i64::from(shards.max(1));
        let restart = format!("{RESTART}, shards = $2 WHERE bot_id = $1 AND shards < $2");
        db.execute_raw(self.sql(&restart, [(&bot.id).into(), shards.into()])).await?;
        let insert = "INSERT INTO slots (bot_id, shard, tenant_id, shards, generation, epoch, parked, state, cursor)
            VALUES ($1, $2, $3, $4, 0, 0, FALSE, 'connecting', (SELECT cursor FROM slots WHERE bot_id = $1 AND shard = 0))
            ON CONFLICT DO NOTHING";
        let mut added = 0;
        for shard in 0..shards {
            let values = [(&bot.id).into(), shard.into(), (&bot.tenant_id).into(), shards.into()];
            added += db.execute_raw(self.sql(insert, values)).await?.rows_affected();
        }
        Ok(added > 0)
    }
}

fn in_order() -> Select<Entity> {
    Entity::find().order_by_asc(Column::BotId).order_by_asc(Column::Shard)
}
