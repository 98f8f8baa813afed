//! What staff see. None of it is a message, a prompt or a secret.

use actix_web::http::StatusCode;
use postern_api::{AuditEntry, BudgetUse, ChatTrace, Page, Paging, Slot, SlotTotals, TenantOverview, Worker};
use postern_gate::Gate;
use postern_policy::Id;
use postern_store::{Actor, Store, hosting::SlotCounts, now};

use super::SlotId;
use crate::{
    error::{ApiError, Result},
    window, wire,
};

/// The worker processes, oldest first.
pub async fn workers(store: &Store) -> Result<Vec<Worker>> {
    let mut workers = Vec::new();
    for worker in store.workers().await? {
        workers.push(Worker {
            slots: store.slots_held(&worker.id).await?,
            id: worker.id,
            name: worker.name,
            version: worker.version,
            started_at: wire::time(worker.started_at),
            heartbeat_at: wire::time(now() - worker.silent_for),
            alive: worker.alive,
            draining: worker.draining,
        });
    }
    Ok(workers)
}

/// Every bot's slots.
pub async fn slots(store: &Store) -> Result<Vec<Slot>> {
    Ok(find_slots(store, "", &Paging::default()).await?.items)
}

/// The slots whose bot, tenant or status holds `wanted`.
pub async fn find_slots(store: &Store, wanted: &str, paging: &Paging) -> Result<Page<Slot>> {
    let mut slots = Vec::new();
    for row in store.slots_in(wanted, &window::of(paging)?).await? {
        slots.push(Slot {
            id: SlotId { bot: row.bot_id.clone(), shard: row.shard }.to_string(),
            status: row.status,
            tenant: row.tenant_id,
            tenant_name: row.tenant_name,
            bot: row.bot,
            bot_id: row.bot_id,
            platform: wire::word(&row.platform)?,
            shard: wire::number(row.shard),
            shards: wire::number(row.shards),
            holder: row.holder,
            pinned_to: row.pinned_to,
            epoch: row.epoch,
            latency_ms: row.latency_ms.map(wire::number),
            revision: row.revision,
            revision_lag: (row.head - row.revision).max(0),
            inbox: wire::number(row.inbox),
            outbox: wire::number(row.outbox),
        });
    }
    Ok(window::page(slots, paging, |slot| (&slot.bot_id, slot.shard.to_string())))
}

/// All slots, counted.
pub async fn slot_totals(store: &Store) -> Result<SlotTotals> {
    let SlotCounts { slots, connected, behind, queued } = store.slot_counts().await?;
    let [slots, connected, behind, queued] = [slots, connected, behind, queued].map(wire::number);
    Ok(SlotTotals { slots, connected, behind, queued })
}

/// The shared budgets that were used lately, the tightest first.
pub async fn budgets(gate: &Gate) -> Result<Vec<BudgetUse>> {
    let budgets = gate.cluster.budgets_in_use().await;
    let budgets =
        budgets.map_err(|cause| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "redis_unavailable", cause))?;
    // These only keep a chore or a message from repeating, so being spent is their normal state.
    let is_a_timer = |key: &str| matches!(key.split(':').next(), Some("sweep" | "alert" | "notice"));
    let budgets = budgets.into_iter().filter(|budget| !is_a_timer(&budget.key)).map(|budget| BudgetUse {
        key: budget.key,
        left: budget.left,
        paused_ms: budget.paused_for.as_millis().try_into().unwrap_or(u64::MAX),
    });
    Ok(budgets.collect())
}

/// Every customer's tenant, oldest first.
pub async fn tenants(store: &Store) -> Result<Vec<TenantOverview>> {
    Ok(find_tenants(store, "", &Paging::default()).await?.items)
}

/// The customers' tenants whose name or id holds `wanted`, oldest first.
pub async fn find_tenants(store: &Store, wanted: &str, paging: &Paging) -> Result<Page<TenantOverview>> {
    let tenants = store.tenants_in(wanted, &window::of(paging)?).await?.into_iter().map(|row| TenantOverview {
        bots: wire::number(row.bots),
        id: row.id,
        name: row.name,
        created_at: wire::time(row.created_at),
        suspended: row.suspended,
        revision: row.revision,
    });
    Ok(window::page(Vec::from_iter(tenants), paging, |tenant| ("", tenant.id.clone())))
}

/// The bots that are or were in a guild or group, and their tenants. Asking is audited.
pub async fn trace(store: &Store, chat: Id, actor: &Actor) -> Result<Vec<ChatTrace>> {
    if !matches!(chat, Id::DiscordGuild(_) | Id::TelegramChat(_)) {
        let detail = format!("`{chat}` is no guild or group, like `discord:guild:123` or `tg:chat:-123`");
        return Err(ApiError::invalid("invalid_id", detail));
    }
    let chat = chat.to_string();
    store.record_audit(actor.did(None, "chat.trace", &chat, "")).await?;
    let mut traces = Vec::new();
    for seen in store.trace_chat(&chat).await? {
        if let Some((tenant, bot)) = store.tenant(&seen.tenant_id).await?.zip(store.bot_by_id(&seen.bot_id).await?) {
            traces.push(ChatTrace {
                tenant: tenant.id,
                tenant_name: tenant.name,
                bot: bot.name,
                present: seen.present,
            });
        }
    }
    Ok(traces)
}

/// What staff did, newest first.
pub async fn audit(store: &Store, paging: &Paging) -> Result<Page<AuditEntry>> {
    Ok(wire::audit_page(store.staff_audit(wire::id_cursor(paging)?, wire::rows_for(paging).into()).await?, paging))
}
