//! Markdown as plain text and styles. Nothing needs escaping, so nothing in it can be malformed.

use std::collections::HashSet;

use postern_chat::text::{RULE, Span, Style, Styled, check_box, parse};
use pulldown_cmark::{Event, Tag, TagEnd};
use url::Url;

/// A longer address is written out, where it can be split.
const LONGEST_LINK: usize = 2000;
const DEEPEST_INDENT: usize = 8;

pub(crate) fn read(markdown: &str) -> Styled {
    let mut writer = Writer::default();
    let mut events = parse(markdown);
    while let Some((event, _)) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => writer.block(events.code_block(&kind)),
            Event::Start(Tag::Table(_)) => writer.block(events.table()),
            Event::Start(tag) => writer.start(tag),
            Event::End(tag) => writer.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => writer.write(&text),
            Event::Code(code) => {
                writer.open(Style::Code);
                writer.write(&code);
                writer.close();
            }
            Event::SoftBreak | Event::HardBreak => writer.write("\n"),
            Event::Rule => {
                writer.separate();
                writer.write(RULE);
            }
            Event::TaskListMarker(done) => writer.write(&format!("{} ", check_box(done))),
            _ => {}
        }
    }
    for (line, url) in events.definitions() {
        if !writer.linked.contains(&url) {
            writer.separate();
            writer.write(line);
        }
    }
    // Markup with nothing in it, such as a lone `#`, was meant literally.
    if writer.styled.is_blank() { Styled::plain(markdown) } else { writer.styled }
}

#[derive(Default)]
struct Writer {
    styled: Styled,
    /// For each open style, whether it has a span. It has none where Telegram would not nest it.
    open: Vec<bool>,
    /// The indexes of those spans, which are few however deep the nesting is.
    open_spans: Vec<usize>,
    /// Each open list's next number, if it is numbered.
    lists: Vec<Option<u64>>,
    /// Each open link's start, and its address if that has to be written out.
    links: Vec<(usize, Option<String>)>,
    linked: HashSet<String>,
    /// Where the last list marker ends: an item's first block follows it on the same line.
    marker_end: usize,
}

impl Writer {
    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => self.separate(),
            Tag::Heading { .. } => {
                self.separate();
                self.open(Style::Bold);
            }
            Tag::BlockQuote(_) => {
                self.separate();
                self.open(Style::Quote);
            }
            Tag::List(first) => {
                self.separate();
                self.lists.push(first);
            }
            Tag::Item => self.item(),
            Tag::Emphasis => self.open(Style::Italic),
            Tag::Strong => self.open(Style::Bold),
            Tag::Strikethrough => self.open(Style::Strikethrough),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self.start_link(&dest_url),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(_) | TagEnd::BlockQuote(_) | TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                self.close();
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Link | TagEnd::Image => self.end_link(),
            _ => {}
        }
        if matches!(tag, TagEnd::Heading(_) | TagEnd::BlockQuote(_) | TagEnd::List(_)) {
            self.break_lines(1);
        }
    }

    fn write(&mut self, text: &str) {
        self.styled.text.push_str(text);
    }

    fn block(&mut self, (text, style): (String, Style)) {
        self.separate();
        self.break_lines(1);
        self.styled.push(&text, style);
        self.break_lines(1);
    }

    fn item(&mut self) {
        self.break_lines(1);
        let indent = "   ".repeat(self.lists.len().saturating_sub(1).min(DEEPEST_INDENT));
        let marker = match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, number.saturating_add(1))),
            _ => "• ".to_owned(),
        };
        self.write(&format!("{indent}{marker}"));
        self.marker_end = self.styled.text.len();
    }

    /// Sets a block apart from the one before it.
    fn separate(&mut self) {
        if self.styled.text.len() != self.marker_end {
            self.break_lines(if self.lists.is_empty() { 2 } else { 1 });
        }
    }

    fn break_lines(&mut self, count: usize) {
        let present = self.styled.text.bytes().rev().take(count).take_while(|&byte| byte == b'\n').count();
        if !self.styled.text.is_empty() {
            self.write(&"\n".repeat(count - present));
        }
    }

    fn open_styles(&self) -> impl Iterator<Item = &Style> {
        self.open_spans.iter().filter_map(|&index| self.styled.spans.get(index)).map(|span| &span.style)
    }

    fn in_link(&self) -> bool {
        self.open_styles().any(|style| matches!(style, Style::Link(_)))
    }

    fn open(&mut self, style: Style) {
        if self.open_styles().any(|open| *open == style) || (style == Style::Code && self.in_link()) {
            return self.open.push(false);
        }
        let at = self.styled.text.len();
        self.open.push(true);
        self.open_spans.push(self.styled.spans.len());
        self.styled.spans.push(Span { range: at..at, style });
    }

    fn close(&mut self) {
        if self.open.pop() == Some(true)
            && let Some(span) = self.open_spans.pop().and_then(|index| self.styled.spans.get_mut(index))
        {
            span.range.end = self.styled.text.trim_end().len().max(span.range.start);
        }
    }

    fn start_link(&mut self, address: &str) {
        let start = self.styled.text.len();
        self.linked.insert(address.to_owned());
        match web_address(address).filter(|_| !self.in_link()) {
            Some(url) => {
                self.open(Style::Link(url.into()));
                self.links.push((start, None));
            }
            None => {
                self.open.push(false);
                self.links.push((start, Some(address.to_owned())));
            }
        }
    }

    fn end_link(&mut self) {
        let Some((start, unlinked)) = self.links.pop() else { return };
        let label = self.styled.part(start..self.styled.text.len()).trim();
        let addition = match (unlinked, self.open_styles().last()) {
            (Some(address), _) if !address.is_empty() && address != label => format!(" ({address})"),
            (None, Some(Style::Link(url))) if label.is_empty() => url.clone(),
            _ => String::new(),
        };
        self.write(&addition);
        self.close();
    }
}

/// Telegram refuses links to hosts such as `localhost`, and a `tg:` link can notify a person.
fn web_address(address: &str) -> Option<Url> {
    let url = Url::parse(address).ok()?;
    let has_domain = url.domain().is_some_and(|domain| domain.trim_matches('.').contains('.'));
    (matches!(url.scheme(), "http" | "https") && has_domain && url.as_str().len() <= LONGEST_LINK).then_some(url)
}
