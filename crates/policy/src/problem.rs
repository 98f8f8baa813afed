//! What can be wrong with a policy.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::yaml::Node;

/// An error that makes a policy invalid.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    pub message: String,
    /// The way out.
    pub help: Option<String>,
}

impl Problem {
    /// `key` repeats the key `name` of an earlier line.
    pub(crate) fn duplicate(key: &Node, name: &str, first_line: u32) -> Self {
        key.problem(format!("duplicate key {}", quoted(name)), format!("merge it with the one on line {first_line}"))
    }
}

/// A user's text in backticks, kept short and on one line.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_SHOWN: usize = 80;
    let shown: String = text.chars().take(MAX_SHOWN).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    let cut = if text.chars().nth(MAX_SHOWN).is_some() { "…" } else { "" };
    format!("`{shown}{cut}`")
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Problem {}

/// Something valid that is probably not meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// A stable name for this kind of warning.
    pub code: String,
    pub message: String,
    pub fix: String,
    pub line: u32,
}

/// One of a policy's own `tests` that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestFailure {
    pub name: String,
    pub line: u32,
    /// What was expected, and what came instead.
    pub message: String,
}

impl fmt::Display for TestFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: the test `{}` fails: {}", self.line, self.name, self.message)
    }
}
