//! Tables, which neither platform draws, as aligned text.

use std::mem;

use pulldown_cmark::{Event, OffsetIter, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

/// One long cell overflows its column rather than pad every other row.
const WIDEST_COLUMN: usize = 40;

/// Reads the cells' text, up to the end of the table.
pub(super) fn read(source: &str, events: &mut OffsetIter<'_>) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    let mut links = Vec::new();
    let mut cells_end = 0;
    for (event, range) in events {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => cell.push_str(&text),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => links.push(dest_url),
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(url) = links.pop().filter(|url| !cell.ends_with(url.as_ref())) {
                    cell.push_str(&format!(" ({url})"));
                }
            }
            Event::End(TagEnd::TableCell) => {
                row.push(mem::take(&mut cell));
                cells_end = range.end;
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                // The parser drops cells that the header has no column for.
                let surplus = source.get(cells_end..range.end).unwrap_or_default().trim().trim_matches('|').trim();
                if !surplus.is_empty() {
                    row.push(surplus.to_owned());
                }
                rows.push(mem::take(&mut row));
            }
            Event::End(TagEnd::Table) => break,
            _ => {}
        }
    }
    rows
}

/// Pads the columns, and draws a line under the first row.
pub(super) fn lay_out(rows: &[Vec<String>]) -> String {
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max();
    let columns = rows.first().map_or(0, Vec::len);
    let widths: Vec<_> = (0..columns).map(|column| width(column).unwrap_or(0).min(WIDEST_COLUMN)).collect();
    let mut lines = Vec::new();
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = widths.get(column).map_or(0, |width| width.saturating_sub(cell.width()));
            format!("{cell}{}", " ".repeat(padding))
        });
        lines.push(cells.collect::<Vec<_>>().join(" | ").trim_end().to_owned());
        if lines.len() == 1 {
            lines.push(widths.iter().map(|&width| "-".repeat(width)).collect::<Vec<_>>().join("-+-"));
        }
    }
    lines.join("\n")
}
