//! Reading and replacing the policy in force. Its entity tag is its revision's number.

use actix_web::{
    HttpRequest, HttpResponse, get,
    http::{
        StatusCode,
        header::{ETag, EntityTag, IF_MATCH},
    },
    post, put,
    web::{self, Bytes, Data, Json},
};
use postern_api::{Consent, Edits, Published, Review};
use postern_gate::{Draft, GateError, Publication};
use postern_store::accounts::Role;
use utoipa::IntoParams;

use super::{hunks, summary};
use crate::{
    auth::{Editor, Viewer},
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
};

/// The header by which a publication names what it was written against.
#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
struct Base {
    /// The `ETag` of the revision that must still be in force.
    #[param(rename = "If-Match", value_type = Option<String>)]
    revision: Option<i64>,
}

impl Base {
    /// A tag that is not ours matches no revision.
    fn of(request: &HttpRequest) -> Self {
        let tag = request.headers().get(IF_MATCH).map(|tag| tag.to_str().unwrap_or_default());
        // A proxy that compresses a response marks its tag as weak.
        let number = |tag: &str| tag.trim_start_matches("W/").trim_matches('"').parse().unwrap_or(-1);
        Self { revision: tag.filter(|tag| *tag != "*").map(number) }
    }
}

/// Get the policy in force, byte for byte, with an `ETag`.
#[utoipa::path(tag = "policy", responses((status = 200, body = String, content_type = "application/yaml")))]
#[get("")]
pub async fn get_policy(viewer: Viewer, state: Data<State>) -> Result<HttpResponse> {
    let revision = state.store().tenant(&viewer.tenant).await?.ok_or_else(|| ApiError::not_found("tenant"))?.revision;
    let text = state.gate.revision_text(&viewer.tenant, revision).await?;
    Ok(HttpResponse::Ok().content_type("application/yaml; charset=utf-8").insert_header(tag(revision)).body(text))
}

/// Publish a whole policy: 412 if `If-Match` is stale, 422 if it is invalid, 409 if it widens without `widen`.
#[utoipa::path(
    tag = "policy",
    params(Consent, Base),
    request_body(content = String, content_type = "application/yaml"),
    responses((status = 200, body = Published))
)]
#[put("")]
pub async fn put_policy(editor: Editor, state: Data<State>, request: HttpRequest, body: Bytes) -> Result<HttpResponse> {
    let text = String::from_utf8(body.into())
        .map_err(|cause| ApiError::invalid("policy_invalid", format!("the policy must be saved as UTF-8: {cause}")))?;
    publish(&editor, &state, &request, Draft { text: Some(text), edits: Vec::new() }, "replaced the text".to_owned())
        .await
}

/// Publish the policy in force with edits applied, under the same conditions as a whole one.
#[utoipa::path(tag = "policy", params(Consent, Base), responses((status = 200, body = Published)))]
#[post("/edits")]
pub async fn edit_policy(
    editor: Editor,
    state: Data<State>,
    request: HttpRequest,
    edits: Json<Edits>,
) -> Result<HttpResponse> {
    let Edits { edits } = edits.into_inner();
    let summary = summary::of(&edits);
    publish(&editor, &state, &request, Draft { text: None, edits }, summary).await
}

/// Publish an earlier revision's text as a new revision, under the same conditions as a whole policy.
#[utoipa::path(tag = "policy", params(Consent, Base), responses((status = 200, body = Published)))]
#[post("/revisions/{id}/roll-back")]
pub async fn roll_back_policy(
    editor: Editor,
    state: Data<State>,
    request: HttpRequest,
    to: Key<i64>,
) -> Result<HttpResponse> {
    let draft = Draft { text: Some(state.gate.revision_text(&editor.tenant, to.0).await?), edits: Vec::new() };
    publish(&editor, &state, &request, draft, format!("rolled back to revision {}", to.0)).await
}

/// Run every check of a publication on a text or on edits, and publish nothing.
#[utoipa::path(tag = "policy", responses((status = 200, body = Review)))]
#[post("/review")]
pub async fn review_policy(
    viewer: Viewer,
    state: Data<State>,
    draft: Json<postern_api::Draft>,
) -> Result<Json<Review>> {
    let postern_api::Draft { text, edits } = draft.into_inner();
    let _lane = state.lanes.enter(&viewer.tenant).await;
    describe(state.gate.review(&viewer.tenant, Draft { text, edits }).await?).await
}

pub(super) async fn describe(review: postern_gate::Review) -> Result<Json<Review>> {
    let review = web::block(move || Review {
        hunks: hunks::between(&review.base_text, &review.text),
        base: review.base,
        text: review.text,
        problems: review.problems,
        failing_tests: review.failing_tests,
        warnings: review.warnings,
        diff: review.diff,
    });
    Ok(Json(review.await?))
}

async fn publish(
    editor: &Editor,
    state: &State,
    request: &HttpRequest,
    draft: Draft,
    summary: String,
) -> Result<HttpResponse> {
    let Params(Consent { widen: asked }) = Params::of(request)?;
    let publication =
        Publication { draft, base: Base::of(request).revision, widen: asked && editor.role == Role::Admin, summary };
    let _lane = state.lanes.enter(&editor.tenant).await;
    match state.gate.publish(&editor.tenant, publication, &editor.actor()).await {
        Ok(postern_gate::Published { revision, diff, warnings }) => {
            Ok(HttpResponse::Ok().insert_header(tag(revision)).json(Published { revision, diff, warnings }))
        }
        Err(GateError::Widens(diff)) if asked => {
            let detail = "the change widens access, which only an admin may do";
            Err(ApiError::new(StatusCode::FORBIDDEN, "admin_must_widen", detail).with_diff(*diff))
        }
        Err(error) => Err(error.into()),
    }
}

fn tag(revision: i64) -> ETag {
    ETag(EntityTag::new_strong(revision.to_string()))
}
