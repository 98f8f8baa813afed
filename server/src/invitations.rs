//! Invitations, as tenants and staff make them and as their guests accept them.

use actix_web::{
    HttpResponse,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use postern_api::{
    Invitation, InvitationOffer, InvitationToken, IssuedInvitation, NewInvitation, Page, Paging, Tenant,
};
use postern_store::{Actor, DAY, accounts, now};
use secrecy::ExposeSecret;

use crate::{
    account,
    auth::{Caller, Credential},
    error::{ApiError, Result},
    input::label,
    state::State,
    wire,
};

/// Of one tenant. The staff's have no limit.
const MOST_OPEN: u32 = 1000;

/// See what an invitation offers. Its token is all the proof that this needs.
#[utoipa::path(tag = "team", security(()), responses((status = 200, body = InvitationOffer)))]
#[post("/invitations/offer")]
pub async fn invitation_offer(state: Data<State>, sent: Json<InvitationToken>) -> Result<Json<InvitationOffer>> {
    let accounts::Invitation { tenant_name, role, made_by, expires_at, .. } = opened_by(&state, &sent).await?;
    Ok(Json(InvitationOffer { tenant_name, role: wire::role(role), made_by, expires_at: wire::time(expires_at) }))
}

/// Use an invitation up: join its tenant or, with one of the staff's, create one. It needs a session.
#[utoipa::path(tag = "team", responses((status = 200, body = Tenant)))]
#[post("/invitations/accept")]
pub async fn accept_invitation(
    caller: Caller,
    state: Data<State>,
    sent: Json<InvitationToken>,
) -> Result<Json<Tenant>> {
    caller.check_session()?;
    account::check_room(&caller)?;
    let invitation = opened_by(&state, &sent).await?;
    let name = match (&invitation.tenant_name, &sent.tenant_name) {
        (Some(name), _) => name,
        (None, Some(name)) => label(name)?,
        (None, None) => {
            return Err(ApiError::invalid(
                "invalid_body",
                "this invitation creates a tenant, and needs its `tenant_name`",
            ));
        }
    };
    let joined = state.store().accept_invitation(&invitation, &caller.user, name, &caller.actor()).await?;
    joined.map(account::tenant).map(Json).ok_or_else(spent)
}

/// Makes an invitation into `tenant` or, with none, to create one.
pub async fn create(
    state: &State,
    tenant: Option<&str>,
    (maker, actor): (&Caller, &Actor),
    new: &NewInvitation,
) -> Result<HttpResponse> {
    let days = Some(new.days.unwrap_or(7)).filter(|days| (1..=30).contains(days));
    let days = days.ok_or_else(|| ApiError::invalid("invalid_body", "`days` is from 1 to 30"))?;
    let note = if new.note.trim().is_empty() { "" } else { label(&new.note)? };
    if tenant.is_some() && state.store().invitations(tenant, None, MOST_OPEN).await?.len() >= MOST_OPEN as usize {
        let detail = format!("a tenant has at most {MOST_OPEN} open invitations; revoke one first");
        return Err(ApiError::conflict("too_many_invitations", detail));
    }
    // What a token makes ends no later than it does.
    let latest = match &maker.credential {
        Credential::Token(token) => token.expires_at,
        Credential::Session => None,
    };
    let expires_at = (now() + i64::from(days) * DAY).min(latest.unwrap_or(i64::MAX));
    let (role, maker) = (wire::stored_role(new.role), (maker.user.id.as_str(), maker.token_id()));
    let issued = state.store().invite(accounts::NewInvitation { tenant, role, note, maker, expires_at }, actor).await?;
    let mut url = state.origin.clone();
    url.set_path("/invite");
    // A browser sends the fragment to no server, so it reaches no access log.
    url.set_fragment(Some(issued.secret.expose_secret()));
    Ok(HttpResponse::Created().json(IssuedInvitation {
        id: issued.id,
        url: url.into(),
        expires_at: wire::time(expires_at),
    }))
}

/// The open invitations of a tenant, or of the staff.
pub async fn list(state: &State, tenant: Option<&str>, paging: &Paging) -> Result<Json<Page<Invitation>>> {
    let rows = state.store().invitations(tenant, wire::id_cursor(paging)?, wire::rows_for(paging)).await?;
    let invitations = rows.into_iter().map(|row| Invitation {
        id: row.id,
        role: wire::role(row.role),
        note: row.note,
        made_by: row.made_by,
        expires_at: wire::time(row.expires_at),
    });
    Ok(Json(wire::page(invitations.collect(), paging, |invitation| invitation.id.clone())))
}

/// Revokes an invitation of a tenant, or of the staff.
pub async fn revoke(state: &State, tenant: Option<&str>, id: &str, actor: &Actor) -> Result<HttpResponse> {
    let revoked = state.store().revoke_invitation(tenant, id, actor).await?;
    revoked.then(|| HttpResponse::NoContent().finish()).ok_or_else(|| ApiError::not_found("invitation"))
}

async fn opened_by(state: &State, sent: &InvitationToken) -> Result<accounts::Invitation> {
    state.store().invitation(sent.token.trim(), now()).await?.ok_or_else(spent)
}

fn spent() -> ApiError {
    let detail = "this invitation was used, revoked or has expired; ask for another";
    ApiError::new(StatusCode::BAD_REQUEST, "invitation_invalid", detail)
}
