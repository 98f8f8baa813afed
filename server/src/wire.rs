//! Turns what the store holds into what the API sends.

use chrono::{DateTime, Utc};
use postern_api::{AuditEntry, Page, Paging};
use postern_store::{accounts::Role, audit};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::error::{ApiError, Result};

const PAGE_SIZE: u32 = 50;
const LARGEST_PAGE: u32 = 500;

pub fn time(milliseconds: i64) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(milliseconds).unwrap_or_default()
}

/// Reads an id, or the name of an enum's variant, that was stored as text.
pub fn word<T: DeserializeOwned>(stored: &str) -> Result<T> {
    T::deserialize(stored.into_deserializer()).map_err(|error: value::Error| ApiError::internal(error))
}

/// Reads a value that was stored as JSON.
pub fn json<T: DeserializeOwned>(stored: &str) -> Result<T> {
    serde_json::from_str(stored).map_err(ApiError::internal)
}

/// A number that was stored in a wider type.
pub fn number<T: TryFrom<i64> + Default>(stored: i64) -> T {
    stored.try_into().unwrap_or_default()
}

pub fn role(role: Role) -> postern_api::Role {
    match role {
        Role::Viewer => postern_api::Role::Viewer,
        Role::Editor => postern_api::Role::Editor,
        Role::Admin => postern_api::Role::Admin,
    }
}

pub fn stored_role(role: postern_api::Role) -> Role {
    match role {
        postern_api::Role::Viewer => Role::Viewer,
        postern_api::Role::Editor => Role::Editor,
        postern_api::Role::Admin => Role::Admin,
    }
}

/// A page's cursor, if it `is_ours`. Any other would pass for the end of the collection, or for its start.
pub fn cursor(paging: &Paging, is_ours: impl Fn(&str) -> bool) -> Result<Option<&str>> {
    match paging.cursor.as_deref() {
        Some(cursor) if !is_ours(cursor) => Err(ApiError::bad_parameter("cursor", "it is no page's `next`")),
        cursor => Ok(cursor),
    }
}

/// Whether a text has the shape of a row's id.
pub fn is_row_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// The cursor of a collection that is ordered by its rows' ids.
pub fn id_cursor(paging: &Paging) -> Result<Option<&str>> {
    cursor(paging, is_row_id)
}

/// A page of a collection that is worked out whole. Its cursor counts the items before it.
pub fn slice<T>(all: impl IntoIterator<Item = T>, paging: &Paging) -> Result<Page<T>> {
    let before =
        cursor(paging, |cursor| cursor.parse::<u32>().is_ok())?.and_then(|count| count.parse().ok()).unwrap_or(0);
    let rows = rows_for(paging) as usize;
    Ok(page(all.into_iter().skip(before).take(rows).collect(), paging, |_| (before + rows - 1).to_string()))
}

/// How many rows to ask the store for: one more than a page, which shows whether another follows.
pub fn rows_for(paging: &Paging) -> u32 {
    paging.limit.unwrap_or(PAGE_SIZE).clamp(1, LARGEST_PAGE) + 1
}

/// Makes a page of the items that [`rows_for`] brought.
pub fn page<T>(mut items: Vec<T>, paging: &Paging, cursor: impl Fn(&T) -> String) -> Page<T> {
    let more = items.len() >= rows_for(paging) as usize;
    if more {
        items.pop();
    }
    Page { next: items.last().filter(|_| more).map(cursor), items }
}

pub fn audit_page(rows: Vec<audit::Model>, paging: &Paging) -> Page<AuditEntry> {
    let entries = rows.into_iter().map(|row| AuditEntry {
        id: row.id,
        at: time(row.at),
        actor: row.actor,
        action: row.action,
        subject: row.subject,
        detail: row.detail,
        tenant: row.tenant_id,
    });
    page(entries.collect(), paging, |entry| entry.id.clone())
}
