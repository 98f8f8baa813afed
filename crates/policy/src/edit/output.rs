//! The new text, made in one pass over the old.

use std::ops::Range;

use super::source::Source;

pub(super) struct Output<'a> {
    source: Source<'a>,
    comments: &'a [Range<usize>],
    line_break: &'a str,
    text: String,
    /// How much of the source has been copied or skipped.
    pub cursor: usize,
    /// Whether the text ends after a list's dash, which stands in for the next line's indentation.
    hanging: bool,
}

impl<'a> Output<'a> {
    pub fn new(source: Source<'a>, comments: &'a [Range<usize>], line_break: &'a str) -> Self {
        Self { source, comments, line_break, text: String::with_capacity(source.0.len()), cursor: 0, hanging: false }
    }

    pub fn finish(mut self) -> String {
        self.copy_to(self.source.0.len());
        self.text
    }

    /// Adds new text, whose lines end in `\n`.
    pub fn write(&mut self, text: &str) {
        self.push(&text.replace('\n', self.line_break));
    }

    pub fn copy_to(&mut self, end: usize) {
        self.push(self.source.slice(self.cursor..end));
        self.cursor = self.cursor.max(end);
    }

    /// Leaves out the source up to `end`, and returns the comments in it, which the caller must place.
    pub fn skip_to(&mut self, end: usize) -> Vec<&'a str> {
        let first = self.comments.partition_point(|comment| comment.start < self.cursor);
        self.cursor = self.cursor.max(end);
        let skipped = self.comments.iter().skip(first).take_while(|comment| comment.start < end);
        skipped.map(|comment| self.source.slice(comment.clone())).collect()
    }

    /// Moves to where whole lines can be written before the entry at `start`.
    pub fn open_line(&mut self, start: usize) {
        match self.source.margin(start) {
            Some(margin) => self.copy_to(start - margin.len()),
            None => {
                self.copy_to(start);
                self.hanging = true;
            }
        }
    }

    /// Leaves out whole lines up to `end`, but for their comments.
    pub fn drop_lines(&mut self, end: usize, indent: &str) {
        for comment in self.skip_to(end) {
            self.write(&format!("{indent}{comment}\n"));
        }
    }

    /// Leaves out part of a line between brackets, and whatever lines follow up to `end`, but for their comments.
    pub fn drop_inline(&mut self, end: usize) {
        let start = self.cursor;
        for comment in self.skip_to(end) {
            self.trim_blanks();
            self.write(&format!(" {comment}\n{}", self.source.indent(start)));
        }
    }

    pub fn at_line_start(&self) -> bool {
        self.text.ends_with('\n')
    }

    /// Whether a comma is the last thing on this line so far.
    pub fn follows_comma(&self) -> bool {
        self.text.trim_end_matches([' ', '\t']).ends_with(',')
    }

    /// Whether nothing but an opening bracket or indentation precedes.
    pub fn awaits_first(&self) -> bool {
        self.text.trim_end_matches([' ', '\t']).ends_with(['{', '[', '\n'])
    }

    pub fn trim_blanks(&mut self) {
        self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
    }

    fn push(&mut self, text: &str) {
        let text = if self.hanging { text.trim_start_matches(' ') } else { text };
        self.hanging &= text.is_empty();
        self.text.push_str(text);
    }
}
