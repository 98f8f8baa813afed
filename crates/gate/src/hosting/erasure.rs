//! Deletes a tenant, or what it holds of one chat user.

use std::collections::BTreeMap;

use postern_cluster::Notice;
use postern_policy::Id;
use postern_store::Actor;

use crate::{Gate, Result};

impl Gate {
    /// Disconnects a tenant's bots, removes their webhooks, has the shared bot leave its guilds, and deletes all of its data.
    pub async fn delete_tenant(&self, tenant: &str, actor: &Actor) -> Result<()> {
        for guild in self.store.bound_guilds(tenant).await?.iter().filter_map(|bound| bound.guild.parse().ok()) {
            self.unbind_guild(tenant, guild, actor).await?;
        }
        for bot in self.store.bots(tenant).await? {
            self.remove_bot(tenant, &bot.name, actor).await?;
        }
        self.flush_log().await;
        self.store.delete_tenant(tenant).await?;
        self.fleet_changed(tenant).await;
        Ok(())
    }

    /// Erases one chat user's data, and says how many rows that touched in each table.
    pub async fn erase_person(&self, tenant: &str, person: Id, actor: &Actor) -> Result<BTreeMap<String, u64>> {
        self.flush_log().await;
        let erased = self.store.erase_person(tenant, &person.to_string(), actor).await?;
        self.cluster.publish(Notice::Decisions { tenant: tenant.to_owned() }).await;
        self.cluster.publish(Notice::Tasks { tenant: tenant.to_owned() }).await;
        Ok(erased)
    }
}
