//! Writes new values the way the rest of the file is written.

use serde_json::Value;

use super::{
    layout::{Entry, Node, Shape},
    scalar,
    source::Source,
};

/// The longest list or map that goes on one line.
const ONE_LINE: usize = 72;

/// A file's habits. What is written here has `\n` for a line break.
pub(super) struct Style {
    /// One level of indentation.
    step: String,
    /// Whether a list's dashes stand directly under its key.
    flush_lists: bool,
    json: bool,
    /// Whether text of several lines may be written as a `|` block.
    text_blocks: bool,
}

impl Style {
    pub fn of(source: Source<'_>, root: &Node, text_blocks: bool) -> Self {
        let top = entries(root);
        let first = top.first().map_or(0, |entry| entry.start);
        let flow = matches!(root.shape, Shape::Collection { bracket: Some(_), .. });
        let step = if flow { source.margin(first) } else { nested_indent(source, root, true) };
        Self {
            step: step.filter(|step| !step.is_empty()).unwrap_or("  ").to_owned(),
            flush_lists: nested_indent(source, root, false) == Some(""),
            json: flow && source.after(first).starts_with('"'),
            text_blocks,
        }
    }

    pub fn key(&self, name: &str) -> String {
        if self.json { scalar::quoted(name) } else { scalar::write(name, true) }
    }

    /// A value inside brackets. JSON is spread over lines where its entry has one of its own, at `margin`.
    pub fn flow(&self, value: &Value, margin: Option<&str>) -> String {
        let margin = margin.filter(|_| self.json);
        let inner = margin.map(|margin| format!("{margin}{}", self.step));
        let child = |value| self.flow(value, inner.as_deref());
        let (open, close, parts): (_, _, Vec<_>) = match value {
            Value::String(text) if self.json => return scalar::quoted(text),
            Value::String(text) => return scalar::write(text, true),
            Value::Array(items) if !items.is_empty() => ("[", "]", items.iter().map(child).collect()),
            Value::Object(fields) if !fields.is_empty() => {
                ("{ ", " }", fields.iter().map(|(key, value)| format!("{}: {}", self.key(key), child(value))).collect())
            }
            _ => return value.to_string(),
        };
        match margin.zip(inner.as_deref()) {
            Some((margin, inner)) => {
                format!("{}\n{inner}{}\n{margin}{}", open.trim(), parts.join(&format!(",\n{inner}")), close.trim())
            }
            None => format!("{open}{}{close}", parts.join(", ")),
        }
    }

    /// A whole entry in block style, without its indentation. `terse` asks for a map on one line.
    pub fn entry(&self, key: Option<&str>, value: &Value, indent: &str, terse: bool) -> String {
        let lead = key.map_or_else(|| "-".to_owned(), |key| format!("{}:", scalar::write(key, false)));
        lead + &self.block(key.is_some(), value, indent, terse)
    }

    /// What follows the colon (if `keyed`) or the dash of an entry at `indent`.
    pub fn block(&self, keyed: bool, value: &Value, indent: &str, terse: bool) -> String {
        let children: Vec<_> = match value {
            Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
            Value::Object(fields) => fields.iter().map(|(key, value)| (Some(key.as_str()), value)).collect(),
            Value::String(text) => {
                let lines = scalar::block(text, &format!("{indent}{}", self.step)).filter(|_| self.text_blocks);
                return format!(" {}", lines.unwrap_or_else(|| scalar::write(text, false)));
            }
            _ => Vec::new(),
        };
        let flat = children.iter().all(|(_, child)| !child.is_object() && !child.is_array());
        if children.is_empty() || terse || (flat && value.is_array()) {
            let line = self.flow(value, None);
            if line.len() <= if terse { 2 * ONE_LINE } else { ONE_LINE } && !line.contains("\\n") {
                return format!(" {line}");
            }
        }
        let inner = match keyed {
            true if value.is_array() && self.flush_lists => indent.to_owned(),
            true => format!("{indent}{}", self.step),
            false => format!("{indent}  "),
        };
        let lines: Vec<_> = children.iter().map(|&(key, child)| self.entry(key, child, &inner, false)).collect();
        let next_line = format!("\n{inner}");
        format!("{}{}", if keyed { &next_line } else { " " }, lines.join(&next_line))
    }
}

fn entries(node: &Node) -> &[Entry] {
    match &node.shape {
        Shape::Collection { entries, .. } => entries,
        _ => &[],
    }
}

/// How far the first nested block map (if `keyed`) or list is indented beyond its key.
fn nested_indent<'a>(source: Source<'a>, node: &Node, keyed: bool) -> Option<&'a str> {
    entries(node).iter().find_map(|entry| {
        let Shape::Collection { bracket: None, entries: children } = &entry.value.shape else { return None };
        let child = children.first().filter(|child| entry.key.is_some() && child.key.is_some() == keyed);
        child
            .and_then(|child| source.margin(child.start)?.get(source.column(entry.start)..))
            .or_else(|| nested_indent(source, &entry.value, keyed))
    })
}
