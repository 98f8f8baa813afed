//! Lists kept outside the policy.

use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{self, Bytes, Data, Json, Payload},
};
use postern_api::{ListEntry, ListImport, ListImportOptions, ListInfo, ListTerm, Page, Paging};
use postern_policy::{
    Document, Id, Keyword, LookUp, Platform,
    document::{Selector, Selectors},
};
use postern_store::{accounts::Role, lists};

use super::list_file;
use crate::{
    auth::{Admin, Editor, Viewer},
    error::{ApiError, Result},
    input::{Key, Name, Params, expiry},
    state::State,
    window, wire,
};

const LARGEST_FILE: usize = 4 << 20;

/// List the lists that have entries: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "lists", params(Paging), responses((status = 200, body = Page<ListInfo>)))]
#[get("/lists")]
pub async fn list_lists(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<ListInfo>>> {
    let lists = state.store().lists_in(&viewer.tenant, &window::of(&paging)?).await?.into_iter();
    let lists = Vec::from_iter(lists.map(|list| ListInfo { name: list.list, entries: wire::number(list.entries) }));
    Ok(Json(window::page(lists, &paging, |list| (&list.name, String::new()))))
}

/// List a list's entries, with those that lately expired.
#[utoipa::path(tag = "lists", params(Paging), responses((status = 200, body = Page<ListEntry>)))]
#[get("/lists/{name}")]
pub async fn list_entries(
    viewer: Viewer,
    state: Data<State>,
    list: Name,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<ListEntry>>> {
    let limit = wire::rows_for(&paging).into();
    let after = wire::cursor(&paging, |cursor| cursor.parse::<Id>().is_ok())?;
    let rows = state.store().list_entries(&viewer.tenant, &list, after, limit).await?;
    let entries = rows
        .iter()
        .map(|row| Ok(ListEntry { id: wire::word(&row.member)?, expires_at: row.expires_at.map(wire::time) }));
    Ok(Json(wire::page(entries.collect::<Result<_>>()?, &paging, |entry| entry.id.to_string())))
}

/// Put someone on a list, or change when they leave it.
#[utoipa::path(tag = "lists", request_body = Option<ListTerm>, responses((status = 200, body = ListEntry)))]
#[put("/lists/{name}/{id}")]
pub async fn put_list_entry(
    admin: Admin,
    state: Data<State>,
    list: Name,
    member: Key<Id>,
    body: Bytes,
) -> Result<Json<ListEntry>> {
    let Key(id) = member;
    list_file::check_sender(id).map_err(|cause| ApiError::invalid("invalid_id", cause))?;
    let term = if body.is_empty() { Ok(ListTerm::default()) } else { serde_json::from_slice(&body) };
    let expires_at = expiry(term.map_err(|cause| ApiError::bad_json(&cause))?.expires_at)?;
    let entry =
        lists::Model { tenant_id: admin.tenant.clone(), list: list.to_owned(), member: id.to_string(), expires_at };
    state.store().put_list_entry(entry, &admin.actor()).await?;
    Ok(Json(ListEntry { id, expires_at: expires_at.map(wire::time) }))
}

/// Put everyone in a CSV file on a list. A file with a bad row imports nothing.
#[utoipa::path(
    tag = "lists",
    params(ListImportOptions),
    request_body(content = String, content_type = "text/csv"),
    responses((status = 200, body = ListImport))
)]
#[post("/lists/{name}")]
pub async fn import_list(
    admin: Admin,
    state: Data<State>,
    list: Name,
    Params(options): Params<ListImportOptions>,
    body: Payload,
) -> Result<Json<ListImport>> {
    let platform = options.platform.as_deref().map(|word| {
        Platform::from_word(word).ok_or_else(|| ApiError::bad_parameter("platform", "it is `discord` or `telegram`"))
    });
    let platform = platform.transpose()?;
    let file = body.to_bytes_limited(LARGEST_FILE).await.map_err(|_| ApiError::too_large())?;
    let file = file.map_err(|error| ApiError::from_extractor(&error))?;
    let _lane = state.lanes.enter(&admin.tenant).await;
    let members = web::block(move || list_file::read(&file, platform)).await?;
    let members = members.map_err(|cause| ApiError::invalid("import_failed", cause))?;
    let bytes = members.keys().map(|member| list.len() + member.len()).sum();
    state.gate.check_storage_quota(&admin.tenant, bytes).await?;
    let imported = members.len() as u64;
    state.store().import_list(&admin.tenant, &list, members, &admin.actor()).await?;
    Ok(Json(ListImport { imported }))
}

/// Take someone off a list. Where a hook or a route reads the list, that can widen, and takes an admin.
#[utoipa::path(tag = "lists", responses((status = 204)))]
#[delete("/lists/{name}/{id}")]
pub async fn delete_list_entry(
    editor: Editor,
    state: Data<State>,
    list: Name,
    member: Key<Id>,
) -> Result<HttpResponse> {
    if editor.role < Role::Admin && steers(state.gate.head(&editor.tenant).await?.policy()?.document(), &list) {
        return Err(ApiError::forbidden("a hook or a route reads this list, so only an admin may take someone off it"));
    }
    let deleted =
        state.store().delete_list_entry(&editor.tenant, &list, &member.0.to_string(), &editor.actor()).await?;
    deleted.then(|| HttpResponse::NoContent().finish()).ok_or_else(|| ApiError::not_found("entry"))
}

/// Whether a list does more than admit: being off it may lift a hook's block, or lead to another agent.
fn steers(document: &Document, list: &str) -> bool {
    let look_up = LookUp::List(list.to_owned());
    let (name, selector) = (look_up.to_string(), Selector::LookUp(look_up));
    let is_in_a_group = document.groups.values().any(|group| group.list().contains(&selector));
    let may_name = |selectors: &Selectors| {
        selectors.list().iter().any(|one| *one == selector || is_in_a_group && matches!(one, Selector::Group(_)))
    };
    document.bots.values().any(|bot| {
        bot.hooks.conditions().any(|(_, condition)| condition.source().contains(&name))
            || bot.routes.iter().filter_map(|route| route.senders.as_ref()).any(may_name)
    })
}
