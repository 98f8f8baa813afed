//! Approvals, as an admin sees and decides them.

use actix_web::{
    get,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use postern_api::{
    Approval, ApprovalDecision, ApprovalFilter, ApprovalStage, Card, CardKind, CardState, Page, Paging, ShownCall,
};
use postern_gate::GateError;
use postern_store::{
    cards::{self, Kind, Shown},
    now,
};

use crate::{
    auth::Admin,
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
    wire,
};

/// List the approvals that are pending, or the rest, newest first.
#[utoipa::path(tag = "tasks", params(ApprovalFilter, Paging), responses((status = 200, body = Page<Approval>)))]
#[get("/approvals")]
pub async fn list_approvals(
    admin: Admin,
    state: Data<State>,
    Params(filter): Params<ApprovalFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Approval>>> {
    let (pending, limit) = (filter.state == ApprovalStage::Pending, wire::rows_for(&paging).into());
    let rows = state.store().approvals(&admin.tenant, pending, wire::id_cursor(&paging)?, limit).await?;
    let Page { items: rows, next } = wire::page(rows, &paging, |card| card.id.clone());
    let mut items = Vec::new();
    for card in rows {
        items.extend(with_its_task(&state, card).await?);
    }
    Ok(Json(Page { items, next }))
}

/// Approve or deny a pending approval, in place of whoever its card asks.
#[utoipa::path(tag = "tasks", responses((status = 200, body = Approval)))]
#[post("/approvals/{id}/decision")]
pub async fn decide_approval(
    admin: Admin,
    state: Data<State>,
    Key(id): Key<String>,
    decision: Json<ApprovalDecision>,
) -> Result<Json<Approval>> {
    let correction = decision.correction.as_deref();
    let card = match state.gate.decide_as_admin(&admin.tenant, &id, decision.approve, correction, &admin.actor()).await
    {
        Err(GateError::Refused(why)) => {
            let card = state.store().card(&admin.tenant, &id).await?;
            return Err(match card.map(|card| card.state_at(now())) {
                None | Some(cards::State::Pending) => ApiError::invalid("invalid_body", why),
                Some(_) => ApiError::new(StatusCode::CONFLICT, "not_pending", why),
            });
        }
        decided => decided?,
    };
    with_its_task(&state, card).await?.map(Json).ok_or_else(|| ApiError::not_found("approval"))
}

/// `None` if its requester has just forgotten the task.
async fn with_its_task(state: &State, card: cards::Model) -> Result<Option<Approval>> {
    let Some(task) = state.store().task(&card.tenant_id, &card.task_id).await? else { return Ok(None) };
    Ok(Some(Approval {
        card: describe(card)?,
        task: task.id,
        bot: task.bot,
        requester: wire::word(&task.requester)?,
        requester_name: task.requester_name,
        place: task.place,
    }))
}

pub(super) fn describe(card: cards::Model) -> Result<Card> {
    let kind = match card.kind {
        Kind::Ask => CardKind::Ask,
        Kind::Review => CardKind::Review,
        Kind::Loan => CardKind::Loan,
        Kind::Question => CardKind::Question,
        Kind::Outcome => CardKind::Outcome,
    };
    let state = match card.state_at(now()) {
        cards::State::Pending => CardState::Pending,
        cards::State::Approved => CardState::Approved,
        cards::State::Denied => CardState::Denied,
        cards::State::Answered => CardState::Answered,
        cards::State::Expired => CardState::Expired,
        cards::State::Withdrawn => CardState::Withdrawn,
    };
    // Calls that can't be read must not pass for none.
    let calls = wire::json::<Vec<Shown>>(&card.calls)?
        .into_iter()
        .map(|Shown { tool, capability, arguments, subject }| ShownCall { tool, capability, arguments, subject });
    let (answer, correction) = if kind == CardKind::Question { (card.answer, None) } else { (None, card.answer) };
    Ok(Card {
        id: card.id,
        kind,
        state,
        calls: calls.collect(),
        undelivered: card.undelivered,
        decider: card.decided_by_name.filter(|_| state != CardState::Expired),
        correction,
        answer,
        created_at: wire::time(card.created_at),
        expires_at: wire::time(card.expires_at),
        decided_at: card.decided_at.map(wire::time),
    })
}
