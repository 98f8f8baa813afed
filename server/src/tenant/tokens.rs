//! API tokens.

use actix_web::{
    HttpResponse, delete, get, post,
    web::{Data, Json},
};
use postern_api::{ApiToken, IssuedApiToken, NewApiToken, Page, Paging};
use postern_store::{
    accounts::{NewToken, Role},
    hosting::{TokenScope, Window},
    now,
};
use secrecy::ExposeSecret;

use crate::{
    auth::{Credential, Member, Viewer},
    error::{ApiError, Result},
    input::{Key, Params, expiry, label},
    state::State,
    window, wire,
};

/// For each person, so that nobody can use up the others' share.
const MOST_TOKENS: usize = 1000;

/// List the caller's API tokens; for an admin, everyone's: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "tokens", params(Paging), responses((status = 200, body = Page<ApiToken>)))]
#[get("/tokens")]
pub async fn list_tokens(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<ApiToken>>> {
    let tokens = state.store().api_tokens_in(&viewer.tenant, managed_by(&viewer), &window::of(&paging)?).await?;
    let tokens = tokens.into_iter().map(|token| ApiToken {
        id: token.id,
        name: token.name,
        role: wire::role(token.role),
        made_by: token.user_name,
        created_at: wire::time(token.created_at),
        expires_at: token.expires_at.map(wire::time),
    });
    Ok(Json(window::page(tokens.collect(), &paging, |token: &ApiToken| ("", token.id.clone()))))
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
    let own = TokenScope { maker: Some(&viewer.caller.user.id), id: None };
    let own = state.store().api_tokens_in(&viewer.tenant, own, &Window::default()).await?;
    if own.iter().filter(|token| token.expires_at.is_none_or(|at| at > now())).count() >= MOST_TOKENS {
        let detail = format!("a person has at most {MOST_TOKENS} live tokens in a tenant; revoke one first");
        return Err(ApiError::conflict("too_many_tokens", detail));
    }
    let new = NewToken { name: label(&new.name)?, role, expires_at };
    let maker = (&viewer.caller.user, viewer.caller.token_id());
    let issued = state.store().create_api_token_under(&viewer.tenant, maker, new, &viewer.actor()).await?;
    Ok(HttpResponse::Created().json(IssuedApiToken { id: issued.id, token: issued.secret.expose_secret().to_owned() }))
}

/// Revoke an API token with the tokens and invitations that it made, even in a suspended tenant.
#[utoipa::path(tag = "tokens", responses((status = 204)))]
#[delete("/tokens/{id}")]
pub async fn revoke_token(viewer: Viewer, state: Data<State>, id: Key<String>) -> Result<HttpResponse> {
    let scope = managed_by(&viewer);
    let scope = TokenScope { id: scope.id.or(Some(&id.0)), ..scope };
    let tokens = state.store().api_tokens_in(&viewer.tenant, scope, &Window::default()).await?;
    let token = tokens.into_iter().find(|token| token.id == id.0);
    state.store().revoke_api_token(&token.ok_or_else(|| ApiError::not_found("token"))?, &viewer.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Below admin, a person manages their own tokens, and a token only itself.
fn managed_by(member: &Member) -> TokenScope<'_> {
    match &member.caller.credential {
        _ if member.role == Role::Admin => TokenScope::default(),
        Credential::Session => TokenScope { maker: Some(&member.caller.user.id), id: None },
        Credential::Token(own) => TokenScope { maker: None, id: Some(&own.id) },
    }
}
