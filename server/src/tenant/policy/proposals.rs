//! Editors' widenings, which wait for an admin.

use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json},
};
use postern_api::{
    Page, Paging, Proposal, ProposalDecision, ProposalDetail, ProposalFilter, ProposalState, WorkingDraft,
};
use postern_cluster::Notice;
use postern_store::hosting::proposals::{self, MOST_PENDING, State as Stage};

use super::drafts;
use crate::{
    auth::{Admin, Editor, Member, Viewer},
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
    wire,
};

const LONGEST_NOTE: usize = 2000;

/// List the proposals, newest first.
#[utoipa::path(tag = "drafts", params(ProposalFilter, Paging), responses((status = 200, body = Page<Proposal>)))]
#[get("/proposals")]
pub async fn list_proposals(
    viewer: Viewer,
    state: Data<State>,
    Params(filter): Params<ProposalFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Proposal>>> {
    let rows = state
        .store()
        .proposals(&viewer.tenant, filter.pending, wire::id_cursor(&paging)?, wire::rows_for(&paging))
        .await?;
    let proposals = rows.into_iter().map(|row| describe(row, &viewer));
    Ok(Json(wire::page(proposals.collect(), &paging, |proposal| proposal.id.clone())))
}

/// Get a proposal with its draft, to review and replay.
#[utoipa::path(tag = "drafts", responses((status = 200, body = ProposalDetail)))]
#[get("/proposals/{id}")]
pub async fn get_proposal(viewer: Viewer, state: Data<State>, id: Key<String>) -> Result<Json<ProposalDetail>> {
    let row = saved(&viewer, &state, &id.0).await?;
    Ok(Json(ProposalDetail { draft: wire::json(&row.draft)?, proposal: describe(row, &viewer) }))
}

/// Publish a pending proposal, merged with the revision in force, or reject it.
#[utoipa::path(tag = "drafts", responses((status = 200, body = Proposal)))]
#[post("/proposals/{id}/decision")]
pub async fn decide_proposal(
    admin: Admin,
    state: Data<State>,
    id: Key<String>,
    decision: Json<ProposalDecision>,
) -> Result<Json<Proposal>> {
    let note = decision.note.as_deref().map(str::trim).filter(|note| !note.is_empty());
    if note.is_some_and(|note| note.chars().count() > LONGEST_NOTE) {
        return Err(ApiError::invalid("invalid_body", format!("`note` has at most {LONGEST_NOTE} characters")));
    }
    let _lane = state.lanes.enter(&admin.tenant).await;
    let row =
        Some(saved(&admin, &state, &id.0).await?).filter(|row| row.state == Stage::Pending).ok_or_else(not_pending)?;
    let end = if decision.approve {
        let (draft, summary) = (wire::json(&row.draft)?, format!("{} (proposed by {})", row.summary, row.author));
        let published = drafts::publish(&admin, &state, &draft, Some(decision.reviewed), &summary).await??;
        (Stage::Approved, Some(published.revision))
    } else {
        (Stage::Rejected, None)
    };
    settle(&admin, &state, &row, end, note).await?;
    Ok(Json(describe(saved(&admin, &state, &id.0).await?, &admin)))
}

/// Take back one's own pending proposal.
#[utoipa::path(tag = "drafts", responses((status = 204)))]
#[delete("/proposals/{id}")]
pub async fn withdraw_proposal(editor: Editor, state: Data<State>, id: Key<String>) -> Result<HttpResponse> {
    let _lane = state.lanes.enter(&editor.tenant).await;
    let row = saved(&editor, &state, &id.0).await?;
    if row.author_id != editor.caller.user.id {
        return Err(ApiError::forbidden("only its author may withdraw a proposal; an admin can reject it"));
    }
    settle(&editor, &state, &row, (Stage::Withdrawn, None), None).await?;
    Ok(HttpResponse::NoContent().finish())
}

pub async fn create(author: &Member, state: &State, draft: &WorkingDraft, summary: &str) -> Result<Proposal> {
    let draft = postern_gate::to_json(draft);
    state.gate.check_storage_quota(&author.tenant, draft.len()).await?;
    let id = state.store().propose((&author.tenant, &author.caller.user.id), summary, &draft, &author.actor()).await?;
    let id = id.ok_or_else(|| {
        ApiError::conflict(
            "too_many_proposals",
            format!("{MOST_PENDING} proposals already wait; an admin must decide some first"),
        )
    })?;
    announce(author, state).await;
    Ok(describe(saved(author, state, &id).await?, author))
}

async fn settle(
    by: &Member,
    state: &State,
    row: &proposals::Proposal,
    end: (Stage, Option<i64>),
    note: Option<&str>,
) -> Result<()> {
    state.store().settle_proposal(row, end, note, &by.actor()).await?.then_some(()).ok_or_else(not_pending)?;
    announce(by, state).await;
    Ok(())
}

async fn announce(by: &Member, state: &State) {
    state.gate.cluster.publish(Notice::Tasks { tenant: by.tenant.clone() }).await;
}

async fn saved(member: &Member, state: &State, id: &str) -> Result<proposals::Proposal> {
    state.store().proposal(&member.tenant, id).await?.ok_or_else(|| ApiError::not_found("proposal"))
}

fn not_pending() -> ApiError {
    ApiError::conflict("not_pending", "this proposal has already been decided or withdrawn")
}

fn describe(row: proposals::Proposal, reader: &Member) -> Proposal {
    Proposal {
        id: row.id,
        state: match row.state {
            Stage::Pending => ProposalState::Pending,
            Stage::Approved => ProposalState::Approved,
            Stage::Rejected => ProposalState::Rejected,
            Stage::Withdrawn => ProposalState::Withdrawn,
        },
        author: row.author,
        own: row.author_id == reader.caller.user.id,
        summary: row.summary,
        created_at: wire::time(row.created_at),
        decided_by: row.decided_by,
        note: row.note,
        revision: row.revision,
    }
}
