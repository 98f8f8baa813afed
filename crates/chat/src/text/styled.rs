//! Text with its formatting kept beside it, so that it can be cut anywhere.

use std::ops::Range;

/// Text and its formatting.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Styled {
    pub text: String,
    /// Ordered by where they start. Two spans nest or lie apart.
    pub spans: Vec<Span>,
}

/// A style over a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub range: Range<usize>,
    pub style: Style,
}

/// How a stretch of text looks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Style {
    Bold,
    Italic,
    Strikethrough,
    Code,
    /// A code block, in a language that may be empty.
    Block(String),
    Link(String),
    Quote,
}

impl Styled {
    /// Text with no formatting.
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), spans: Vec::new() }
    }

    /// Appends `text` in a style.
    pub fn push(&mut self, text: &str, style: Style) {
        let start = self.text.len();
        self.text.push_str(text);
        self.spans.push(Span { range: start..self.text.len(), style });
    }

    /// The text in `range`, or none if that is no range of it.
    pub fn part(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    /// Whether a reader would see nothing. The platforms refuse such a message.
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(|character| {
            character.is_whitespace()
                || character.is_control()
                || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
        })
    }
}

/// The length in UTF-16 code units, which no platform's count of characters exceeds.
pub fn utf16_len(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}
