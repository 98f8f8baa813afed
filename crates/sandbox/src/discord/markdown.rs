//! Roughly what Discord's app shows for a message.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::mentions::{Piece, pieces};
use crate::{
    Platform,
    state::{Room, State},
    transcript::{Entity, Styled},
};

pub fn render(state: &State, room: &Room, source: &str) -> Styled {
    let mut shown = Styled::default();
    let mut open = Vec::new();
    // For each list that is open, the number of its next item, if it has numbers.
    let mut lists: Vec<Option<u64>> = Vec::new();
    for event in pulldown_cmark::TextMergeStream::new(Parser::new_ext(source, Options::ENABLE_STRIKETHROUGH)) {
        match event {
            Event::Start(tag) => {
                match tag {
                    Tag::List(first) => {
                        break_lines(&mut shown, 1);
                        lists.push(first);
                    }
                    Tag::Item => start_item(&mut shown, &mut lists),
                    _ => {}
                }
                open.push(shown.open(entity(&tag)));
            }
            Event::End(tag) => {
                open.pop().into_iter().for_each(|entity| shown.close(entity));
                if matches!(tag, TagEnd::List(_)) {
                    lists.pop();
                }
                if matches!(tag, TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::List(_)) {
                    break_lines(&mut shown, if lists.is_empty() { 2 } else { 1 });
                }
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                push_text(state, room, &mut shown, &text)
            }
            Event::Code(code) => shown.push_styled(&code, "code"),
            Event::Rule => shown.text.push_str("---\n"),
            _ => shown.text.push('\n'),
        }
    }
    shown.text.truncate(shown.text.trim_end().len());
    shown
}

fn entity(tag: &Tag) -> Entity {
    match tag {
        Tag::Strong | Tag::Heading { .. } => Entity::new("bold"),
        Tag::Emphasis => Entity::new("italic"),
        Tag::Strikethrough => Entity::new("strikethrough"),
        Tag::CodeBlock(_) => Entity::new("pre"),
        Tag::BlockQuote(_) => Entity::new("blockquote"),
        Tag::Link { dest_url, .. } => Entity { url: Some(dest_url.to_string()), ..Entity::new("text_link") },
        _ => Entity::default(),
    }
}

fn break_lines(shown: &mut Styled, count: usize) {
    while !shown.text.is_empty() && !shown.text.ends_with(&"\n".repeat(count)) {
        shown.text.push('\n');
    }
}

fn start_item(shown: &mut Styled, lists: &mut [Option<u64>]) {
    break_lines(shown, 1);
    shown.text.push_str(&"  ".repeat(lists.len().saturating_sub(1)));
    match lists.last_mut() {
        Some(Some(number)) => {
            shown.text.push_str(&format!("{number}. "));
            *number += 1;
        }
        _ => shown.text.push_str("• "),
    }
}

fn push_text(state: &State, room: &Room, shown: &mut Styled, text: &str) {
    for piece in pieces(text) {
        let name = match piece {
            Piece::Text(text) => {
                shown.text.push_str(text);
                continue;
            }
            Piece::User(id) => state.user_by_id(Platform::Discord, id).map(|user| user.username.clone()),
            Piece::Role(id) => {
                let mut roles = state.chat_of(room).into_iter().flat_map(|guild| guild.roles.values());
                roles.find(|role| role.id == id).map(|role| role.label.clone())
            }
        };
        shown.push_styled(&format!("@{}", name.as_deref().unwrap_or("unknown")), "mention");
    }
}
