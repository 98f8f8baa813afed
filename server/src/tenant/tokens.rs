//! API tokens.

use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json},
};
use postern_api::{ApiToken, IssuedApiToken, NewApiToken, Page};
use postern_store::accounts::{self, NewToken, Role};
use secrecy::ExposeSecret;

use crate::{
    auth::{Credential, Member, Viewer},
    error::{ApiError, Result},
    input::{Key, expiry, label},
    state::State,
    wire,
};

/// List the caller's API tokens; for an admin, everyone's.
#[utoipa::path(tag = "tokens", responses((status = 200, body = Page<ApiToken>)))]
#[get("/tokens")]
pub async fn list_tokens(viewer: Viewer, state: Data<State>) -> Result<Json<Page<ApiToken>>> {
    let tokens = managed_by(&viewer, &state).await?.into_iter().map(|token| ApiToken {
        id: token.id,
        name: token.name,
        role: wire::role(token.role),
        made_by: token.user_name,
        created_at: wire::time(token.created_at),
        expires_at: token.expires_at.map(wire::time),
    });
    Ok(Json(tokens.collect()))
}

/// Create an API token. Of tokens, only an admin's can, and what it creates expires no later than it does.
#[utoipa::path(tag = "tokens", responses((status = 201, body = IssuedApiToken)))]
#[post("/tokens")]
pub async fn create_token(viewer: Viewer, state: Data<State>, new: Json<NewApiToken>) -> Result<HttpResponse> {
    viewer.check_active()?;
    let role = Some(wire::stored_role(new.role)).filter(|&role| role <= viewer.role);
    let role = role.ok_or_else(|| ApiError::forbidden("a token can't have a higher role than its maker"))?;
    let latest = match &viewer.caller.credential {
        Credential::Session => None,
        Credential::Token(token) if viewer.role == Role::Admin => token.expires_at,
        Credential::Token(_) => return Err(ApiError::forbidden("only a person or an admin's token may make a token")),
    };
    let expires_at = expiry(new.expires_at)?.into_iter().chain(latest).min();
    let new = NewToken { name: label(&new.name)?, role, expires_at };
    let maker = (&viewer.caller.user, viewer.caller.token_id());
    let issued = state.store().create_api_token_under(&viewer.tenant, maker, new, &viewer.actor()).await?;
    Ok(HttpResponse::Created().json(IssuedApiToken { id: issued.id, token: issued.secret.expose_secret().to_owned() }))
}

/// Revoke an API token with the tokens and invitations that it made, even in a suspended tenant.
#[utoipa::path(tag = "tokens", responses((status = 204)))]
#[delete("/tokens/{id}")]
pub async fn revoke_token(viewer: Viewer, state: Data<State>, id: Key<String>) -> Result<HttpResponse> {
    let token = managed_by(&viewer, &state).await?.into_iter().find(|token| token.id == id.0);
    state.store().revoke_api_token(&token.ok_or_else(|| ApiError::not_found("token"))?, &viewer.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Below admin, a person manages their own tokens, and a token only itself.
async fn managed_by(member: &Member, state: &State) -> Result<Vec<accounts::ApiToken>> {
    let mut tokens = state.store().api_tokens(&member.tenant).await?;
    tokens.retain(|token| match &member.caller.credential {
        _ if member.role == Role::Admin => true,
        Credential::Session => token.user_id == member.caller.user.id,
        Credential::Token(own) => token.id == own.id,
    });
    Ok(tokens)
}
