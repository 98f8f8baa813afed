//! YAML, and so JSON, as a tree that keeps positions and leaves every scalar as text.

mod builder;
mod source;
mod syntax;

use std::ops::Range;

pub(crate) use self::syntax::odd_character;
use crate::Problem;

/// The largest text that is read.
pub const MAX_BYTES: usize = 4 << 20;
/// The deepest nesting that is read.
pub const MAX_DEPTH: usize = 32;

/// A value and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// Its bytes in the text, with quotes and brackets. A block collection ends where its last value does.
    pub span: Range<usize>,
    /// It is a copy, made for an alias or a merge key. An alias's own span is that of `*name`.
    pub aliased: bool,
}

/// What a node holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `plain` means neither quoted nor a block of text.
    Scalar { text: String, plain: bool },
    /// `flow` means written in brackets.
    List { items: Vec<Node>, flow: bool },
    /// Keys are scalars, and no key occurs twice.
    Map { entries: Vec<(Node, Node)>, flow: bool },
}

impl Node {
    /// Whether it is left empty, or is `null` or `~`.
    pub fn is_null(&self) -> bool {
        matches!(&self.value, Value::Scalar { text, plain: true } if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    /// A scalar's text.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// A list's items.
    pub fn items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List { items, .. } => Some(items),
            _ => None,
        }
    }

    /// A map's keys and values.
    pub fn entries(&self) -> Option<&[(Node, Node)]> {
        match &self.value {
            Value::Map { entries, .. } => Some(entries),
            _ => None,
        }
    }

    /// The value that a map has for `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries()?.iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }

    /// A problem at this node.
    pub(crate) fn problem(&self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem { line: self.line, column: self.column, message: message.into(), help: Some(help.into()) }
    }
}

/// Reads one document. Empty text gives a null node.
pub fn parse(text: &str) -> Result<Node, Vec<Problem>> {
    let mut problems = Vec::new();
    parse_past_duplicates(text, &mut problems).filter(|_| problems.is_empty()).ok_or(problems)
}

/// Reads one document, reporting and leaving out repeated keys so that the rest can still be checked.
pub(crate) fn parse_past_duplicates(text: &str, problems: &mut Vec<Problem>) -> Option<Node> {
    builder::build(text, problems).map_err(|fatal| problems.push(fatal)).ok()
}
