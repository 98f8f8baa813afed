//! A reply as Telegram messages: text with entities.

use postern_chat::{
    Chunk, Outgoing, REPEAT_MARK,
    text::{Limits, Span, Style, Styled, utf16_len},
};
use serde::{Deserialize, Serialize};
use teloxide::types::{MessageEntity, MessageEntityKind};

use crate::markdown;

const LIMITS: Limits = Limits {
    length: 4096 - "\n".len() - REPEAT_MARK.len(),
    // Telegram ignores entities past the hundredth.
    spans: 100,
    // Room to write the address out, should Telegram refuse the link.
    cost: |style| if let Style::Link(url) = style { url.len() + "\n".len() } else { 0 },
};

/// What a [`Chunk`] holds, as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct Rendered {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<MessageEntity>,
}

impl Rendered {
    pub(crate) fn of(chunk: &Chunk) -> Option<Self> {
        serde_json::from_str(&chunk.0).ok()
    }

    /// What a new message says, with a mark if it may have arrived once already.
    pub(crate) fn to_send(outgoing: &Outgoing) -> Option<Self> {
        let mut rendered = Self::of(&outgoing.chunk)?;
        if outgoing.unsure_for.is_some() {
            rendered.text.push_str(&format!("\n{REPEAT_MARK}"));
        }
        Some(rendered)
    }

    /// The same words with no formatting, and the links' addresses below them.
    pub(crate) fn unformatted(&self) -> Self {
        let mut text = self.text.clone();
        for entity in &self.entities {
            if let MessageEntityKind::TextLink { url } = &entity.kind {
                text.push_str(&format!("\n{url}"));
            }
        }
        Self { text, entities: Vec::new() }
    }
}

pub(crate) fn render(markdown: &str) -> Vec<Chunk> {
    let pieces = markdown::read(markdown).split(LIMITS).into_iter().map(|piece| {
        let entities = piece.spans.iter().filter_map(|span| entity(&piece, span)).collect();
        Rendered { text: piece.text, entities }
    });
    pieces.filter_map(|rendered| serde_json::to_string(&rendered).ok()).map(Chunk).collect()
}

fn entity(piece: &Styled, span: &Span) -> Option<MessageEntity> {
    let kind = match &span.style {
        Style::Bold => MessageEntityKind::Bold,
        Style::Italic => MessageEntityKind::Italic,
        Style::Strikethrough => MessageEntityKind::Strikethrough,
        Style::Code => MessageEntityKind::Code,
        Style::Block(language) => MessageEntityKind::Pre { language: (!language.is_empty()).then(|| language.clone()) },
        Style::Link(url) => MessageEntityKind::TextLink { url: url.parse().ok()? },
        Style::Quote => MessageEntityKind::Blockquote,
    };
    let (before, within) = (piece.part(0..span.range.start), piece.part(span.range.clone()));
    Some(MessageEntity::new(kind, utf16_len(before), utf16_len(within)))
}
