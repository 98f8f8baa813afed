//! Getting a bot without copying a token.

use actix_web::{
    HttpRequest, HttpResponse, delete, get, post,
    web::{Data, Json},
};
use postern_api::{BoundGuild, ConnectOptions, Departure, Link, Page, Paging};
use postern_policy::{Id, Platform};
use postern_store::bots;
use url::Url;

use super::bots::saved;
use crate::{
    auth::{
        Admin, Viewer,
        errand::{self, Purpose},
    },
    error::{ApiError, Result},
    input::{Key, Name, Params},
    state::State,
    window, wire,
};

/// See which of the installation's own bots are on offer.
#[utoipa::path(tag = "bots", responses((status = 200, body = ConnectOptions)))]
#[get("/connect")]
pub async fn connect_options(_viewer: Viewer, state: Data<State>) -> Result<Json<ConnectOptions>> {
    Ok(Json(ConnectOptions {
        shared_discord_bot: shared_bot(&state).await?.map(|bot| bot.username),
        telegram_manager: state.gate.hub(Platform::Telegram).await?.map(|bot| bot.username),
    }))
}

/// Begin to install the shared Discord bot in a guild, which then belongs to this tenant. It needs a session.
#[utoipa::path(tag = "bots", responses((status = 200, body = Link)))]
#[post("/guilds")]
pub async fn add_to_discord(
    admin: Admin,
    request: HttpRequest,
    state: Data<State>,
    departure: Json<Departure>,
) -> Result<HttpResponse> {
    let hub = shared_bot(&state).await?.ok_or_else(|| ApiError::not_found("shared bot on this installation"))?;
    if !state.store().bots(&admin.tenant).await?.iter().any(bots::Model::is_shared) {
        state.gate.check_bot_quota(&admin.tenant).await?;
    }
    let usual = Url::parse(&hub.invite_url).map_err(ApiError::internal)?;
    let permissions = usual.query_pairs().find(|(name, _)| name == "permissions").map(|(_, bits)| bits.into_owned());
    let purpose = Purpose::Install { tenant: admin.tenant.clone(), permissions: permissions.unwrap_or_default() };
    errand::depart(&request, &state, &admin.caller, (Platform::Discord, purpose), departure.into_inner())
}

/// List the guilds that the shared bot serves for this tenant: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "bots", params(Paging), responses((status = 200, body = Page<BoundGuild>)))]
#[get("/guilds")]
pub async fn list_guilds(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<BoundGuild>>> {
    let guilds = state.store().bound_guilds_in(&viewer.tenant, &window::of(&paging)?).await?.into_iter();
    let guilds = guilds
        .map(|row| Ok(BoundGuild { id: wire::word(&row.guild)?, name: row.name, bound_at: wire::time(row.bound_at) }))
        .collect::<Result<Vec<_>>>()?;
    Ok(Json(window::page(guilds, &paging, |guild| (&guild.name, guild.id.to_string()))))
}

/// Give a guild up. The shared bot leaves it, and pending work there is cancelled.
#[utoipa::path(tag = "bots", responses((status = 204)))]
#[delete("/guilds/{id}")]
pub async fn unbind_guild(admin: Admin, state: Data<State>, guild: Key<Id>) -> Result<HttpResponse> {
    state.gate.unbind_guild(&admin.tenant, guild.0, &admin.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Get the Telegram link that creates a bot, which then appears under this name by itself.
#[utoipa::path(tag = "bots", responses((status = 200, body = Link)))]
#[post("/bots/{name}/managed")]
pub async fn create_managed_bot(admin: Admin, state: Data<State>, name: Name) -> Result<Json<Link>> {
    admin.count_check(&state).await?;
    Ok(Json(Link { url: state.gate.start_managed_bot(&admin.tenant, &name, &admin.actor()).await? }))
}

/// Get the link that installs a bot with just the permissions that its policy needs.
#[utoipa::path(tag = "bots", responses((status = 200, body = Link)))]
#[get("/bots/{name}/install-link")]
pub async fn get_install_link(viewer: Viewer, state: Data<State>, name: Name) -> Result<Json<Link>> {
    Ok(Json(Link { url: state.gate.install_link(&saved(&viewer, &state, &name).await?).await? }))
}

/// An install is a code grant, so it needs the application that people sign in with.
async fn shared_bot(state: &State) -> Result<Option<bots::Model>> {
    Ok(state.gate.hub(Platform::Discord).await?.filter(|_| state.sign_in(Platform::Discord).is_some()))
}
