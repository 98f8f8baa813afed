//! What can be asked of a policy without changing it.

use actix_web::{
    HttpResponse, get, post,
    web::{self, Data, Json},
};
use chrono::Utc;
use postern_api::{ImportFile, ImportNote, ImportSource, Imported, Page, Simulation};
use postern_gate::GateError;
use postern_import::Source;
use postern_policy::{Policy, SCHEMA, who};
use serde::Serialize;

use crate::{
    auth::Viewer,
    error::{ApiError, Result},
    state::State,
};

/// Get the JSON Schema of a policy, for editors.
#[utoipa::path(tag = "descriptions", security(()), responses((status = 200, body = Object)))]
#[get("/policy.schema.json")]
pub async fn policy_schema() -> HttpResponse {
    HttpResponse::Ok().content_type("application/json").body(SCHEMA)
}

/// Get the policy in force as JSON.
#[utoipa::path(tag = "policy", responses((status = 200, body = Object)))]
#[get("/document")]
pub async fn policy_document(viewer: Viewer, state: Data<State>) -> Result<HttpResponse> {
    ask(&viewer, &state, |policy| policy.document().clone()).await
}

/// List the doctor's warnings, given what is known of the bots.
#[utoipa::path(tag = "policy", responses((status = 200, body = Object)))]
#[get("/warnings")]
pub async fn policy_warnings(viewer: Viewer, state: Data<State>) -> Result<HttpResponse> {
    let facts = state.gate.live_facts(&viewer.tenant).await?;
    let contexts = state.gate.known_contexts(&viewer.tenant).await?;
    let examine = move |policy: &Policy| [policy.doctor(&facts, Utc::now()), policy.check_contexts(&contexts)].concat();
    ask(&viewer, &state, move |policy| Page::from_iter(examine(policy))).await
}

/// Decide an event, and say why. It looks nothing up: a look-up that is not among the event's `facts` has failed.
#[utoipa::path(tag = "policy", responses((status = 200, body = Object)))]
#[post("/explain")]
pub async fn explain_event(viewer: Viewer, state: Data<State>, simulation: Json<Simulation>) -> Result<HttpResponse> {
    let Simulation { event, text } = simulation.into_inner();
    let explain = move |policy: &Policy| policy.explain(&event, Utc::now());
    let Some(text) = text else { return ask(&viewer, &state, explain).await };
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let decision = web::block(move || Policy::compile(&text).map(|policy| explain(&policy))).await?;
    Ok(HttpResponse::Ok().json(decision.map_err(GateError::Invalid)?))
}

/// See who is admitted at a place, and to what.
#[utoipa::path(tag = "policy", request_body = Object, responses((status = 200, body = Object)))]
#[post("/who/place")]
pub async fn who_at_place(viewer: Viewer, state: Data<State>, place: Json<who::Place>) -> Result<HttpResponse> {
    ask(&viewer, &state, move |policy| who::at_place(policy, &place, Utc::now())).await
}

/// See where a person is admitted, and to what.
#[utoipa::path(tag = "policy", request_body = Object, responses((status = 200, body = Object)))]
#[post("/who/person")]
pub async fn where_for_person(viewer: Viewer, state: Data<State>, person: Json<who::Person>) -> Result<HttpResponse> {
    ask(&viewer, &state, move |policy| who::for_person(policy, &person, Utc::now())).await
}

/// Turn another gateway's settings into a policy, without publishing it.
#[utoipa::path(tag = "policy", responses((status = 200, body = Imported)))]
#[post("/import")]
pub async fn import_policy(viewer: Viewer, state: Data<State>, file: Json<ImportFile>) -> Result<Json<Imported>> {
    let source = match file.source {
        ImportSource::Openclaw => Source::OpenClaw,
        ImportSource::Omnislash => Source::Omnislash,
        ImportSource::Sophia => Source::Sophia,
    };
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let import = web::block(move || postern_import::import(source, &file.text)).await?;
    let import = import.map_err(|cause| ApiError::invalid("import_failed", cause))?;
    let notes = import.notes.into_iter().map(|note| ImportNote { key: note.key, message: note.message });
    Ok(Json(Imported { policy: import.policy, notes: notes.collect() }))
}

/// Puts a question to the policy in force, off the async threads, and answers with the result as JSON.
pub async fn ask<T: Serialize>(
    viewer: &Viewer,
    state: &State,
    question: impl FnOnce(&Policy) -> T + Send + 'static,
) -> Result<HttpResponse> {
    let _lane = state.lanes.enter(&viewer.tenant).await;
    let head = state.gate.head(&viewer.tenant).await?;
    let answer =
        web::block(move || serde_json::to_vec(&question(head.policy()?)).map_err(ApiError::internal)).await??;
    Ok(HttpResponse::Ok().content_type("application/json").body(answer))
}
