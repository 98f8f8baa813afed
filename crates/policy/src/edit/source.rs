//! The lines and columns of a text, by byte offset.

use std::ops::Range;

const BLANKS: [char; 2] = [' ', '\t'];

/// A text that ends with a line break.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a str);

impl<'a> Source<'a> {
    pub fn slice(self, range: Range<usize>) -> &'a str {
        self.0.get(range).unwrap_or_default()
    }

    pub fn after(self, at: usize) -> &'a str {
        self.slice(at..self.0.len())
    }

    /// Where the next line starts.
    pub fn line_end(self, at: usize) -> usize {
        self.after(at).find('\n').map_or(self.0.len(), |length| at + length + 1)
    }

    /// Where the line's break starts.
    pub fn line_break(self, at: usize) -> usize {
        self.after(at).find(['\r', '\n']).map_or(self.0.len(), |length| at + length)
    }

    pub fn column(self, at: usize) -> usize {
        self.slice(0..at).chars().rev().take_while(|&c| c != '\n').count()
    }

    /// The blanks before `at`, if nothing else precedes it on its line.
    pub fn margin(self, at: usize) -> Option<&'a str> {
        let start = self.blanks_before(at);
        (start == 0 || self.slice(0..start).ends_with('\n')).then(|| self.slice(start..at))
    }

    /// The blanks that line something up under `at`.
    pub fn indent(self, at: usize) -> String {
        self.margin(at).map_or_else(|| " ".repeat(self.column(at)), str::to_owned)
    }

    pub fn blanks_before(self, at: usize) -> usize {
        self.slice(0..at).trim_end_matches(BLANKS).len()
    }

    pub fn blanks_after(self, at: usize) -> usize {
        self.0.len() - self.after(at).trim_start_matches(BLANKS).len()
    }

    /// Whether at most a comment follows on this line.
    pub fn ends_line(self, at: usize) -> bool {
        self.after(self.blanks_after(at)).starts_with(['#', '\r', '\n'])
    }

    /// Where the next thing starts that is neither white space nor a comment.
    pub fn next_token(self, mut at: usize) -> usize {
        while self.ends_line(at) {
            at = self.line_end(at);
        }
        self.blanks_after(at)
    }

    /// Where a value starts after its anchor and tag.
    pub fn after_properties(self, at: usize) -> usize {
        let mut at = self.next_token(at);
        while self.after(at).starts_with(['&', '!']) {
            at = self.next_token(at + self.after(at).find(char::is_whitespace).unwrap_or(1));
        }
        at
    }

    /// Where the line ends, with the comments below it that are indented beyond `column`.
    pub fn block_end(self, at: usize, column: usize) -> usize {
        let mut end = self.line_end(at);
        let mut line = end;
        while self.ends_line(line) {
            let first = self.blanks_after(line);
            let next = self.line_end(line);
            if self.after(first).starts_with('#') {
                if first - line <= column {
                    break;
                }
                end = next;
            }
            line = next;
        }
        end
    }
}
