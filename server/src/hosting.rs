//! The staff's routes for sign-up, quotas and the model on offer.

use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json},
};
use postern_api::{
    HostedModel, HostedModelSettings, Hosting, Invitation, IssuedInvitation, NewInvitation, Page, Paging, ProviderKind,
    QuotaReport, Quotas, Role, SignUp,
};
use postern_store::{hosting::Terms, providers};
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{
    auth::{Caller, Staff},
    error::{ApiError, Result},
    input::{self, Key, Params},
    invitations,
    state::State,
    tenant::quotas,
    wire,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(get_hosting)
        .service(put_hosting)
        .service(get_tenant_quotas)
        .service(put_tenant_quotas)
        .service(get_hosted_model)
        .service(put_hosted_model)
        .service(delete_hosted_model)
        .service(list_staff_invitations)
        .service(create_staff_invitation)
        .service(revoke_staff_invitation);
}

/// See who may sign up, and the default quotas.
#[utoipa::path(tag = "staff", responses((status = 200, body = Hosting)))]
#[get("/hosting")]
async fn get_hosting(_staff: Staff, state: Data<State>) -> Result<Json<Hosting>> {
    let terms = state.store().terms().await?;
    let sign_up = if terms.by_invitation { SignUp::Invitation } else { SignUp::Open };
    Ok(Json(Hosting { sign_up, quotas: quotas::describe(terms.quotas) }))
}

/// Choose who may sign up, and the default quotas.
#[utoipa::path(tag = "staff", responses((status = 200, body = Hosting)))]
#[put("/hosting")]
async fn put_hosting(staff: Staff, state: Data<State>, hosting: Json<Hosting>) -> Result<Json<Hosting>> {
    let terms =
        Terms { by_invitation: hosting.sign_up == SignUp::Invitation, quotas: quotas::checked(&hosting.quotas)? };
    state.store().set_terms(terms, &staff.0).await?;
    Ok(hosting)
}

/// See a tenant's quotas, and how much of each is used.
#[utoipa::path(tag = "staff", responses((status = 200, body = QuotaReport)))]
#[get("/tenants/{id}/quotas")]
async fn get_tenant_quotas(_staff: Staff, state: Data<State>, tenant: Key<String>) -> Result<Json<QuotaReport>> {
    state.store().tenant(&tenant.0).await?.ok_or_else(|| ApiError::not_found("tenant"))?;
    quotas::report(&state, &tenant.0).await
}

/// Give a tenant quotas in place of the defaults.
#[utoipa::path(tag = "staff", responses((status = 200, body = QuotaReport)))]
#[put("/tenants/{id}/quotas")]
async fn put_tenant_quotas(
    staff: Staff,
    state: Data<State>,
    tenant: Key<String>,
    overrides: Json<Quotas>,
) -> Result<Json<QuotaReport>> {
    if !state.store().set_quota_overrides(&tenant.0, quotas::checked(&overrides)?, &staff.0).await? {
        return Err(ApiError::not_found("tenant"));
    }
    quotas::report(&state, &tenant.0).await
}

/// Get the model on offer, without its key.
#[utoipa::path(tag = "staff", responses((status = 200, body = HostedModel)))]
#[get("/model")]
async fn get_hosted_model(_staff: Staff, state: Data<State>) -> Result<Json<HostedModel>> {
    hosted_model(&state).await
}

/// Offer a model to every tenant that has a token quota. A new URL erases the saved key.
#[utoipa::path(tag = "staff", responses((status = 200, body = HostedModel)))]
#[put("/model")]
async fn put_hosted_model(
    staff: Staff,
    state: Data<State>,
    new: Json<HostedModelSettings>,
) -> Result<Json<HostedModel>> {
    let kind = match new.kind {
        ProviderKind::Openai => "openai",
        ProviderKind::Anthropic => "anthropic",
        _ => return Err(ApiError::invalid("invalid_body", "`kind` is `openai` or `anthropic`")),
    };
    let models: Vec<_> =
        new.models.iter().map(|model| input::label(model).map(str::to_owned)).collect::<Result<_>>()?;
    if models.is_empty() {
        return Err(ApiError::invalid("invalid_body", "`models` must name at least one model that tenants may use"));
    }
    let (url, key) = (state.gate.egress.check_url(&new.base_url)?, input::secret("api_key", new.api_key.as_deref())?);
    let settings = providers::Settings { kind, base_url: url.as_str().trim_end_matches('/'), api_key: key.as_ref() };
    state.store().put_hosted_model(settings, &models, &staff.0).await?;
    hosted_model(&state).await
}

/// End the offer. Agents that use the model stop answering.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[delete("/model")]
async fn delete_hosted_model(staff: Staff, state: Data<State>) -> Result<HttpResponse> {
    let deleted = state.store().delete_hosted_model(&staff.0).await?;
    deleted.then(|| HttpResponse::NoContent().finish()).ok_or_else(|| ApiError::not_found("model on offer"))
}

/// List the open invitations to create a tenant, newest first.
#[utoipa::path(tag = "staff", params(Paging), responses((status = 200, body = Page<Invitation>)))]
#[get("/invitations")]
async fn list_staff_invitations(
    _staff: Staff,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Invitation>>> {
    invitations::list(&state, None, &paging).await
}

/// Invite someone to create a tenant.
#[utoipa::path(tag = "staff", responses((status = 201, body = IssuedInvitation)))]
#[post("/invitations")]
async fn create_staff_invitation(
    staff: Staff,
    caller: Caller,
    state: Data<State>,
    new: Json<NewInvitation>,
) -> Result<HttpResponse> {
    if new.role != Role::Admin {
        return Err(ApiError::invalid("invalid_body", "whoever creates a tenant is its admin, so `role` is `admin`"));
    }
    invitations::create(&state, None, (&caller, &staff.0), &new).await
}

/// Revoke an invitation to create a tenant.
#[utoipa::path(tag = "staff", responses((status = 204)))]
#[delete("/invitations/{id}")]
async fn revoke_staff_invitation(staff: Staff, state: Data<State>, id: Key<String>) -> Result<HttpResponse> {
    invitations::revoke(&state, None, &id.0, &staff.0).await
}

async fn hosted_model(state: &State) -> Result<Json<HostedModel>> {
    let offer = state.store().hosted_model().await?.ok_or_else(|| ApiError::not_found("model on offer"))?;
    let (kind, has_key) = (wire::word(&offer.provider.kind)?, offer.provider.has_key());
    Ok(Json(HostedModel { kind, base_url: offer.provider.base_url, has_key, models: offer.models }))
}
