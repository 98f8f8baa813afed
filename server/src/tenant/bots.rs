//! Bots.

use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json},
};
use postern_api::{Bot, BotSettings, Delivery, OwnerCode, OwnerCodeStatus, Page, Paging};
use postern_gate::BotRequest;
use postern_store::bots;

use super::bot_status::Fleet;
use crate::{
    auth::{Admin, Editor, Member, Viewer},
    error::{ApiError, Result},
    input::{Name, Params},
    state::State,
    window, wire,
};

/// List the bots: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "bots", params(Paging), responses((status = 200, body = Page<Bot>)))]
#[get("/bots")]
pub async fn list_bots(viewer: Viewer, state: Data<State>, Params(paging): Params<Paging>) -> Result<Json<Page<Bot>>> {
    let bots = state.store().bots_in(&viewer.tenant, &window::of(&paging)?).await?;
    let fleet = Fleet::of(&viewer, state.store(), &bots).await?;
    let bots = bots.into_iter().map(|bot| fleet.describe(bot)).collect::<Result<Vec<_>>>()?;
    Ok(Json(window::page(bots, &paging, |bot| (&bot.name, String::new()))))
}

/// Get a bot, with its status and the policy revision in force.
#[utoipa::path(tag = "bots", responses((status = 200, body = Bot)))]
#[get("/bots/{name}")]
pub async fn get_bot(viewer: Viewer, state: Data<State>, name: Name) -> Result<Json<Bot>> {
    describe(&viewer, &state, saved(&viewer, &state, &name).await?).await
}

/// Check a token with its platform, and connect its bot.
#[utoipa::path(tag = "bots", responses((status = 200, body = Bot)))]
#[put("/bots/{name}")]
pub async fn put_bot(admin: Admin, state: Data<State>, name: Name, settings: Json<BotSettings>) -> Result<Json<Bot>> {
    admin.count_check(&state).await?;
    let BotSettings { platform, token, delivery } = settings.into_inner();
    let webhook = delivery.map(|delivery| delivery == Delivery::Webhook);
    let request = BotRequest { platform, token: token.into(), sandbox: false, webhook };
    describe(&admin, &state, state.gate.connect_bot(&admin.tenant, &name, request, &admin.actor()).await?).await
}

/// Disconnect a bot, and delete its token and conversations. The policy stays as it is.
#[utoipa::path(tag = "bots", responses((status = 204)))]
#[delete("/bots/{name}")]
pub async fn delete_bot(admin: Admin, state: Data<State>, name: Name) -> Result<HttpResponse> {
    state.gate.remove_bot(&admin.tenant, &name, &admin.actor()).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Check a bot's token and settings again, and reconnect it.
#[utoipa::path(tag = "bots", responses((status = 200, body = Bot)))]
#[post("/bots/{name}/restart")]
pub async fn restart_bot(editor: Editor, state: Data<State>, name: Name) -> Result<Json<Bot>> {
    editor.count_check(&state).await?;
    let bot = state.gate.recheck_bot(&saved(&editor, &state, &name).await?, &editor.actor()).await?;
    state.gate.restart_slots(&bot, None, &editor.actor()).await?;
    describe(&editor, &state, bot).await
}

/// Remove a webhook that another program left on a Telegram bot.
#[utoipa::path(tag = "bots", responses((status = 200, body = Bot)))]
#[delete("/bots/{name}/webhook")]
pub async fn remove_bot_webhook(admin: Admin, state: Data<State>, name: Name) -> Result<Json<Bot>> {
    admin.count_check(&state).await?;
    let bot = saved(&admin, &state, &name).await?;
    if bot.is_shared() {
        return Err(ApiError::invalid("refused", "the shared bot's settings are the staff's"));
    }
    let bot = state.gate.remove_webhook(&bot, &admin.actor()).await?;
    describe(&admin, &state, bot).await
}

/// Make a code that turns whoever sends it to the bot into an owner.
#[utoipa::path(tag = "bots", responses((status = 200, body = OwnerCode)))]
#[post("/bots/{name}/owner-code")]
pub async fn create_owner_code(admin: Admin, state: Data<State>, name: Name) -> Result<Json<OwnerCode>> {
    let made = state.gate.create_owner_code(&saved(&admin, &state, &name).await?, &admin.actor()).await?;
    Ok(Json(OwnerCode { code: made.code, expires_at: wire::time(made.expires_at) }))
}

/// See whether the latest owner code was used.
#[utoipa::path(tag = "bots", responses((status = 200, body = OwnerCodeStatus)))]
#[get("/bots/{name}/owner-code")]
pub async fn get_owner_code(viewer: Viewer, state: Data<State>, name: Name) -> Result<Json<OwnerCodeStatus>> {
    let code = state.store().owner_code(&saved(&viewer, &state, &name).await?).await?;
    let code = code.ok_or_else(|| ApiError::not_found("owner code"))?;
    let used_by = code.used_by.as_deref().map(wire::word).transpose()?;
    Ok(Json(OwnerCodeStatus { expires_at: wire::time(code.expires_at), used_by }))
}

pub(super) async fn saved(member: &Member, state: &State, name: &str) -> Result<bots::Model> {
    state.store().bot(&member.tenant, name).await?.ok_or_else(|| ApiError::not_found("bot"))
}

pub(super) async fn describe(member: &Member, state: &State, bot: bots::Model) -> Result<Json<Bot>> {
    Fleet::of(member, state.store(), std::slice::from_ref(&bot)).await?.describe(bot).map(Json)
}
