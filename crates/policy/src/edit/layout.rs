//! What the editor needs to know beyond the YAML tree: where colons, dashes and comments stand.

use std::ops::Range;

use super::source::Source;
use crate::yaml::{self, Value};

/// A value as it is written. Its span takes in its anchor and tag.
pub(super) struct Node {
    pub span: Range<usize>,
    pub shape: Shape,
}

pub(super) enum Shape {
    /// `text` is the part of the span that holds the value, and so no comment.
    Scalar {
        text: Range<usize>,
    },
    Alias,
    /// A map or a list. `bracket` is where one in flow style opens. Merged fields are not among the entries.
    Collection {
        bracket: Option<usize>,
        entries: Vec<Entry>,
    },
}

/// A map's field or a list's item.
pub(super) struct Entry {
    /// Where its key or dash is, or else its value.
    pub start: usize,
    pub key: Option<Key>,
    /// Just after its colon or dash.
    pub lead_end: usize,
    pub value: Node,
}

pub(super) struct Key {
    pub name: String,
    pub span: Range<usize>,
}

/// A whole document.
pub(super) struct Layout {
    pub root: Node,
    pub comments: Vec<Range<usize>>,
    pub has_aliases: bool,
}

impl Layout {
    pub fn of(source: Source<'_>, tree: &yaml::Node) -> Self {
        let mut reader = Reader { source, comments: Vec::new(), searched: 0, has_aliases: false };
        let root = reader.node(tree, tree.span.start);
        reader.find_comments(source.0.len()..source.0.len());
        Self { root, comments: reader.comments, has_aliases: reader.has_aliases }
    }
}

struct Reader<'a> {
    source: Source<'a>,
    comments: Vec<Range<usize>>,
    /// How far the search for comments has come.
    searched: usize,
    has_aliases: bool,
}

impl Reader<'_> {
    /// Lays out the value that follows the offset `from`.
    fn node(&mut self, node: &yaml::Node, from: usize) -> Node {
        let source = self.source;
        let start = source.next_token(from);
        let first = source.after_properties(start);
        let mut end = node.span.end;
        self.has_aliases |= node.aliased;
        let shape = match &node.value {
            _ if node.aliased => Shape::Alias,
            Value::Scalar { text, plain: true } if text.is_empty() => {
                return Node { span: from..from, shape: Shape::Scalar { text: from..from } };
            }
            Value::Scalar { .. } => {
                let is_block = source.after(first).starts_with(['|', '>']);
                let text = if is_block { source.line_break(first).min(end) } else { first }..end;
                self.find_comments(text.clone());
                Shape::Scalar { text }
            }
            Value::List { items, flow } => {
                let mut previous = first;
                let entries = items.iter().map(|item| {
                    let start = if *flow { item.span.start } else { source.next_token(previous) };
                    let lead_end = start + usize::from(!flow);
                    let value = self.node(item, lead_end);
                    previous = value.span.end;
                    Entry { start, key: None, lead_end, value }
                });
                let entries = entries.collect();
                end = if *flow { end } else { previous };
                Shape::Collection { bracket: flow.then_some(first), entries }
            }
            Value::Map { entries, flow } => {
                let entries = entries.iter().filter_map(|(key, value)| self.field(key, value)).collect();
                Shape::Collection { bracket: flow.then_some(first), entries }
            }
        };
        Node { span: start..end, shape }
    }

    fn field(&mut self, key: &yaml::Node, value: &yaml::Node) -> Option<Entry> {
        if key.aliased {
            self.has_aliases = true;
            return None;
        }
        self.find_comments(key.span.clone());
        let colon = self.source.next_token(key.span.end);
        let lead_end = if self.source.after(colon).starts_with(':') { colon + 1 } else { key.span.end };
        let key = Key { name: key.text()?.to_owned(), span: key.span.clone() };
        Some(Entry { start: key.span.start, key: Some(key), lead_end, value: self.node(value, lead_end) })
    }

    /// Records the comments between the previous scalar and this one.
    fn find_comments(&mut self, scalar: Range<usize>) {
        while let Some(distance) = self.source.slice(self.searched..scalar.start).find('#') {
            let start = self.searched + distance;
            self.searched = start + 1;
            if self.source.slice(0..start).chars().next_back().is_none_or(char::is_whitespace) {
                self.searched = self.source.line_break(start);
                self.comments.push(start..self.searched);
            }
        }
        self.searched = self.searched.max(scalar.end);
    }
}
