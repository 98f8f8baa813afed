//! Turns the parser's events into a tree, within the limits.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput, Tag};
use serde::de::IgnoredAny;

use super::{
    MAX_BYTES, MAX_DEPTH, Node, Value,
    source::{Source, position, problem},
    syntax,
};
use crate::Problem;

/// How much anchors and aliases may copy in all, counting text by its bytes and each node as [`NODE_WEIGHT`].
const MAX_COPIED: usize = 2 * MAX_BYTES;
const NODE_WEIGHT: usize = 16;

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    source: Source<'a>,
    is_json: bool,
    anchors: FxHashMap<usize, Node>,
    copied: usize,
    problems: &'a mut Vec<Problem>,
}

pub(super) fn build(text: &str, problems: &mut Vec<Problem>) -> Result<Node, Problem> {
    if text.len() > MAX_BYTES {
        let message = format!("the text is larger than {} MiB", MAX_BYTES >> 20);
        return Err(problem(
            Marker::default(),
            message,
            "make it smaller; long lists of people can be kept as `list:`s",
        ));
    }
    let body = text.trim_start_matches('\u{feff}');
    let source = Source::new(text, text.len() - body.len());
    if let Some(offset) = text.find('\0') {
        return Err(source.problem_at(offset, "the text holds a NUL character, as UTF-16 does", "save it as UTF-8"));
    }
    // JSON may split a character into two `\u` escapes, which YAML refuses. The parser gets harmless ones
    // of the same length, and such strings are decoded from the real text.
    let is_json = serde_json::from_str::<IgnoredAny>(body).is_ok();
    let fed = if is_json {
        Cow::Owned(body.replace("\\ud", "\\u0").replace("\\uD", "\\u0").replace('\t', " "))
    } else {
        Cow::Borrowed(body)
    };
    let parser = Parser::new_from_str(&fed);
    Builder { parser, source, is_json, anchors: FxHashMap::default(), copied: 0, problems }.document()
}

impl<'a> Builder<'a> {
    fn document(mut self) -> Result<Node, Problem> {
        let nothing = Value::Scalar { text: String::new(), plain: true };
        let mut root = Node { value: nothing, line: 1, column: 1, span: 0..0, aliased: false };
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(root),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (event, span) => match self.node(event, span, 1)? {
                    node if node.is_null() => {}
                    node if root.is_null() => root = node,
                    node => return Err(node.problem("a second document starts here", "remove the `---` above it")),
                },
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Problem> {
        let next = self.parser.next_event().unwrap_or(Ok((Event::StreamEnd, Span::default())));
        next.map_err(|error| match error.info() {
            // The scanner reads ahead, and so meets its own limit before the tree meets ours.
            "recursion limit exceeded" => too_deep(*error.marker()),
            _ => syntax::explain(&error, &self.source),
        })
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Problem> {
        let start = self.start_of(&event, span);
        let (value, end, anchor, tag) = match event {
            Event::Alias(anchor) => return self.alias(anchor, span, depth),
            Event::Scalar(text, style, anchor, tag) => {
                let (text, end) = self.scalar(text, style, start, span)?;
                (Value::Scalar { text, plain: style == ScalarStyle::Plain && tag.is_none() }, end, anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => {
                let (items, end, flow) = self.children(start, span, depth)?;
                (Value::List { items, flow }, end, anchor, tag)
            }
            Event::MappingStart(anchor, tag) => {
                let (children, end, flow) = self.children(start, span, depth)?;
                (Value::Map { entries: self.pair_up(children), flow }, end, anchor, tag)
            }
            _ => return Err(problem(span.start, "the text ends too early", "close what is open")),
        };
        let (line, column) = position(span.start);
        let node = Node { value, line, column, span: start..end.max(start), aliased: false };
        if let Some(tag) = tag.as_deref().filter(|tag| !Tag::is_yaml_core_schema(tag)) {
            return Err(
                node.problem(format!("`{tag}` is read as a YAML tag"), "put text that starts with `!` in quotes")
            );
        }
        if anchor != 0 {
            self.charge(measure(&node).0, span.start)?;
            self.anchors.insert(anchor, marked_as_copy(node.clone()));
        }
        Ok(node)
    }

    fn start_of(&mut self, event: &Event<'_>, span: Span) -> usize {
        let start = self.source.offset(span.start);
        match event {
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty() => start,
            // A list that is not indented is placed after its first dash.
            Event::SequenceStart(0, None) if !self.source.after(start).starts_with(['[', '-']) => {
                self.source.before(start).trim_ascii_end().strip_suffix('-').map_or(start, str::len)
            }
            Event::MappingStart(0, None) | Event::Scalar(_, _, 0, None) => start,
            _ => self.source.past_properties(start),
        }
    }

    fn scalar(
        &mut self,
        text: Cow<'_, str>,
        style: ScalarStyle,
        start: usize,
        span: Span,
    ) -> Result<(String, usize), Problem> {
        let end = match style {
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => self.source.end_of_quoted(start),
            ScalarStyle::Plain if text.is_empty() => start,
            _ => {
                let end = self.source.offset(span.end);
                self.source.before(end).trim_ascii_end().len()
            }
        };
        let written = self.source.before(end).get(start..).unwrap_or_default();
        if self.is_json && written.contains('\\') {
            let half =
                |_| problem(span.start, "this text holds half a character", "complete or remove its `\\u` escape");
            return Ok((serde_json::from_str(written).map_err(half)?, end));
        }
        Ok((text.into_owned(), end))
    }

    /// A collection's nodes, its end, and whether it is in brackets.
    fn children(&mut self, start: usize, span: Span, depth: usize) -> Result<(Vec<Node>, usize, bool), Problem> {
        if depth > MAX_DEPTH {
            return Err(too_deep(span.start));
        }
        let flow = !span.is_empty() && self.source.after(start).starts_with(['[', '{']);
        let mut children = Vec::<Node>::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, closing) => {
                    let last = children.last().map_or(start, |child| child.span.end);
                    let end = if flow { self.closing_bracket(closing) } else { last };
                    return Ok((children, end, flow));
                }
                (event, span) => {
                    let mut child = self.node(event, span, depth + 1)?;
                    // The parser places a value that was left out at whatever follows it.
                    if let Some(previous) = children.last().filter(|_| child.span.is_empty() && child.is_null()) {
                        let gap = self.source.after(previous.span.end);
                        if let Some(rest) = gap.trim_start_matches([' ', '\t']).strip_prefix(':') {
                            let end = previous.span.end + gap.len() - rest.len();
                            (child.line, child.column, child.span) = (previous.line, previous.column, end..end);
                        }
                    }
                    children.push(child);
                }
            }
        }
    }

    /// The offset just past a collection's closing bracket. After a trailing comma, `closing` is that comma.
    fn closing_bracket(&mut self, closing: Span) -> usize {
        let from = self.source.offset(closing.start);
        let mut in_comment = false;
        let bracket = self.source.after(from).find(|character| {
            in_comment = character == '#' || in_comment && !matches!(character, '\n' | '\r');
            !in_comment && matches!(character, ']' | '}')
        });
        from + bracket.map_or(0, |at| at + 1)
    }

    /// Makes entries of alternating keys and values, with those of merge keys (`<<`) after the map's own.
    fn pair_up(&mut self, children: Vec<Node>) -> Vec<(Node, Node)> {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            match &key.value {
                Value::Scalar { text, plain: true } if text == "<<" => self.merge(value, &mut merged),
                Value::Scalar { .. } => entries.push((key, value)),
                _ => self.problems.push(key.problem("a key must be plain text", "put it in quotes")),
            }
        }
        let own = entries.len();
        entries.append(&mut merged);
        let mut first_lines = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
        let mut keep = Vec::with_capacity(entries.len());
        for (index, (key, _)) in entries.iter().enumerate() {
            let name = key.text().unwrap_or_default();
            let (first, line) = *first_lines.entry(name).or_insert((index, key.line));
            if first != index && index < own {
                self.problems.push(Problem::duplicate(key, name, line));
            }
            keep.push(first == index);
        }
        let mut keep = keep.into_iter();
        entries.retain(|_| keep.next() == Some(true));
        entries
    }

    fn merge(&mut self, node: Node, merged: &mut Vec<(Node, Node)>) {
        match node.value {
            Value::Map { entries, .. } => merged.extend(entries),
            Value::List { items, .. } => items.into_iter().for_each(|item| self.merge(item, merged)),
            Value::Scalar { .. } => {
                self.problems.push(node.problem("`<<` merges only maps", "give it an alias of a map"))
            }
        }
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Node, Problem> {
        let inside = || problem(span.start, "this alias stands inside its own anchor", "move it out");
        let original = self.anchors.get(&anchor).ok_or_else(inside)?;
        let (weight, height) = measure(original);
        let value = original.value.clone();
        if depth + height > MAX_DEPTH + 1 {
            return Err(too_deep(span.start));
        }
        self.charge(weight, span.start)?;
        let (line, column) = position(span.start);
        let span = self.source.offset(span.start)..self.source.offset(span.end);
        Ok(Node { value, line, column, span, aliased: true })
    }

    fn charge(&mut self, weight: usize, mark: Marker) -> Result<(), Problem> {
        self.copied += weight;
        if self.copied > MAX_COPIED {
            let message = format!("anchors and aliases expand to more than {} MiB", MAX_COPIED >> 20);
            return Err(problem(
                mark,
                message,
                "use fewer aliases; `groups` and `default` share settings without copies",
            ));
        }
        Ok(())
    }
}

fn too_deep(mark: Marker) -> Problem {
    problem(mark, format!("the text is nested more than {MAX_DEPTH} levels deep"), "look for brackets that stay open")
}

/// A node's weight, and how many levels of collections it has.
fn measure(node: &Node) -> (usize, usize) {
    let add = |(weight, height): (usize, usize), child: &Node| {
        let (more, below) = measure(child);
        (weight + more, height.max(below + 1))
    };
    match &node.value {
        Value::Scalar { text, .. } => (NODE_WEIGHT + text.len(), 0),
        Value::List { items, .. } => items.iter().fold((NODE_WEIGHT, 1), add),
        Value::Map { entries, .. } => entries.iter().flat_map(|(key, value)| [key, value]).fold((NODE_WEIGHT, 1), add),
    }
}

fn marked_as_copy(node: Node) -> Node {
    let value = match node.value {
        Value::List { items, flow } => Value::List { items: items.into_iter().map(marked_as_copy).collect(), flow },
        Value::Map { entries, flow } => {
            let entries = entries.into_iter().map(|(key, value)| (marked_as_copy(key), marked_as_copy(value)));
            Value::Map { entries: entries.collect(), flow }
        }
        scalar => scalar,
    };
    Node { value, aliased: true, ..node }
}
