//! A reply as Discord messages. Discord reads Markdown itself, so only code blocks and tables are rewritten.

use postern_chat::{
    Chunk, REPEAT_MARK,
    text::{Limits, Style, Styled, parse},
};
use pulldown_cmark::{CodeBlockKind, Event, Tag};

const FENCE: &str = "```";
/// Discord takes any three backticks for a fence, and knows no longer one. Zero-width spaces part them.
const BROKEN_FENCE: &str = "`\u{200b}``\u{200b}";

const LIMITS: Limits = Limits {
    length: 2000 - "\n".len() - REPEAT_MARK.len(),
    spans: usize::MAX,
    cost: |style| language(style).len() + 2 * (FENCE.len() + "\n\n".len()),
};

pub(crate) fn render(markdown: &str) -> Vec<Chunk> {
    read(markdown).split(LIMITS).iter().map(write).collect()
}

/// The source with its fences taken out, and a span over each block.
fn read(markdown: &str) -> Styled {
    let mut styled = Styled::default();
    let mut events = parse(markdown);
    let mut copied = 0;
    while let Some((event, range)) = events.next() {
        let source = markdown.get(range.clone()).unwrap_or_default();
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
        content += piece.part(copied..span.range.start);
        if !content.is_empty() && !content.ends_with('\n') {
            content.push('\n');
        }
        content += &format!("{FENCE}{}\n{}\n{FENCE}", language(&span.style), piece.part(span.range.clone()));
        copied = span.range.end;
        if piece.part(copied..piece.text.len()).starts_with(|next| next != '\n') {
            content.push('\n');
        }
    }
    Chunk(content + piece.part(copied..piece.text.len()))
}

fn language(style: &Style) -> &str {
    if let Style::Block(language) = style { language } else { "" }
}
