//! What staff do to workers, slots and tenants. Each act is audited, and workers hear of it at once.

use postern_cluster::Notice;
use postern_policy::Platform;
use postern_store::{Actor, bots};

use crate::{Gate, GateError, Result};

/// The most shards that one bot may have.
pub const MOST_SHARDS: u32 = 1024;

impl Gate {
    /// Has a worker hand over its slots and take no more.
    pub async fn drain_worker(&self, worker: &str, actor: &Actor) -> Result<()> {
        found(self.store.drain_worker(worker, actor).await?, "worker")?;
        self.cluster.publish(Notice::Fleet).await;
        Ok(())
    }

    /// Moves a slot to a worker, or with `None` back to where hashing puts it.
    pub async fn move_slot(&self, bot: &bots::Model, shard: i64, worker: Option<&str>, actor: &Actor) -> Result<()> {
        if let Some(id) = worker {
            let workers = self.store.workers().await?;
            let worker = workers.iter().find(|worker| worker.id == id).ok_or(GateError::NotFound("worker"))?;
            if worker.draining || !worker.alive {
                return Err(GateError::Refused("that worker is draining or dead, and takes no slots".to_owned()));
            }
        }
        found(self.store.pin_slot(bot, shard, worker, actor).await?, "slot")?;
        self.fleet_changed(&bot.tenant_id).await;
        Ok(())
    }

    /// Makes one of a bot's slots, or all, connect again, even if parked.
    pub async fn restart_slots(&self, bot: &bots::Model, shard: Option<i64>, actor: &Actor) -> Result<()> {
        found(self.store.restart_slots(bot, shard, actor).await?, "slot")?;
        self.fleet_changed(&bot.tenant_id).await;
        Ok(())
    }

    /// Raises a Discord bot's number of shards.
    pub async fn raise_shards(&self, bot: &bots::Model, shards: u32, actor: &Actor) -> Result<()> {
        if bot.platform != Platform::Discord.as_str() || shards > MOST_SHARDS {
            return Err(GateError::Refused(format!("only a Discord bot has shards, and at most {MOST_SHARDS}")));
        }
        if !self.store.raise_shards(bot, shards, actor).await? {
            return Err(GateError::Refused("the number of shards can only be raised".to_owned()));
        }
        self.fleet_changed(&bot.tenant_id).await;
        Ok(())
    }

    /// Disconnects all of a tenant's bots, or lets them connect again.
    pub async fn set_suspended(&self, tenant: &str, suspended: bool, actor: &Actor) -> Result<()> {
        found(self.store.set_suspended(tenant, suspended, actor).await?, "tenant")?;
        self.fleet_changed(tenant).await;
        Ok(())
    }
}

fn found(exists: bool, what: &'static str) -> Result<()> {
    exists.then_some(()).ok_or(GateError::NotFound(what))
}
