//! The tenant's demo world.

use actix_web::{
    HttpResponse, get,
    http::StatusCode,
    post, put,
    web::{Data, Json},
};
use postern_api::{Bot, Sandbox, SandboxBot, SandboxModel, Transcript, Utterance};
use postern_gate::BotRequest;
use postern_store::providers;

use super::{bots, sandbox_control::World};
use crate::{
    auth::{Admin, Member, Viewer},
    error::{ApiError, Result},
    input::Name,
    state::State,
};

/// Both the name and the kind of the scripted model's provider.
const PROVIDER: &str = "sandbox";

/// Make the tenant's demo world, unless it exists, and describe it.
#[utoipa::path(tag = "sandbox", responses((status = 200, body = Sandbox)))]
#[put("/sandbox")]
pub async fn start_sandbox(viewer: Viewer, state: Data<State>) -> Result<Json<Sandbox>> {
    Ok(Json(world(&viewer, &state).await?.describe().await?.public))
}

/// Save the scripted model as the provider `sandbox`.
#[utoipa::path(tag = "sandbox", responses((status = 200, body = SandboxModel)))]
#[put("/sandbox/model")]
pub async fn add_sandbox_model(admin: Admin, state: Data<State>) -> Result<Json<SandboxModel>> {
    if state.store().provider(&admin.tenant, PROVIDER).await?.is_some_and(|saved| saved.kind != PROVIDER) {
        return Err(taken("provider", PROVIDER));
    }
    let model = world(&admin, &state).await?.describe().await?.model;
    let name = model.names.first().ok_or_else(|| ApiError::not_found("model"))?;
    let settings = providers::Settings { kind: PROVIDER, base_url: "", api_key: Some(&model.api_key) };
    state.store().put_provider(&admin.tenant, PROVIDER, settings, &admin.actor()).await?;
    Ok(Json(SandboxModel { model: format!("{PROVIDER}/{name}") }))
}

/// Connect one of the demo world's bots.
#[utoipa::path(tag = "sandbox", responses((status = 200, body = Bot)))]
#[put("/sandbox/bots/{name}")]
pub async fn add_sandbox_bot(
    admin: Admin,
    state: Data<State>,
    name: Name,
    wanted: Json<SandboxBot>,
) -> Result<Json<Bot>> {
    if state.store().bot(&admin.tenant, &name).await?.is_some_and(|saved| !saved.sandbox) {
        return Err(taken("bot", &name));
    }
    let demo_bots = world(&admin, &state).await?.describe().await?.bots;
    let demo =
        demo_bots.into_iter().find(|bot| bot.platform == wanted.platform).ok_or_else(|| ApiError::not_found("bot"))?;
    let request = BotRequest { platform: demo.platform, token: demo.token, sandbox: true, webhook: None };
    bots::describe(&admin, &state, state.gate.connect_bot(&admin.tenant, &name, request, &admin.actor()).await?).await
}

/// Speak as a made-up person. It is for admins, since that person may be an owner.
#[utoipa::path(tag = "sandbox", responses((status = 204)))]
#[post("/sandbox/messages")]
pub async fn say_in_sandbox(admin: Admin, state: Data<State>, utterance: Json<Utterance>) -> Result<HttpResponse> {
    world(&admin, &state).await?.say(&utterance).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Read what was said in a place.
#[utoipa::path(tag = "sandbox", responses((status = 200, body = Transcript)))]
#[get("/sandbox/places/{name}")]
pub async fn sandbox_transcript(viewer: Viewer, state: Data<State>, place: Name) -> Result<Json<Transcript>> {
    world(&viewer, &state).await?.transcript(&place).await.map(Json)
}

pub(super) async fn world<'a>(member: &Member, state: &'a State) -> Result<World<'a>> {
    let missing = || ApiError::new(StatusCode::NOT_FOUND, "not_found", "this installation has no sandbox");
    let control = state.sandbox.as_ref().ok_or_else(missing)?;
    let tenant = state.store().tenant(&member.tenant).await?.ok_or_else(|| ApiError::not_found("tenant"))?;
    Ok(World { control, key: tenant.sandbox_key })
}

/// Trying the sandbox never overwrites a real token or key.
fn taken(what: &str, name: &str) -> ApiError {
    ApiError::new(StatusCode::CONFLICT, "name_taken", format!("a real {what} is already named `{name}`"))
}
