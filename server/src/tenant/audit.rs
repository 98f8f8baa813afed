//! A tenant's audit log.

use actix_web::{
    HttpResponse, get,
    web::{Data, Json},
};
use postern_api::{AuditEntry, Page, Paging};

use crate::{auth::Viewer, download, error::Result, input::Params, state::State, wire};

/// List changes, newest first, with those that staff made to this tenant.
#[utoipa::path(tag = "activity", params(Paging), responses((status = 200, body = Page<AuditEntry>)))]
#[get("/audit")]
pub async fn list_audit(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<AuditEntry>>> {
    audit_page(&viewer, &state, paging).await.map(Json)
}

/// Download the audit log, newest first.
#[utoipa::path(tag = "activity", responses((status = 200, body = String, content_type = "text/csv")))]
#[get("/audit.csv")]
pub async fn download_audit(viewer: Viewer, state: Data<State>) -> Result<HttpResponse> {
    viewer.count_scan(&state).await?;
    let fetch = async move |paging| audit_page(&viewer, &state, paging).await;
    download::csv("audit.csv", ["at", "actor", "action", "subject", "detail"], fetch, |row| {
        [row.at.to_rfc3339(), row.actor, row.action, row.subject, row.detail]
    })
    .await
}

async fn audit_page(viewer: &Viewer, state: &State, paging: Paging) -> Result<Page<AuditEntry>> {
    let mut rows =
        state.store().audit(&viewer.tenant, wire::id_cursor(&paging)?, wire::rows_for(&paging).into()).await?;
    // Which of the staff it was is in their own log.
    rows.iter_mut().filter(|row| row.by_staff).for_each(|row| "Staff".clone_into(&mut row.actor));
    Ok(wire::audit_page(rows, &paging))
}
