//! Names the usual causes of syntax errors.

use saphyr_parser::ScanError;

use super::source::{Source, problem};
use crate::Problem;

pub(super) fn explain(error: &ScanError, source: &Source<'_>) -> Problem {
    let line = source.line(error.marker().line());
    let indentation = line.strip_suffix(line.trim_start()).unwrap_or_default();
    let help = if let Some(help) = odd_character(line) {
        help
    } else if source.line(error.marker().line().saturating_sub(1)).contains(":\u{a0}") {
        "the line above has a non-breaking space (U+00A0) after its colon; type a plain space".to_owned()
    } else if indentation.contains('\t') {
        "indent with spaces, not tabs".to_owned()
    } else if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        "this is a merge conflict's marker; finish the merge".to_owned()
    } else if line.starts_with("```") {
        "remove the Markdown code fence".to_owned()
    } else if error.info().contains("anchor") {
        "a `*` starts an alias in YAML; to mean everything, put it in quotes: \"*\"".to_owned()
    } else if error.info().contains("`@") {
        "an @username is not an id; use an id like `discord:user:123` or `tg:user:123`".to_owned()
    } else if error.info().contains("escape") {
        "in double quotes a backslash starts an escape; use single quotes around patterns".to_owned()
    } else {
        "check the indentation, brackets and quotes here and just above; text that holds `: ` needs quotes".to_owned()
    };
    problem(*error.marker(), format!("this is not valid YAML: {}", error.info()), help)
}

/// Advice on a character that word processors and chat apps put in, and that is hard to see.
pub(crate) fn odd_character(text: &str) -> Option<String> {
    text.chars().find_map(|character| {
        let (name, advice) = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "type a plain space"),
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
            '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}' => ("a curly quote", "type a straight quote"),
            '\u{2013}' | '\u{2014}' | '\u{2212}' => ("a typographic dash", "type a plain `-`"),
            _ => return None,
        };
        Some(format!("there is {name} (U+{:04X}) here; {advice}", u32::from(character)))
    })
}
