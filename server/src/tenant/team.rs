//! A tenant's people and invitations.

use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json},
};
use postern_api::{Invitation, IssuedInvitation, NewInvitation, Page, Paging, RoleChange, TeamMember};
use postern_store::accounts::{Role, TeamChange};

use crate::{
    auth::{Admin, Member, Viewer},
    error::{ApiError, Result},
    input::{Key, Params},
    invitations,
    state::State,
    wire,
};

/// List the tenant's people.
#[utoipa::path(tag = "team", params(Paging), responses((status = 200, body = Page<TeamMember>)))]
#[get("/members")]
pub async fn list_members(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<TeamMember>>> {
    let mut members = Vec::new();
    // The operator's id is no row id, but sorts last, and so is no page's cursor.
    for member in state.store().team(&viewer.tenant, wire::id_cursor(&paging)?, wire::rows_for(&paging)).await? {
        let identities = state.store().identities(&member.id).await?;
        let identities = identities.iter().map(|id| wire::word(id)).collect::<Result<_>>()?;
        members.push(TeamMember { id: member.id, name: member.name, role: wire::role(member.role), identities });
    }
    Ok(Json(wire::page(members, &paging, |member| member.id.clone())))
}

/// Change a member's role, unless they are the last admin.
#[utoipa::path(tag = "team", responses((status = 204)))]
#[put("/members/{id}")]
pub async fn set_member_role(
    admin: Admin,
    state: Data<State>,
    user: Key<String>,
    new: Json<RoleChange>,
) -> Result<HttpResponse> {
    change(&admin, &state, &user.0, Some(wire::stored_role(new.role))).await
}

/// Remove a member with their API tokens, unless they are the last admin. Below admin, a person can only leave.
#[utoipa::path(tag = "team", responses((status = 204)))]
#[delete("/members/{id}")]
pub async fn remove_member(viewer: Viewer, state: Data<State>, user: Key<String>) -> Result<HttpResponse> {
    let leaves = user.0 == viewer.caller.user.id && viewer.caller.token_id().is_none();
    if !leaves {
        if viewer.role < Role::Admin {
            return Err(ApiError::forbidden("only an admin may remove someone else"));
        }
        viewer.check_active()?;
    }
    change(&viewer, &state, &user.0, None).await
}

/// List the open invitations, newest first.
#[utoipa::path(tag = "team", params(Paging), responses((status = 200, body = Page<Invitation>)))]
#[get("/invitations")]
pub async fn list_invitations(
    admin: Admin,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Invitation>>> {
    invitations::list(&state, Some(&admin.tenant), &paging).await
}

/// Make a link that lets one person join.
#[utoipa::path(tag = "team", responses((status = 201, body = IssuedInvitation)))]
#[post("/invitations")]
pub async fn create_invitation(admin: Admin, state: Data<State>, new: Json<NewInvitation>) -> Result<HttpResponse> {
    invitations::create(&state, Some(&admin.tenant), (&admin.caller, &admin.actor()), &new).await
}

/// Revoke an invitation.
#[utoipa::path(tag = "team", responses((status = 204)))]
#[delete("/invitations/{id}")]
pub async fn revoke_invitation(admin: Admin, state: Data<State>, id: Key<String>) -> Result<HttpResponse> {
    invitations::revoke(&state, Some(&admin.tenant), &id.0, &admin.actor()).await
}

async fn change(by: &Member, state: &State, user: &str, role: Option<Role>) -> Result<HttpResponse> {
    match state.store().change_member(&by.tenant, user, role, &by.actor()).await? {
        TeamChange::Done => Ok(HttpResponse::NoContent().finish()),
        TeamChange::NoSuchMember => Err(ApiError::not_found("member")),
        TeamChange::LastAdmin => {
            Err(ApiError::conflict("last_admin", "a tenant needs an admin; make someone else one first"))
        }
    }
}
