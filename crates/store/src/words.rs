//! Full-text search, which the two databases spell differently.

use sea_orm::{Statement, Value};

use crate::Store;

const MOST_WORDS: usize = 24;
/// A word of this many characters also finds the longer ones that start with it.
const SHORTEST_STEM: usize = 4;
/// As the index has it.
const VECTOR: &str = "to_tsvector('simple', translate(text, './@-:<>', '       '))";

impl Store {
    /// Selects the rows of `table` that meet `condition` and hold any word of `query`, best first. `None` if it has
    /// no word. The condition's values are numbered from `$2` on.
    pub(crate) fn matching(
        &self,
        (table, condition): (&str, &str),
        query: &str,
        values: impl IntoIterator<Item = Value>,
        limit: u64,
    ) -> Option<Statement> {
        let query = query.to_lowercase();
        let words = query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS);
        let (quote, stem, or) = if self.is_postgres() { ('\'', ":*", " | ") } else { ('"', "*", " OR ") };
        let term = |word: &str| {
            format!("{quote}{word}{quote}{}", if word.chars().count() < SHORTEST_STEM { "" } else { stem })
        };
        let terms = Some(words.map(term).collect::<Vec<_>>().join(or)).filter(|terms| !terms.is_empty())?;
        let select = if self.is_postgres() {
            format!(
                "SELECT * FROM {table} WHERE {condition} AND {VECTOR} @@ to_tsquery('simple', $1)
                ORDER BY ts_rank({VECTOR}, to_tsquery('simple', $1)) DESC, seq DESC LIMIT {limit}"
            )
        } else {
            format!(
                "SELECT {table}.* FROM (SELECT rowid AS hit, rank FROM {table}_words($1)) CROSS JOIN {table} ON seq = hit
                WHERE {condition} ORDER BY rank, seq DESC LIMIT {limit}"
            )
        };
        Some(self.sql(&select, [terms.into()].into_iter().chain(values)))
    }
}
