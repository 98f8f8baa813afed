//! What staff see. None of it is a message, a prompt or a secret.

use std::collections::HashMap;

use actix_web::http::StatusCode;
use postern_api::{AuditEntry, BudgetUse, ChatTrace, Page, Paging, Slot, SlotTotals, TenantOverview, Worker};
use postern_gate::Gate;
use postern_policy::Id;
use postern_store::{Actor, Store, hubs, now};

use super::SlotId;
use crate::{
    error::{ApiError, Result},
    tenant::slot_status,
    wire,
};

/// The worker processes, oldest first.
pub async fn workers(store: &Store) -> Result<Vec<Worker>> {
    let slots = store.all_slots().await?;
    let workers = store.workers().await?.into_iter().map(|worker| Worker {
        slots: slots.iter().filter(|slot| slot.holder.as_ref() == Some(&worker.id)).count() as u64,
        id: worker.id,
        name: worker.name,
        version: worker.version,
        started_at: wire::time(worker.started_at),
        heartbeat_at: wire::time(now() - worker.silent_for),
        alive: worker.alive,
        draining: worker.draining,
    });
    Ok(workers.collect())
}

/// Every bot's slots.
pub async fn slots(store: &Store) -> Result<Vec<Slot>> {
    let tenants: HashMap<_, _> = store.all_tenants().await?.into_iter().map(|row| (row.id.clone(), row)).collect();
    let bots: HashMap<_, _> = store.all_bots().await?.into_iter().map(|row| (row.id.clone(), row)).collect();
    let depths = store.queue_depths().await?.into_iter();
    let depths: HashMap<_, _> = depths.map(|row| ((row.bot_id, row.shard), (row.inbox, row.outbox))).collect();
    let workers = store.workers().await?;
    let mut slots = Vec::new();
    for slot in store.all_slots().await? {
        let Some((tenant, bot)) = tenants.get(&slot.tenant_id).zip(bots.get(&slot.bot_id)) else { continue };
        let (inbox, outbox) = depths.get(&(bot.id.clone(), slot.shard)).copied().unwrap_or_default();
        let revision = slot.revision.unwrap_or_default();
        slots.push(Slot {
            id: SlotId { bot: bot.id.clone(), shard: slot.shard }.to_string(),
            status: slot_status(&slot, &workers, tenant.suspended).to_owned(),
            tenant: slot.tenant_id,
            tenant_name: tenant.name.clone(),
            bot: bot.name.clone(),
            bot_id: slot.bot_id,
            platform: wire::word(&bot.platform)?,
            shard: wire::number(slot.shard),
            shards: wire::number(slot.shards),
            holder: slot.holder,
            pinned_to: slot.pinned_to,
            epoch: slot.epoch,
            latency_ms: slot.latency_ms.map(wire::number),
            revision,
            revision_lag: (tenant.revision - revision).max(0),
            inbox: wire::number(inbox),
            outbox: wire::number(outbox),
        });
    }
    Ok(slots)
}

/// All slots, counted.
pub async fn slot_totals(store: &Store) -> Result<SlotTotals> {
    let slots = slots(store).await?;
    let count = |counts: fn(&Slot) -> bool| slots.iter().filter(|slot| counts(slot)).count() as u64;
    Ok(SlotTotals {
        slots: slots.len() as u64,
        connected: count(|slot| slot.status == "connected"),
        behind: count(|slot| slot.revision_lag > 0),
        queued: slots.iter().map(|slot| slot.inbox + slot.outbox).sum(),
    })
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
    let mut bots = HashMap::<_, u64>::new();
    for bot in store.all_bots().await? {
        *bots.entry(bot.tenant_id).or_default() += 1;
    }
    let customers = store.all_tenants().await?.into_iter().filter(|tenant| tenant.id != hubs::TENANT);
    let tenants = customers.map(|tenant| TenantOverview {
        bots: bots.get(&tenant.id).copied().unwrap_or_default(),
        id: tenant.id,
        name: tenant.name,
        created_at: wire::time(tenant.created_at),
        suspended: tenant.suspended,
        revision: tenant.revision,
    });
    Ok(tenants.collect())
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
