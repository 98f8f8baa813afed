//! The dialect of Markdown that models write.

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser};

use super::{Style, table};

const LONGEST_LANGUAGE: usize = 32;
/// The parser fills every short row up, so a few kilobytes could become millions of cells.
const MOST_CELLS: usize = 50_000;

/// Stands for a horizontal rule, which neither platform draws.
pub const RULE: &str = "———";

/// Stands for the box of an item in a task list.
pub fn check_box(done: bool) -> &'static str {
    if done { "☑" } else { "☐" }
}

/// A document's events, each with its place in the source.
pub struct Events<'a> {
    source: &'a str,
    inner: OffsetIter<'a>,
}

/// Starts reading `markdown`.
pub fn parse(markdown: &str) -> Events<'_> {
    let mut options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    options.set(Options::ENABLE_TABLES, most_cells(markdown) <= MOST_CELLS);
    Events { source: markdown, inner: Parser::new_ext(markdown, options).into_offset_iter() }
}

/// No fewer than all its tables can have: any line could be a row as wide as the widest rule under a header.
fn most_cells(markdown: &str) -> usize {
    let lines = || markdown.split(['\n', '\r']).filter(|line| !line.is_empty());
    let columns = lines().map(|line| line.split('|').filter(|cell| cell.contains(['-', ':'])).count()).max();
    columns.unwrap_or(0).saturating_mul(lines().count())
}

impl<'a> Iterator for Events<'a> {
    type Item = (Event<'a>, std::ops::Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        self.inner.next()
    }
}

impl<'a> Events<'a> {
    /// Reads the rest of a code block that has just started.
    pub fn code_block(&mut self, kind: &CodeBlockKind<'_>) -> (String, Style) {
        let info = match kind {
            CodeBlockKind::Fenced(info) => info.as_ref(),
            CodeBlockKind::Indented => "",
        };
        let word = info.split([' ', ',']).next().unwrap_or_default();
        let is_language =
            word.len() <= LONGEST_LANGUAGE && word.chars().all(|c| c.is_ascii_alphanumeric() || "+#._-".contains(c));
        // What is no language is code that was begun on the fence's line.
        let (language, mut code) = if is_language { (word, String::new()) } else { ("", format!("{info}\n")) };
        while let Some((Event::Text(text), _)) = self.next() {
            code.push_str(&text);
        }
        (code.trim_end().to_owned(), Style::Block(language.to_owned()))
    }

    /// Reads the rest of a table that has just started, and lays it out as a code block.
    pub fn table(&mut self) -> (String, Style) {
        (table::lay_out(&table::read(self.source, &mut self.inner)), Style::Block(String::new()))
    }

    /// Each `[label]: url` line with its URL, in order. These give no event.
    pub fn definitions(&self) -> Vec<(&'a str, String)> {
        let mut definitions: Vec<_> = self.inner.reference_definitions().iter().map(|(_, found)| found).collect();
        definitions.sort_by_key(|definition| definition.span.start);
        definitions
            .into_iter()
            .filter_map(|definition| Some((self.source.get(definition.span.clone())?, definition.dest.to_string())))
            .collect()
    }
}
