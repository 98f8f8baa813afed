//! What was written in a place, in a form that a page can show safely.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Telegram drops the rest without a word. It also bounds the work of showing a message.
pub(crate) const MAX_ENTITIES: usize = 100;

/// A place's messages, oldest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transcript {
    pub messages: Vec<Line>,
    /// The usernames of the bots that are typing.
    pub typing: Vec<String>,
}

/// One message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub id: String,
    /// The name of the person or bot that wrote it.
    pub from: String,
    pub label: String,
    pub bot: bool,
    /// Unix milliseconds.
    pub at: i64,
    pub reply_to: Option<String>,
    /// The text as the platform stores it.
    pub text: String,
    /// The text as a reader sees it.
    pub spans: Vec<Span>,
    /// The labels of its buttons.
    #[serde(default)]
    pub buttons: Vec<String>,
    /// The URLs that its buttons open.
    #[serde(default)]
    pub links: Vec<String>,
    #[serde(default)]
    pub edited: bool,
    /// Each emoji once; a custom one by its name.
    #[serde(default)]
    pub reactions: Vec<String>,
    #[serde(default)]
    pub pinned: bool,
    /// The names of its files.
    #[serde(default)]
    pub attachments: Vec<String>,
    /// The names of its stickers.
    #[serde(default)]
    pub stickers: Vec<String>,
    /// The question of its poll.
    pub poll: Option<String>,
}

/// A run of plain text in one style.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub styles: Vec<String>,
    /// Always `http` or `https`.
    pub url: Option<String>,
}

/// A formatted range, as Telegram describes one: in UTF-16 code units.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
    pub offset: usize,
    pub length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<serde_json::Value>,
}

impl Entity {
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), ..Self::default() }
    }

    pub fn end(&self) -> usize {
        self.offset.saturating_add(self.length)
    }

    fn style(&self) -> Option<&str> {
        match self.kind.as_str() {
            "mention" | "text_mention" | "bot_command" => Some("mention"),
            "blockquote" | "expandable_blockquote" => Some("blockquote"),
            style @ ("bold" | "italic" | "underline" | "strikethrough" | "spoiler" | "code" | "pre") => Some(style),
            _ => None,
        }
    }
}

/// Text with its formatting.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Styled {
    pub text: String,
    pub entities: Vec<Entity>,
}

impl Styled {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), entities: Vec::new() }
    }

    pub fn units(&self) -> usize {
        self.text.encode_utf16().count()
    }

    /// Places `entity` at the end of the text, to be closed once its own text is there.
    pub fn open(&self, entity: Entity) -> Entity {
        Entity { offset: self.units(), ..entity }
    }

    pub fn close(&mut self, entity: Entity) {
        let length = self.units().saturating_sub(entity.offset);
        if length > 0 && !entity.kind.is_empty() && self.entities.len() < MAX_ENTITIES {
            self.entities.push(Entity { length, ..entity });
        }
    }

    pub fn push_styled(&mut self, text: &str, kind: &str) {
        let entity = self.open(Entity::new(kind));
        self.text.push_str(text);
        self.close(entity);
    }

    pub fn spans(&self) -> Vec<Span> {
        let units: Vec<u16> = self.text.encode_utf16().collect();
        let edges = self.entities.iter().flat_map(|entity| [entity.offset, entity.end()]);
        let edges: BTreeSet<usize> = edges.map(|edge| edge.min(units.len())).chain([0, units.len()]).collect();
        let span = |(&start, &end): (&usize, &usize)| {
            let covering = || self.entities.iter().filter(move |entity| entity.offset <= start && end <= entity.end());
            let links = covering().filter_map(|entity| url::Url::parse(entity.url.as_ref()?).ok());
            Span {
                text: String::from_utf16_lossy(units.get(start..end).unwrap_or_default()),
                styles: covering().filter_map(Entity::style).map(str::to_owned).collect(),
                url: links.filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from).next(),
            }
        };
        edges.iter().zip(edges.iter().skip(1)).map(span).collect()
    }
}
