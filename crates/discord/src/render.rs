//! A reply as Discord messages. Discord reads Markdown itself, so only what it would misread is rewritten.

use std::iter;

use postern_chat::{
    Chunk, REPEAT_MARK,
    text::{Limits, RULE, Span, Style, Styled, check_box, parse},
};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag};

const FENCE: &str = "```";
/// Discord takes any three backticks for a fence, and knows no longer one. Zero-width spaces part them.
const BROKEN_FENCE: &str = "`\u{200b}``\u{200b}";

const LIMITS: Limits = Limits {
    length: 2000 - "\n".len() - REPEAT_MARK.len(),
    spans: usize::MAX,
    cost: |style| match style {
        Style::Block(language) => language.len() + 2 * (FENCE.len() + "\n\n".len()),
        _ => 0,
    },
};

pub(crate) fn render(markdown: &str) -> Vec<Chunk> {
    mark_phrases(read(markdown)).split(LIMITS).iter().map(write).collect()
}

/// The source with its fences taken out, and a span over each block.
fn read(markdown: &str) -> Styled {
    let mut styled = Styled::default();
    let mut events = parse(markdown);
    let mut copied = 0;
    while let Some((event, range)) = events.next() {
        let source = markdown.get(range.clone()).unwrap_or_default();
        if let Some((length, mark)) = respelling(&event, source) {
            styled.text += &defuse(markdown.get(copied..range.start).unwrap_or_default());
            styled.text += mark;
            copied = range.start + length;
            continue;
        }
        let (code, style) = match event {
            Event::Start(Tag::CodeBlock(kind @ CodeBlockKind::Fenced(_))) => events.code_block(&kind),
            Event::Start(Tag::Table(_)) => events.table(),
            Event::Code(_) if source.starts_with(FENCE) => {
                (source.trim_matches('`').trim().to_owned(), Style::Block(String::new()))
            }
            _ => continue,
        };
        styled.text += &defuse(without_open_line(markdown.get(copied..range.start).unwrap_or_default()));
        styled.push(&defuse(&code), style);
        if source.ends_with('\n') || code.is_empty() {
            styled.text.push('\n');
        }
        copied = range.end;
    }
    styled.text += &defuse(markdown.get(copied..).unwrap_or_default());
    // Fences with nothing between them were meant literally.
    if styled.is_blank() { Styled::plain(&defuse(markdown)) } else { styled }
}

/// Adds a span over each piece of inline markup between the blocks, since a cut there would show its marks.
fn mark_phrases(mut styled: Styled) -> Styled {
    let starts = iter::once(0).chain(styled.spans.iter().map(|block| block.range.end));
    let ends = styled.spans.iter().map(|block| block.range.start).chain([styled.text.len()]);
    let mut phrases = Vec::new();
    for (start, end) in starts.zip(ends) {
        for (event, range) in parse(styled.part(start..end)) {
            let style = match event {
                Event::Start(Tag::Strong) => Style::Bold,
                Event::Start(Tag::Emphasis) => Style::Italic,
                Event::Start(Tag::Strikethrough) => Style::Strikethrough,
                Event::Start(Tag::Link { dest_url, .. }) => Style::Link(dest_url.into_string()),
                Event::Code(_) => Style::Code,
                _ => continue,
            };
            phrases.push(Span { range: start + range.start..start + range.end, style });
        }
    }
    styled.spans.append(&mut phrases);
    styled.spans.sort_by_key(|span| span.range.start);
    styled
}

/// For markup that Discord shows raw: how many bytes at its start to replace, and with what.
fn respelling(event: &Event<'_>, source: &str) -> Option<(usize, &'static str)> {
    match *event {
        Event::Start(Tag::Heading { level, .. }) if source.starts_with("####") && level > HeadingLevel::H3 => {
            Some((level as usize, "###"))
        }
        Event::Start(Tag::Image { .. }) if !source.starts_with("![]") => Some(("![".len(), "[")),
        Event::Rule => Some((source.trim_end().len(), RULE)),
        Event::TaskListMarker(done) => Some((source.len(), check_box(done))),
        _ => None,
    }
}

/// Drops the indentation or quote marks before a block, which is set at the margin.
fn without_open_line(prose: &str) -> &str {
    let trimmed = prose.trim_end_matches([' ', '\t', '>']);
    if trimmed.is_empty() || trimmed.ends_with('\n') { trimmed } else { prose }
}

fn defuse(text: &str) -> String {
    text.replace(FENCE, BROKEN_FENCE)
}

/// Puts the fences back, each on a line of its own.
fn write(piece: &Styled) -> Chunk {
    let mut content = String::new();
    let mut copied = 0;
    for span in &piece.spans {
        let Style::Block(language) = &span.style else { continue };
        content += piece.part(copied..span.range.start);
        if !content.is_empty() && !content.ends_with('\n') {
            content.push('\n');
        }
        content += &format!("{FENCE}{language}\n{}\n{FENCE}", piece.part(span.range.clone()));
        copied = span.range.end;
        if piece.part(copied..piece.text.len()).starts_with(|next| next != '\n') {
            content.push('\n');
        }
    }
    Chunk(content + piece.part(copied..piece.text.len()))
}
