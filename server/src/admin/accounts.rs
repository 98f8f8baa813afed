//! The ways into an installation that need no browser and no platform.

use postern_policy::Id;
use postern_store::{
    Store,
    accounts::{NewToken, Role},
    now,
};
use secrecy::ExposeSecret;
use serde::Serialize;
use url::Url;

use super::command_line;
use crate::{
    error::{ApiError, Result},
    input::label,
};

/// A new tenant's id, and an admin's API token for it.
#[derive(Serialize)]
pub struct CreatedTenant {
    pub tenant: String,
    pub token: String,
}

/// Creates a tenant for a program to manage. No person belongs to it.
pub async fn create_tenant(store: &Store, name: &str) -> Result<CreatedTenant> {
    let (name, actor) = (label(name)?, command_line());
    let holder = store.create_service_user(&actor.name).await?;
    let tenant = store.create_tenant_for(&holder, name, &actor).await?.tenant_id;
    let first = NewToken { name: "first", role: Role::Admin, expires_at: None };
    let token = store.create_api_token(&tenant, &holder, first, &actor).await?.secret.expose_secret().to_owned();
    Ok(CreatedTenant { tenant, token })
}

/// Makes a one-time link that signs in as the operator, who first becomes an admin of `tenant` if one is given.
pub async fn sign_in_link(store: &Store, origin: &Url, tenant: Option<&str>) -> Result<Url> {
    let operator = store.operator().await?;
    if let Some(tenant) = tenant
        && !store.set_role(tenant, &operator, Role::Admin, &command_line()).await?
    {
        return Err(ApiError::not_found("tenant"));
    }
    let token = store.create_sign_in_link(&operator, now(), &command_line()).await?;
    let mut link = origin.clone();
    link.set_path("/sign-in");
    // A browser sends the fragment to no server, so it reaches no access log.
    link.set_fragment(Some(token.expose_secret()));
    Ok(link)
}

/// Makes a Discord or Telegram user one of the staff, whether or not they have signed in before.
pub async fn add_staff(store: &Store, user: Id) -> Result<()> {
    if !matches!(user, Id::DiscordUser(_) | Id::TelegramUser(_)) || user.is_made_up() {
        return Err(ApiError::invalid("invalid_id", format!("`{user}` is not the id of a user who can sign in")));
    }
    store.user_for_identity(&user.to_string(), None).await?;
    set_staff(store, user, true).await
}

/// Takes a user off the staff, from their next request on.
pub async fn remove_staff(store: &Store, user: Id) -> Result<()> {
    set_staff(store, user, false).await
}

async fn set_staff(store: &Store, user: Id, staff: bool) -> Result<()> {
    store
        .set_staff(&user.to_string(), staff, &command_line())
        .await?
        .then_some(())
        .ok_or_else(|| ApiError::not_found("user"))
}
