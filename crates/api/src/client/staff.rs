//! Running the installation.

use postern_policy::Id;
use reqwest::Method;

use super::{Call, Result, StaffClient};
use crate::{
    AuditEntry, BudgetUse, ChatTrace, Page, Paging, ShardCount, Slot, SlotMove, SlotTotals, StaffFilter,
    TenantOverview, Worker,
};

impl StaffClient {
    /// The worker processes.
    pub async fn workers(&self) -> Result<Vec<Worker>> {
        self.call(Method::GET, &["workers"]).items().await
    }

    /// Has a worker hand over its slots and take no more.
    pub async fn drain_worker(&self, worker: &str) -> Result<()> {
        self.call(Method::POST, &["workers", worker, "drain"]).done().await
    }

    /// Every bot's slots.
    pub async fn slots(&self) -> Result<Vec<Slot>> {
        self.call(Method::GET, &["slots"]).items().await
    }

    /// A page of the slots that match.
    pub async fn find_slots(&self, filter: &StaffFilter, paging: &Paging) -> Result<Page<Slot>> {
        self.call(Method::GET, &["slots"]).query(filter).query(paging).read().await
    }

    /// All slots, counted.
    pub async fn slot_totals(&self) -> Result<SlotTotals> {
        self.call(Method::GET, &["slots", "totals"]).read().await
    }

    /// Moves a slot to a worker, or with `None` back to wherever hashing puts it.
    pub async fn move_slot(&self, slot: &str, worker: Option<String>) -> Result<()> {
        self.call(Method::POST, &["slots", slot, "move"]).json(&SlotMove { worker }).done().await
    }

    /// Reconnects a slot.
    pub async fn restart_slot(&self, slot: &str) -> Result<()> {
        self.call(Method::POST, &["slots", slot, "restart"]).done().await
    }

    /// Raises a Discord bot's number of shards.
    pub async fn raise_shards(&self, bot_id: &str, shards: u32) -> Result<()> {
        self.call(Method::PUT, &["bots", bot_id, "shards"]).json(&ShardCount { shards }).done().await
    }

    /// The shared budgets.
    pub async fn budgets(&self) -> Result<Vec<BudgetUse>> {
        self.call(Method::GET, &["budgets"]).items().await
    }

    /// A page of them.
    pub async fn budgets_page(&self, paging: &Paging) -> Result<Page<BudgetUse>> {
        self.call(Method::GET, &["budgets"]).query(paging).read().await
    }

    /// Every tenant.
    pub async fn tenants(&self) -> Result<Vec<TenantOverview>> {
        self.call(Method::GET, &["tenants"]).items().await
    }

    /// A page of the tenants that match.
    pub async fn find_tenants(&self, filter: &StaffFilter, paging: &Paging) -> Result<Page<TenantOverview>> {
        self.call(Method::GET, &["tenants"]).query(filter).query(paging).read().await
    }

    /// Stops a tenant's bots and makes it read-only.
    pub async fn suspend_tenant(&self, tenant: &str) -> Result<()> {
        self.call(Method::POST, &["tenants", tenant, "suspend"]).done().await
    }

    /// Ends a suspension.
    pub async fn resume_tenant(&self, tenant: &str) -> Result<()> {
        self.call(Method::POST, &["tenants", tenant, "resume"]).done().await
    }

    /// The bots that are in a guild or group, and their tenants.
    pub async fn trace(&self, chat: Id) -> Result<Vec<ChatTrace>> {
        self.call(Method::GET, &["chats", &chat.to_string()]).items().await
    }

    /// What staff did, newest first.
    pub async fn audit(&self, paging: &Paging) -> Result<Page<AuditEntry>> {
        self.call(Method::GET, &["audit"]).query(paging).read().await
    }

    pub(super) fn call(&self, method: Method, path: &[&str]) -> Call<'_> {
        self.client.call(method, &[&["staff"], path].concat())
    }
}
