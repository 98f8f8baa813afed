//! Pages of the collections that come whole unless a page is asked for.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use postern_api::{Page, Paging};
use postern_store::hosting::Window;

use crate::{
    error::{ApiError, Result},
    wire,
};

/// The rows to ask the store for.
pub fn of(paging: &Paging) -> Result<Window> {
    let foreign = || ApiError::bad_parameter("cursor", "it is no page's `next`");
    let after = paging.cursor.as_deref().map(|cursor| read(cursor).ok_or_else(foreign)).transpose()?;
    Ok(Window { after: after.unwrap_or_default(), rows: is_paged(paging).then(|| wire::rows_for(paging)) })
}

/// Makes a page of the rows that [`of`] brought. `key` gives the name and the id by which they are ordered.
pub fn page<T>(items: Vec<T>, paging: &Paging, key: impl Fn(&T) -> (&str, String)) -> Page<T> {
    if !is_paged(paging) {
        return Page { items, next: None };
    }
    wire::page(items, paging, |last| BASE64.encode(serde_json::json!(key(last)).to_string()))
}

pub fn is_paged(paging: &Paging) -> bool {
    *paging != Paging::default()
}

fn read(cursor: &str) -> Option<(String, String)> {
    let (name, id): (String, String) = serde_json::from_slice(&BASE64.decode(cursor).ok()?).ok()?;
    // PostgreSQL fails on a NUL.
    (!name.contains('\0') && !id.contains('\0')).then_some((name, id))
}
