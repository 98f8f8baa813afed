//! Finds bytes in the text. The parser's own offsets mix bytes with characters; its lines and columns hold.

use saphyr_parser::Marker;

use crate::Problem;

pub(super) struct Source<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// The last position found, as line, column and offset, so that one long line is walked only once.
    cursor: (usize, usize, usize),
}

impl<'a> Source<'a> {
    /// Line 1 begins at the byte `start`.
    pub fn new(text: &'a str, start: usize) -> Self {
        let bytes = text.as_bytes();
        let breaks = bytes.iter().enumerate().filter(|&(at, byte)| match byte {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            other => *other == b'\n',
        });
        let line_starts = std::iter::once(start).chain(breaks.map(|(at, _)| at + 1)).collect();
        Self { text, line_starts, cursor: (1, 0, start) }
    }

    pub fn offset(&mut self, mark: Marker) -> usize {
        let (line, column, offset) = self.cursor;
        let found = if line != mark.line() {
            self.advance(self.line_start(mark.line()), mark.col())
        } else if let Some(ahead) = mark.col().checked_sub(column) {
            self.advance(offset, ahead)
        } else {
            self.before(offset).char_indices().nth_back(column - mark.col() - 1).map_or(0, |(at, _)| at)
        };
        self.cursor = (mark.line(), mark.col(), found);
        found
    }

    /// Where a node's content begins, past the anchor or tag that the parser counts as part of it.
    pub fn past_properties(&self, start: usize) -> usize {
        let mut rest = self.after(start);
        while rest.starts_with(['&', '!', '#']) {
            let ends: &[char] = if rest.starts_with('#') { &['\n', '\r'] } else { &[' ', '\t', '\n', '\r', '[', '{'] };
            rest = rest.trim_start_matches(|character| !ends.contains(&character)).trim_ascii_start();
        }
        self.text.len() - rest.len()
    }

    /// The end of the quoted scalar that opens at `start`.
    pub fn end_of_quoted(&self, start: usize) -> usize {
        let mut bytes = self.after(start).bytes().zip(start + 1..).peekable();
        let quote = bytes.next().map(|(byte, _)| byte);
        while let Some((byte, end)) = bytes.next() {
            if (quote, byte) == (Some(b'"'), b'\\') {
                bytes.next();
            } else if Some(byte) == quote && (byte == b'"' || bytes.next_if(|(next, _)| *next == b'\'').is_none()) {
                return end;
            }
        }
        self.text.len()
    }

    pub fn before(&self, offset: usize) -> &'a str {
        self.text.get(..offset).unwrap_or_default()
    }

    pub fn after(&self, offset: usize) -> &'a str {
        self.text.get(offset..).unwrap_or_default()
    }

    pub fn line(&self, line: usize) -> &'a str {
        self.text.get(self.line_start(line)..self.line_start(line + 1)).unwrap_or_default()
    }

    /// A problem at the byte `offset`.
    pub fn problem_at(&self, offset: usize, message: &str, help: &str) -> Problem {
        let line = self.line_starts.partition_point(|start| *start <= offset).max(1);
        let column = self.text.get(self.line_start(line)..offset).unwrap_or_default().chars().count();
        problem(Marker::new(0, line, column), message, help)
    }

    fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    fn advance(&self, offset: usize, characters: usize) -> usize {
        self.after(offset).char_indices().nth(characters).map_or(self.text.len(), |(at, _)| offset + at)
    }
}

/// The line and column of `mark`, both counted from 1.
pub(super) fn position(mark: Marker) -> (u32, u32) {
    let narrow = |number: usize| u32::try_from(number).unwrap_or(u32::MAX);
    (narrow(mark.line().max(1)), narrow(mark.col() + 1))
}

pub(super) fn problem(mark: Marker, message: impl Into<String>, help: impl Into<String>) -> Problem {
    let (line, column) = position(mark);
    Problem { line, column, message: message.into(), help: Some(help.into()) }
}
