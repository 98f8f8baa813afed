//! Export, erasure and deletion.

use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json},
};
use futures_util::stream;
use postern_api::{Erasure, TenantDeletion};
use postern_policy::Id;
use postern_store::hosting::ExportCursor;

use super::quotas::host_hider;
use crate::{
    auth::Admin,
    download,
    error::{ApiError, Result},
    input::Key,
    state::State,
};

const KEPT: [&str; 4] = [
    "The policy, its history and proposals keep every mention of this person, so that a block stays a block.",
    "The audit log keeps what was done by or to them, and this erasure, for 400 days.",
    "What other people and the agent wrote about them in shared chats stays for up to 30 days.",
    "Their messages stay on the platform, and with the model providers that received them.",
];

/// Export all of the tenant's data as JSON lines, without secrets. The last line is `{"end":true}`.
#[utoipa::path(tag = "data", responses((status = 200, body = String, content_type = "application/jsonl")))]
#[get("/export")]
pub async fn export_tenant(admin: Admin, state: Data<State>) -> Result<HttpResponse> {
    admin.count_scan(&state).await?;
    state.store().record_audit(admin.actor().did(Some(&admin.tenant), "tenant.export", "", "")).await?;
    let parts = stream::try_unfold(Some((state, admin, ExportCursor::default())), async |export| {
        let Some((state, admin, mut cursor)) = export else { return Ok(None) };
        Ok(Some(match state.store().export_part(&admin.tenant, &mut cursor).await? {
            Some(lines) => (host_hider(&state).await?(lines).into(), Some((state, admin, cursor))),
            None => ("{\"end\":true}\n".into(), None),
        }))
    });
    Ok(download::file("postern.jsonl", "application/jsonl", parts))
}

/// Erase what the tenant holds of one chat user.
#[utoipa::path(tag = "data", responses((status = 200, body = Erasure)))]
#[delete("/people/{id}")]
pub async fn erase_person(admin: Admin, state: Data<State>, Key(person): Key<Id>) -> Result<Json<Erasure>> {
    if !person.is_user() {
        return Err(ApiError::invalid("invalid_id", format!("`{person}` is no user, like `discord:user:123`")));
    }
    admin.count_scan(&state).await?;
    let erased = state.gate.erase_person(&admin.tenant, person, &admin.actor()).await?;
    Ok(Json(Erasure { erased, kept: KEPT.map(str::to_owned).into() }))
}

/// Delete the tenant for good, with its bots and all of its data.
#[utoipa::path(tag = "data", responses((status = 204)))]
#[post("/deletion")]
pub async fn delete_tenant(admin: Admin, state: Data<State>, proof: Json<TenantDeletion>) -> Result<HttpResponse> {
    let tenant = state.store().tenant(&admin.tenant).await?.ok_or_else(|| ApiError::not_found("tenant"))?;
    if proof.name.trim() != tenant.name {
        return Err(ApiError::invalid("invalid_body", "`name` must be this tenant's name, to show that you mean it"));
    }
    state.gate.delete_tenant(&admin.tenant, &admin.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}
