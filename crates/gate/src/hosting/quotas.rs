//! The limits that staff put on a tenant. They bind its owners too.

use std::time::Duration;

use postern_cluster::{Budget, Rate};

use crate::{Gate, GateError, Result, quotas::periods};

/// The decision's reason for each quota that stops turns.
const REASONS: [&str; 3] = ["quota_turns", "quota_tokens", "quota_storage"];
/// Whatever the quota. The dashboard holds them all, for its menus.
const MOST_BOTS: u64 = 200;
const REVISIONS_PAST_QUOTA: Rate = Rate::Window { limit: 20, per: Duration::from_secs(3600) };
/// How long a verdict is reused, and so how far a busy tenant can overshoot.
const VERDICT_LIFE: Duration = Duration::from_secs(1);
/// Measuring storage reads all of a tenant's texts.
const MEASURE_LIFE: Duration = Duration::from_secs(60);

/// How much of each quota a tenant has used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuotaUse {
    pub bots: u64,
    pub turns_today: u64,
    pub tokens_this_month: u64,
    pub storage_bytes: u64,
}

impl Gate {
    /// Refuses one more bot to a tenant that has all that it may.
    pub async fn check_bot_quota(&self, tenant: &str) -> Result<()> {
        let bots = self.store.bots(tenant).await?.len() as u64;
        match self.store.quotas(tenant).await?.bots {
            _ if bots >= MOST_BOTS => {
                Err(GateError::Quota(format!("a tenant has at most {MOST_BOTS} bots; remove one first")))
            }
            Some(limit) if bots >= limit.unsigned_abs() => Err(GateError::Quota(format!(
                "this tenant's quota of bots is {limit}; remove one, or ask the staff for more"
            ))),
            _ => Ok(()),
        }
    }

    /// Refuses to store `bytes` more than a tenant has room for.
    pub async fn check_storage_quota(&self, tenant: &str, bytes: usize) -> Result<()> {
        match self.store.quotas(tenant).await?.storage_bytes {
            Some(limit) if self.store.stored_bytes(tenant).await? + bytes as u64 > limit.unsigned_abs() => {
                Err(GateError::Quota(format!(
                    "this would pass the tenant's storage quota of {limit} bytes; ask the staff for more"
                )))
            }
            _ => Ok(()),
        }
    }

    /// A full tenant can still change its policy, but too seldom to fill the database with revisions.
    pub(crate) async fn check_room_for_revision(&self, tenant: &str, bytes: usize) -> Result<()> {
        match self.check_storage_quota(tenant, bytes).await {
            Err(GateError::Quota(full)) => {
                let budget = Budget { key: format!("revisions-past-quota:{tenant}"), rate: REVISIONS_PAST_QUOTA };
                self.cluster.take(&[budget]).await.map_err(|wait| {
                    GateError::Quota(format!("{full}, or publish again in {} min", wait.as_secs() / 60 + 1))
                })
            }
            checked => checked,
        }
    }

    /// Why no turn or step may start: `quota_turns`, `quota_tokens` or `quota_storage`. It mostly costs one counter.
    pub async fn spent_quota(&self, tenant: &str) -> Result<Option<&'static str>> {
        let verdict = self.cached(&format!("quota:{tenant}"), VERDICT_LIFE, self.first_spent(tenant)).await?;
        Ok(usize::try_from(verdict).ok().and_then(|place| REASONS.get(place)).copied())
    }

    /// What a tenant has used, measured now.
    pub async fn quota_use(&self, tenant: &str) -> Result<QuotaUse> {
        let [today, this_month] = periods();
        Ok(QuotaUse {
            bots: self.store.bots(tenant).await?.len() as u64,
            turns_today: self.store.turns_ended_since(tenant, today).await?,
            tokens_this_month: self.store.tokens_since(tenant, None, None, this_month).await?,
            storage_bytes: self.store.stored_bytes(tenant).await?,
        })
    }

    /// Its place in [`REASONS`], or the place past them.
    async fn first_spent(&self, tenant: &str) -> postern_store::Result<u64> {
        let (quotas, [today, this_month]) = (self.store.quotas(tenant).await?, periods());
        if let Some(limit) = quotas.turns_per_day
            && self.store.turns_ended_since(tenant, today).await? >= limit.unsigned_abs()
        {
            return Ok(0);
        }
        if let Some(limit) = quotas.tokens_per_month
            && self.store.tokens_since(tenant, None, None, this_month).await? >= limit.unsigned_abs()
        {
            return Ok(1);
        }
        if let Some(limit) = quotas.storage_bytes
            && self.cached(&format!("stored:{tenant}"), MEASURE_LIFE, self.store.stored_bytes(tenant)).await?
                >= limit.unsigned_abs()
        {
            return Ok(2);
        }
        Ok(REASONS.len() as u64)
    }
}
