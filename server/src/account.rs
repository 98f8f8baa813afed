//! The caller and their tenants.

use actix_web::{
    HttpResponse, get,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use postern_api::{Me, NewTenant, Tenant};
use postern_store::accounts::Membership;

use crate::{
    auth::{Caller, Credential},
    error::{ApiError, Result},
    input::label,
    state::State,
    wire,
};

/// Anyone with a platform account can sign in, so what they can create is bounded.
const MOST_TENANTS: usize = 50;

/// Describe the caller.
#[utoipa::path(tag = "account", responses((status = 200, body = Me)))]
#[get("/me")]
pub async fn me(caller: Caller, state: Data<State>) -> Result<Json<Me>> {
    let identities = state.store().identities(&caller.user.id).await?;
    Ok(Json(Me {
        id: caller.user.id,
        name: caller.user.name,
        identities: identities.iter().map(|id| wire::word(id)).collect::<Result<_>>()?,
        staff: caller.user.staff,
        tenants: caller.memberships.into_iter().map(tenant).collect(),
        may_create_tenant: true,
        sandbox: state.sandbox.is_some(),
        webhooks: state.gate.public_url.is_some(),
    }))
}

/// Create a tenant, with the caller as its admin. It needs a session.
#[utoipa::path(tag = "account", responses((status = 201, body = Tenant)))]
#[post("/tenants")]
pub async fn create_tenant(caller: Caller, state: Data<State>, new: Json<NewTenant>) -> Result<HttpResponse> {
    if let Credential::Token(_) = caller.credential {
        return Err(ApiError::forbidden("an API token works in its own tenant alone; sign in to create another"));
    }
    if caller.memberships.len() >= MOST_TENANTS {
        let detail = format!("one person can have at most {MOST_TENANTS} tenants");
        return Err(ApiError::new(StatusCode::CONFLICT, "too_many_tenants", detail));
    }
    let membership = state.store().create_tenant_for(&caller.user, label(&new.name)?, &caller.actor()).await?;
    Ok(HttpResponse::Created().json(tenant(membership)))
}

fn tenant(Membership { tenant_id, tenant_name, suspended, role }: Membership) -> Tenant {
    Tenant { id: tenant_id, name: tenant_name, role: wire::role(role), suspended }
}
