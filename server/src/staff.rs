//! The routes under `/api/v1/staff`.

use actix_web::{
    HttpResponse, get, post, put,
    web::{Data, Json},
};
use postern_api::{
    AuditEntry, BudgetUse, ChatTrace, Page, Paging, ShardCount, Slot, SlotMove, SlotTotals, StaffFilter,
    TenantOverview, Worker,
};
use postern_policy::Id;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{
    admin::{self, SlotId},
    auth::Staff,
    error::Result,
    input::{Key, Params},
    state::State,
    window, wire,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_workers)
        .service(drain_worker)
        .service(list_slots)
        .service(count_slots)
        .service(move_slot)
        .service(restart_slot)
        .service(raise_shards)
        .service(list_budgets)
        .service(list_tenants)
        .service(suspend_tenant)
        .service(resume_tenant)
        .service(trace_chat)
        .service(list_staff_audit);
}

/// List the workers.
#[utoipa::path(tag = "staff", responses((status = 200, body = Page<Worker>)))]
#[get("/workers")]
async fn list_workers(_staff: Staff, state: Data<State>) -> Result<Json<Page<Worker>>> {
    admin::workers(state.store()).await.map(whole)
}

/// Have a worker hand over its slots and take no more.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[post("/workers/{id}/drain")]
async fn drain_worker(staff: Staff, state: Data<State>, worker: Key<String>) -> Result<HttpResponse> {
    Ok(state.gate.drain_worker(&worker.0, &staff.0).await.map(done)?)
}

/// List every bot's slots: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "staff", params(StaffFilter, Paging), responses((status = 200, body = Page<Slot>)))]
#[get("/slots")]
async fn list_slots(
    _staff: Staff,
    state: Data<State>,
    Params(filter): Params<StaffFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Slot>>> {
    admin::find_slots(state.store(), &filter.q.unwrap_or_default(), &paging).await.map(Json)
}

/// Count all slots, and what waits in their queues.
#[utoipa::path(tag = "staff", responses((status = 200, body = SlotTotals)))]
#[get("/slots/totals")]
async fn count_slots(_staff: Staff, state: Data<State>) -> Result<Json<SlotTotals>> {
    admin::slot_totals(state.store()).await.map(Json)
}

/// Move a slot to a worker.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[post("/slots/{id}/move")]
async fn move_slot(staff: Staff, state: Data<State>, slot: Key<SlotId>, to: Json<SlotMove>) -> Result<HttpResponse> {
    admin::move_slot(&state.gate, &slot.0, to.worker.as_deref(), &staff.0).await.map(done)
}

/// Make a slot connect again.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[post("/slots/{id}/restart")]
async fn restart_slot(staff: Staff, state: Data<State>, slot: Key<SlotId>) -> Result<HttpResponse> {
    admin::restart_slot(&state.gate, &slot.0, &staff.0).await.map(done)
}

/// Raise a Discord bot's number of shards.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[put("/bots/{id}/shards")]
async fn raise_shards(
    staff: Staff,
    state: Data<State>,
    bot: Key<String>,
    count: Json<ShardCount>,
) -> Result<HttpResponse> {
    admin::raise_shards(&state.gate, &bot.0, count.shards, &staff.0).await.map(done)
}

/// List the shared budgets that were used lately, the tightest first: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "staff", params(Paging), responses((status = 200, body = Page<BudgetUse>)))]
#[get("/budgets")]
async fn list_budgets(
    _staff: Staff,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<BudgetUse>>> {
    let budgets = admin::budgets(&state.gate).await?;
    if window::is_paged(&paging) { wire::slice(budgets, &paging).map(Json) } else { Ok(whole(budgets)) }
}

/// List the tenants: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "staff", params(StaffFilter, Paging), responses((status = 200, body = Page<TenantOverview>)))]
#[get("/tenants")]
async fn list_tenants(
    _staff: Staff,
    state: Data<State>,
    Params(filter): Params<StaffFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<TenantOverview>>> {
    admin::find_tenants(state.store(), &filter.q.unwrap_or_default(), &paging).await.map(Json)
}

/// Stop a tenant's bots and make it read-only.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[post("/tenants/{id}/suspend")]
async fn suspend_tenant(staff: Staff, state: Data<State>, tenant: Key<String>) -> Result<HttpResponse> {
    Ok(state.gate.set_suspended(&tenant.0, true, &staff.0).await.map(done)?)
}

/// End a suspension.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[post("/tenants/{id}/resume")]
async fn resume_tenant(staff: Staff, state: Data<State>, tenant: Key<String>) -> Result<HttpResponse> {
    Ok(state.gate.set_suspended(&tenant.0, false, &staff.0).await.map(done)?)
}

/// Trace a guild or group to the tenants whose bots are or were in it.
#[utoipa::path(tag = "staff", responses((status = 200, body = Page<ChatTrace>)))]
#[get("/chats/{id}")]
async fn trace_chat(staff: Staff, state: Data<State>, chat: Key<Id>) -> Result<Json<Page<ChatTrace>>> {
    admin::trace(state.store(), chat.0, &staff.0).await.map(whole)
}

/// List what staff did, newest first.
#[utoipa::path(tag = "staff", params(Paging), responses((status = 200, body = Page<AuditEntry>)))]
#[get("/audit")]
async fn list_staff_audit(
    _staff: Staff,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<AuditEntry>>> {
    admin::audit(state.store(), &paging).await.map(Json)
}

fn whole<T>(items: Vec<T>) -> Json<Page<T>> {
    Json(Page { items, next: None })
}

fn done((): ()) -> HttpResponse {
    HttpResponse::NoContent().finish()
}
