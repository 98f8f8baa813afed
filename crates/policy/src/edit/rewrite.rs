//! Changes just the parts of a text whose meaning differs from the one wanted.

use serde_json::Value;

use super::{
    chat_move::ChatMove,
    layout::{Entry, Node, Shape},
    output::Output,
    plan::{Step, plan},
    source::Source,
    style::Style,
};

pub(super) struct Rewriter<'a> {
    pub source: Source<'a>,
    pub style: Style,
    pub output: Output<'a>,
    /// Set when all that changes is an id within keys and scalars.
    pub chat_move: Option<&'a ChatMove>,
}

impl Rewriter<'_> {
    /// Changes a value from within. Returns false, having written nothing, if it has to be replaced whole.
    pub fn amend(&mut self, node: &Node, old: &Value, new: &Value) -> bool {
        if old == new {
            return true;
        }
        match (&node.shape, self.chat_move) {
            (Shape::Collection { bracket, entries }, _) => {
                let Some(steps) = plan(entries, old, new, self.chat_move) else { return false };
                match bracket {
                    Some(bracket) => self.flow(*bracket, entries, &steps),
                    None => self.block(entries, &steps),
                }
            }
            (Shape::Scalar { text }, Some(chat_move)) => self.move_id(text.clone(), chat_move),
            // It follows its anchor.
            (Shape::Alias, Some(_)) => {}
            (_, None) => return false,
        }
        true
    }

    fn amend_entry(&mut self, entry: &Entry, old: &Value, new: &Value) -> bool {
        if let Some((key, chat_move)) = entry.key.as_ref().zip(self.chat_move) {
            self.move_id(key.span.clone(), chat_move);
        }
        self.amend(&entry.value, old, new)
    }

    fn move_id(&mut self, span: std::ops::Range<usize>, chat_move: &ChatMove) {
        self.output.copy_to(span.start);
        self.output.skip_to(span.end);
        self.output.write(&chat_move.apply(self.source.slice(span)).replace("\r\n", "\n"));
    }

    fn block(&mut self, entries: &[Entry], steps: &[Step<'_>]) {
        let Some((first, last)) = entries.first().zip(entries.last()) else { return };
        let indent = self.source.indent(first.start);
        let terse = is_flow_map(&last.value);
        let mut previous: Option<&Entry> = None;
        for step in steps {
            match *step {
                Step::Keep(entry, old, new) => {
                    if !self.amend_entry(entry, old, new) {
                        self.replace_in_block(entry, new, &indent);
                    }
                    previous = Some(entry);
                }
                Step::Drop(entry) => {
                    self.output.open_line(entry.start);
                    self.output.drop_lines(self.source.block_end(entry.value.span.end, indent.len()), &indent);
                    previous = Some(entry);
                }
                Step::Add(key, value) => {
                    match previous {
                        Some(entry) => self.output.copy_to(self.source.block_end(entry.value.span.end, indent.len())),
                        None if self.output.at_line_start() && self.output.cursor == first.start => {}
                        None => self.output.open_line(first.start),
                    }
                    self.output.write(&format!("{indent}{}\n", self.style.entry(key, value, &indent, terse)));
                }
            }
        }
    }

    fn replace_in_block(&mut self, entry: &Entry, new: &Value, indent: &str) {
        let source = self.source;
        let span = &entry.value.span;
        let written = self.style.block(entry.key.is_some(), new, indent, false);
        let (head, body) = written.split_once('\n').map_or((written.as_str(), None), |(head, body)| (head, Some(body)));

        let line_break = source.line_break(entry.lead_end);
        let keeps_gap = body.is_none() && !span.is_empty() && span.start < line_break;
        self.output.copy_to(if keeps_gap { span.start } else { entry.lead_end });
        self.output.write(if keeps_gap { head.trim_start() } else { head });
        if let Some(comment) = self.output.skip_to(line_break).first() {
            self.output.cursor = source.blanks_before(line_break - comment.len());
        }
        self.output.copy_to(source.line_end(line_break));

        // Comments that are indented under the key introduce its new fields, but would become part of a `|` block.
        if span.end <= line_break && head.is_empty() {
            self.output.copy_to(source.block_end(line_break, indent.len()));
        }
        if let Some(body) = body {
            self.output.write(&format!("{body}\n"));
        }
        self.output.drop_lines(source.line_end(span.end), indent);
    }

    fn flow(&mut self, bracket: usize, entries: &[Entry], steps: &[Step<'_>]) {
        let source = self.source;
        let comma = |entry: &Entry| {
            Some(source.next_token(entry.value.span.end)).filter(|&at| source.after(at).starts_with(','))
        };
        let Some(last) = entries.last() else { return };
        let last_kept = steps.iter().rposition(|step| !matches!(step, Step::Drop(_)));
        self.output.copy_to(source.blanks_after(bracket + 1));
        for (index, step) in steps.iter().enumerate() {
            let wants_comma = Some(index) < last_kept || comma(last).is_some();
            match *step {
                Step::Keep(entry, old, new) => {
                    if !self.amend_entry(entry, old, new) {
                        self.replace_in_flow(entry, new);
                    }
                    self.output.copy_to(comma(entry).unwrap_or(entry.value.span.end));
                    self.output.cursor += usize::from(comma(entry).is_some());
                    self.output.write(if wants_comma { "," } else { "" });
                }
                Step::Drop(entry) => self.drop_from_flow(entry, comma(entry)),
                Step::Add(key, value) => self.add_to_flow(key, value, source.margin(last.start), wants_comma),
            }
        }
    }

    fn replace_in_flow(&mut self, entry: &Entry, new: &Value) {
        let span = &entry.value.span;
        self.output.copy_to(span.start);
        self.output.write(if span.is_empty() { " " } else { "" });
        self.output.write(&self.style.flow(new, self.source.margin(entry.start)));
        self.output.drop_inline(span.end);
    }

    fn drop_from_flow(&mut self, entry: &Entry, comma: Option<usize>) {
        let end = comma.map_or(entry.value.span.end, |comma| comma + 1);
        if let Some(margin) = self.source.margin(entry.start).filter(|_| self.source.ends_line(end)) {
            self.output.open_line(entry.start);
            return self.output.drop_lines(self.source.line_end(end), margin);
        }
        self.output.copy_to(entry.start);
        if !self.output.awaits_first() {
            self.output.trim_blanks();
            self.output.drop_inline(end);
        } else if comma.is_some() && !self.source.ends_line(end) {
            self.output.drop_inline(self.source.blanks_after(end));
        } else {
            self.output.drop_inline(end);
        }
    }

    /// `margin` is the indentation of the entries, if they have a line each.
    fn add_to_flow(&mut self, key: Option<&str>, value: &Value, margin: Option<&str>, wants_comma: bool) {
        let key = key.map(|key| format!("{}: ", self.style.key(key))).unwrap_or_default();
        let entry = format!("{key}{}{}", self.style.flow(value, margin), if wants_comma { "," } else { "" });
        let cursor = self.output.cursor;
        if margin.is_some() && !self.output.at_line_start() && self.source.ends_line(cursor) {
            self.output.copy_to(self.source.line_end(cursor));
        }
        if self.output.at_line_start() {
            let indent = margin.map_or_else(|| self.source.indent(self.source.next_token(cursor)), str::to_owned);
            self.output.write(&format!("{indent}{entry}\n"));
        } else if self.output.follows_comma() && self.source.after(cursor).starts_with([' ', '\r', '\n', ']', '}']) {
            self.output.trim_blanks();
            self.output.write(&format!(" {entry}"));
        } else {
            self.output.write(&format!("{entry}{}", if wants_comma { " " } else { "" }));
        }
    }
}

fn is_flow_map(node: &Node) -> bool {
    matches!(&node.shape, Shape::Collection { bracket: Some(_), entries } if entries.iter().any(|entry| entry.key.is_some()))
}
