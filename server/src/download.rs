//! Files to download, made as they are sent.

use actix_web::{HttpResponse, http::header::ContentDisposition, web::Bytes};
use futures_util::{Stream, StreamExt, stream};
use postern_api::{Page, Paging};

use crate::error::{ApiError, Result};

const ROWS_AT_ONCE: u32 = 500;
/// A spreadsheet rounds a number with more digits.
pub const EXACT_DIGITS: usize = 15;

pub fn file(name: &str, content_type: &str, parts: impl Stream<Item = Result<Bytes>> + 'static) -> HttpResponse {
    HttpResponse::Ok().content_type(content_type).insert_header(ContentDisposition::attachment(name)).streaming(parts)
}

/// A CSV file of every page that `fetch` gives. A refusal of the first page is still a problem, and not a file.
pub async fn csv<T: 'static, const N: usize>(
    name: &str,
    header: [&str; N],
    fetch: impl AsyncFn(Paging) -> Result<Page<T>> + 'static,
    cells: fn(T) -> [String; N],
) -> Result<HttpResponse> {
    let at = |cursor| Paging { cursor, limit: Some(ROWS_AT_ONCE) };
    let first = fetch(at(None)).await?;
    let rest = stream::try_unfold((fetch, first.next), move |(fetch, cursor)| async move {
        let Some(cursor) = cursor else { return Ok(None) };
        let page = fetch(at(Some(cursor))).await?;
        Ok(Some((lines(page.items.into_iter().map(cells))?, (fetch, page.next))))
    });
    // Without the mark, Excel reads UTF-8 in the system's own encoding.
    let start = [Ok("\u{feff}".into()), lines([header.map(str::to_owned)]), lines(first.items.into_iter().map(cells))];
    Ok(file(name, "text/csv; charset=utf-8", stream::iter(start).chain(rest)))
}

fn lines<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Result<Bytes> {
    // Where a spreadsheet splits on semicolons, only quotes keep the rest of a text from starting a cell.
    let mut writer = csv::WriterBuilder::new();
    let mut writer =
        writer.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.map(inert)).map_err(ApiError::internal)?;
    }
    Ok(writer.into_inner().map_err(ApiError::internal)?.into())
}

/// Marks as text what a spreadsheet would run as a formula, or round.
fn inert(cell: String) -> String {
    let is_formula = cell.starts_with(['\t', '\r', '\n'])
        || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_long_number = cell.len() > EXACT_DIGITS && cell.bytes().all(|byte| byte.is_ascii_digit());
    if is_formula || is_long_number { format!("'{cell}") } else { cell }
}

/// A value's cell, which is empty for none.
pub fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
