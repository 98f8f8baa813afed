//! The caller and their tenants.

use actix_web::{
    HttpResponse, delete, get,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use postern_api::{Me, NewTenant, Tenant};
use postern_policy::Id;
use postern_store::accounts::Membership;

use crate::{
    auth::{Caller, Credential, signed_out},
    error::{ApiError, Result},
    input::{Key, label},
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
        may_create_tenant: caller.token_id().is_none() && sign_up_is_open(&caller, &state).await?,
        id: caller.user.id,
        name: caller.user.name,
        identities: identities.iter().map(|id| wire::word(id)).collect::<Result<_>>()?,
        staff: caller.user.staff,
        tenants: caller.memberships.into_iter().map(tenant).collect(),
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
    if !sign_up_is_open(&caller, &state).await? {
        let detail = "this installation takes new tenants by invitation; ask its staff for one";
        return Err(ApiError::new(StatusCode::FORBIDDEN, "sign_up_closed", detail));
    }
    check_room(&caller)?;
    let membership = state.store().create_tenant_for(&caller.user, label(&new.name)?, &caller.actor()).await?;
    Ok(HttpResponse::Created().json(tenant(membership)))
}

/// Unlink one of the caller's platform accounts, unless it is their last. It needs a session.
#[utoipa::path(tag = "account", responses((status = 204)))]
#[delete("/me/identities/{id}")]
pub async fn unlink_identity(caller: Caller, state: Data<State>, id: Key<Id>) -> Result<HttpResponse> {
    caller.check_session()?;
    let identity = id.0.to_string();
    if !state.store().identities(&caller.user.id).await?.contains(&identity) {
        return Err(ApiError::not_found("linked account"));
    }
    let unlinked = state.store().unlink_identity(&caller.user, &identity).await?;
    let last = || ApiError::conflict("last_identity", "this is your only way to sign in; link another account first");
    unlinked.then(|| HttpResponse::NoContent().finish()).ok_or_else(last)
}

/// End every session of the caller's. Their API tokens stay. It needs a session.
#[utoipa::path(tag = "account", responses((status = 204)))]
#[delete("/me/sessions")]
pub async fn sign_out_everywhere(caller: Caller, state: Data<State>) -> Result<HttpResponse> {
    caller.check_session()?;
    state.store().end_sessions_of(&caller.user.id).await?;
    Ok(signed_out(&state))
}

/// Refuses one more tenant to someone who has the most.
pub fn check_room(caller: &Caller) -> Result<()> {
    if caller.memberships.len() >= MOST_TENANTS {
        return Err(ApiError::conflict(
            "too_many_tenants",
            format!("one person can have at most {MOST_TENANTS} tenants"),
        ));
    }
    Ok(())
}

async fn sign_up_is_open(caller: &Caller, state: &State) -> Result<bool> {
    Ok(caller.user.staff || !state.store().terms().await?.by_invitation)
}

pub fn tenant(Membership { tenant_id, tenant_name, suspended, role }: Membership) -> Tenant {
    Tenant { id: tenant_id, name: tenant_name, role: wire::role(role), suspended }
}
