//! Puts several rows or writes in one statement, since each statement costs a round trip.

use std::{fmt::Write, iter};

use sea_orm::Statement;

use crate::Store;

/// Few sizes, so that an insert's shapes do not push other prepared statements out of a connection's cache.
const SIZES: [usize; 3] = [32, 6, 1];

/// Cuts rows into batches for one insert each, in order.
pub(crate) fn batches<T>(mut rows: &[T]) -> impl Iterator<Item = &[T]> {
    iter::from_fn(move || rows.split_off(..SIZES.into_iter().find(|size| *size <= rows.len())?))
}

/// `VALUES` for `count` rows of `width` placeholders, which follow `taken` others. A query that selects from it finds
/// them as `column1` and on.
pub(crate) fn rows(count: usize, width: usize, taken: usize) -> String {
    let mut text = "VALUES ".to_owned();
    for place in 0..count * width {
        let before = if place == 0 {
            "("
        } else if place % width == 0 {
            "), ("
        } else {
            ", "
        };
        write!(text, "{before}${}", taken + place + 1).ok();
    }
    text + ")"
}

impl Store {
    /// Joins writes that touch different rows. SQLite runs them in order; on PostgreSQL none sees what another does.
    pub(crate) fn together(&self, writes: impl IntoIterator<Item = Statement>) -> Statement {
        let (mut texts, mut values) = (Vec::new(), Vec::new());
        for (number, write) in writes.into_iter().enumerate() {
            let text = renumbered(&write.sql, values.len());
            texts.push(if self.is_postgres() { format!("write{number} AS ({text})") } else { text });
            values.extend(write.values.into_iter().flatten());
        }
        let text = if self.is_postgres() { format!("WITH {} SELECT", texts.join(", ")) } else { texts.join(";") };
        Statement::from_sql_and_values(self.writer.get_database_backend(), text, values)
    }
}

/// A statement's text holds no `$` but its placeholders'.
fn renumbered(text: &str, taken: usize) -> String {
    let mut parts = text.split('$');
    let mut renumbered = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (number, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        write!(renumbered, "${}{rest}", number.parse::<usize>().unwrap_or_default() + taken).ok();
    }
    renumbered
}
