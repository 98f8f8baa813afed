//! Documents and contexts.

use actix_web::{
    HttpRequest, HttpResponse, delete, get, put,
    web::{Data, Json, Payload},
};
use postern_api::{ContextKey, ContextText, DocumentInfo, Page, Paging, Text};
use postern_gate::{LARGEST_DOCUMENT, LONGEST_CONTEXT};
use postern_store::kept::{Kind, Listed};
use serde::Deserialize;

use crate::{
    auth::{Editor, Viewer},
    error::{ApiError, Result},
    input::{self, Params},
    state::State,
    window, wire,
};

/// People name their files and a policy its collections freely, so these may hold any character, escaped.
#[derive(Deserialize)]
struct Shelved {
    #[serde(alias = "context")]
    collection: String,
    document: Option<String>,
}

/// List the documents, by collection and name.
#[utoipa::path(tag = "knowledge", params(Paging), responses((status = 200, body = Page<DocumentInfo>)))]
#[get("/documents")]
pub async fn list_documents(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<DocumentInfo>>> {
    listing(&viewer, &state, Kind::Document, paging, |Listed { shelf, name, bytes, updated_at, .. }| DocumentInfo {
        collection: shelf,
        name,
        bytes: wire::number(bytes),
        updated_at: wire::time(updated_at),
    })
    .await
}

/// Get a document's text.
#[utoipa::path(tag = "knowledge", responses((status = 200, body = Text)))]
#[get("/documents/{collection}/{document}")]
pub async fn get_document(editor: Editor, state: Data<State>, request: HttpRequest) -> Result<Json<Text>> {
    let (collection, name) = names(&request, None)?;
    let document = state.store().kept_as(&editor.tenant, (Kind::Document, &collection), &name).await?;
    Ok(Json(Text { text: document.ok_or_else(|| ApiError::not_found("document"))?.text }))
}

/// Add or replace a text or Markdown file. What agents kept of one that it replaces is deleted.
#[utoipa::path(
    tag = "knowledge",
    request_body(content = String, content_type = "text/plain"),
    responses((status = 200, body = DocumentInfo))
)]
#[put("/documents/{collection}/{document}")]
pub async fn put_document(
    editor: Editor,
    state: Data<State>,
    request: HttpRequest,
    body: Payload,
) -> Result<Json<DocumentInfo>> {
    let (collection, name) = names(&request, None)?;
    let file = body.to_bytes_limited(LARGEST_DOCUMENT).await.map_err(|_| ApiError::too_large())?;
    let file = file.map_err(|error| ApiError::from_extractor(&error))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&file);
    if is_garbled || text.contains('\0') {
        return Err(ApiError::invalid(
            "not_text",
            "this is no UTF-8 text; save it as plain text or Markdown, in UTF-8",
        ));
    }
    let (text, _lane) = (tidied(&text)?, state.lanes.enter(&editor.tenant).await);
    let item = state.gate.shelve(&editor.tenant, (Kind::Document, &collection), &name, &text, &editor.actor()).await?;
    Ok(Json(DocumentInfo { collection, name, bytes: text.len() as u64, updated_at: wire::time(item.updated_at) }))
}

/// Delete a document, and whatever agents kept of it.
#[utoipa::path(tag = "knowledge", responses((status = 204)))]
#[delete("/documents/{collection}/{document}")]
pub async fn delete_document(editor: Editor, state: Data<State>, request: HttpRequest) -> Result<HttpResponse> {
    unshelve(&editor, &state, Kind::Document, names(&request, None)?).await
}

/// List the contexts' texts, by name and key.
#[utoipa::path(tag = "knowledge", params(Paging), responses((status = 200, body = Page<ContextText>)))]
#[get("/contexts")]
pub async fn list_contexts(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<ContextText>>> {
    listing(&viewer, &state, Kind::Context, paging, |it| context(it.shelf, it.name, it.text, it.updated_at)).await
}

/// Set a context's general text, or that of one of its entities.
#[utoipa::path(tag = "knowledge", params(ContextKey), responses((status = 200, body = ContextText)))]
#[put("/contexts/{context}")]
pub async fn put_context(
    editor: Editor,
    state: Data<State>,
    request: HttpRequest,
    Params(entity): Params<ContextKey>,
    new: Json<Text>,
) -> Result<Json<ContextText>> {
    let ((name, key), text) = (names(&request, entity.key)?, tidied(&new.text)?);
    if text.chars().count() > LONGEST_CONTEXT {
        let detail = format!("a context has at most {LONGEST_CONTEXT} characters; make a longer text a document");
        return Err(ApiError::invalid("invalid_body", detail));
    }
    let item = state.gate.shelve(&editor.tenant, (Kind::Context, &name), &key, &text, &editor.actor()).await?;
    Ok(Json(context(name, key, text, item.updated_at)))
}

/// Delete one text of a context.
#[utoipa::path(tag = "knowledge", params(ContextKey), responses((status = 204)))]
#[delete("/contexts/{context}")]
pub async fn delete_context(
    editor: Editor,
    state: Data<State>,
    request: HttpRequest,
    Params(entity): Params<ContextKey>,
) -> Result<HttpResponse> {
    unshelve(&editor, &state, Kind::Context, names(&request, entity.key)?).await
}

async fn listing<T>(
    viewer: &Viewer,
    state: &State,
    kind: Kind,
    paging: Paging,
    show: fn(Listed) -> T,
) -> Result<Json<Page<T>>> {
    let paging = Paging { limit: paging.limit.or(Some(50)), ..paging };
    let rows = state.store().library(&viewer.tenant, kind, &window::of(&paging)?).await?;
    let Page { items, next } = window::page(rows, &paging, |row| (&row.shelf, row.name.clone()));
    Ok(Json(Page { items: items.into_iter().map(show).collect(), next }))
}

async fn unshelve(editor: &Editor, state: &State, kind: Kind, (shelf, name): (String, String)) -> Result<HttpResponse> {
    let deleted = state.gate.unshelve(&editor.tenant, (kind, &shelf), &name, &editor.actor()).await?;
    deleted.then(|| HttpResponse::NoContent().finish()).ok_or_else(|| ApiError::not_found(&kind.name()))
}

/// The shelf that a path names, and the document or the `key` on it.
fn names(request: &HttpRequest, key: Option<String>) -> Result<(String, String)> {
    let path: Shelved = request.match_info().load().map_err(|cause| ApiError::bad_parameter("the path", cause))?;
    let name = path.document.or(key.filter(|key| !key.trim().is_empty()));
    let name = name.as_deref().map(input::label).transpose()?.unwrap_or_default();
    Ok((input::label(&path.collection)?.to_owned(), name.to_owned()))
}

fn tidied(text: &str) -> Result<String> {
    let text = Some(text.trim().replace("\r\n", "\n").replace('\r', "\n")).filter(|text| !text.is_empty());
    text.ok_or_else(|| ApiError::invalid("invalid_body", "the text is empty"))
}

fn context(name: String, key: String, text: String, updated_at: i64) -> ContextText {
    ContextText { name, key: Some(key).filter(|key| !key.is_empty()), text, updated_at: wire::time(updated_at) }
}
