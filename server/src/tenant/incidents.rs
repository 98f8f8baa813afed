//! Trouble, as its tenant is told of it.

use actix_web::{
    get,
    web::{Data, Json},
};
use postern_api::{Incident, Page};

use super::quotas::host_hider;
use crate::{auth::Viewer, error::Result, state::State, wire};

const MOST_INCIDENTS: u64 = 200;

/// List the latest incidents: model failures, refused replies, gaps, hook errors and sampling.
#[utoipa::path(tag = "activity", responses((status = 200, body = Page<Incident>)))]
#[get("/incidents")]
pub async fn list_incidents(viewer: Viewer, state: Data<State>) -> Result<Json<Page<Incident>>> {
    let hide_host = host_hider(&state).await?;
    let incidents = state.store().incidents(&viewer.tenant, MOST_INCIDENTS).await?.into_iter().map(|row| Incident {
        at: wire::time(row.last_at),
        bot: row.bot,
        kind: row.code,
        detail: hide_host(row.message),
        count: row.count,
    });
    Ok(Json(incidents.collect()))
}
