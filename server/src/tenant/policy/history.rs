//! A policy's revisions.

use actix_web::{
    HttpRequest, get,
    web::{self, Data, Json},
};
use chrono::Utc;
use postern_api::{Comparison, Page, Paging, Revision, RevisionInfo};
use postern_policy::{Policy, diff};
use postern_store::revisions::{self, Heading};

use super::hunks;
use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    input::{Key, Params, segment},
    state::State,
    wire,
};

/// List the revisions, newest first.
#[utoipa::path(tag = "policy", params(Paging), responses((status = 200, body = Page<RevisionInfo>)))]
#[get("/revisions")]
pub async fn list_revisions(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<RevisionInfo>>> {
    let before = paging.cursor.as_deref().map(str::parse).transpose();
    let before = before.map_err(|_| ApiError::bad_parameter("cursor", "it is no page's `next`"))?;
    let headings = state.store().revisions(&viewer.tenant, before, wire::rows_for(&paging)).await?;
    Ok(Json(wire::page(headings.into_iter().map(describe).collect(), &paging, |info| info.revision.to_string())))
}

/// Get a revision.
#[utoipa::path(tag = "policy", responses((status = 200, body = Revision)))]
#[get("/revisions/{id}")]
pub async fn get_revision(viewer: Viewer, state: Data<State>, number: Key<i64>) -> Result<Json<Revision>> {
    let row = state.store().revision(&viewer.tenant, number.0).await?.ok_or_else(|| ApiError::not_found("revision"))?;
    let revisions::Model { number, text, author, summary, widens, created_at, .. } = row;
    Ok(Json(Revision { info: describe(Heading { number, author, summary, widens, created_at }), text }))
}

/// See what changed from one revision to another. Revision 0 is what a tenant starts from.
#[utoipa::path(tag = "policy", responses((status = 200, body = Comparison)))]
#[get("/revisions/{from}/diff/{to}")]
pub async fn compare_revisions(viewer: Viewer, state: Data<State>, request: HttpRequest) -> Result<Json<Comparison>> {
    let old = state.gate.revision_text(&viewer.tenant, segment(&request, "from")?).await?;
    let new = state.gate.revision_text(&viewer.tenant, segment(&request, "to")?).await?;
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let comparison = web::block(move || {
        // A revision that this release can't compile serves nobody.
        let compiled = |text| Policy::compile(text).unwrap_or_else(|_| Policy::empty());
        Comparison { diff: diff(&compiled(&old), &compiled(&new), Utc::now()), hunks: hunks::between(&old, &new) }
    });
    Ok(Json(comparison.await?))
}

fn describe(Heading { number, author, summary, widens, created_at }: Heading) -> RevisionInfo {
    RevisionInfo { revision: number, author, summary, at: wire::time(created_at), widens }
}
