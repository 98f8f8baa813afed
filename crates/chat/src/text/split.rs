//! Cutting long text into messages.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::{Span, Style, Styled};

const SENTENCE_ENDS: [&str; 7] = [". ", "! ", "? ", "… ", "。", "！", "？"];

/// What fits in one message.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// In UTF-16 code units, with the spans' costs.
    pub length: usize,
    pub spans: usize,
    /// What a span adds to the length of each message that holds a part of it.
    pub cost: fn(&Style) -> usize,
}

impl Styled {
    /// Cuts the text into pieces that fit, at the best boundaries there are. Only blank space at a cut is dropped,
    /// and a span that crosses a cut goes on in the next piece.
    pub fn split(&self, limits: Limits) -> Vec<Styled> {
        let mut pieces = Vec::new();
        let mut spans: Vec<&Span> = self.spans.iter().filter(|span| !span.range.is_empty()).collect();
        let mut start = self.next_start(0, &spans);
        while start < self.text.len() {
            spans.retain(|span| span.range.end > start);
            let cut = self.best_cut(start..self.furthest_end(start, &spans, limits), &spans);
            let end = start + self.part(start..cut).trim_end().len();
            pieces.push(self.piece(start..end, &spans));
            start = self.next_start(if end > start { end } else { cut }, &spans);
        }
        pieces.retain(|piece| !piece.is_blank());
        pieces
    }

    /// Where the longest piece that fits would end. It holds at least one character.
    fn furthest_end(&self, start: usize, spans: &[&Span], limits: Limits) -> usize {
        let mut spans = spans.iter().peekable();
        let (mut length, mut count) = (0, 0);
        for (offset, character) in self.part(start..self.text.len()).char_indices() {
            length += character.len_utf16();
            while let Some(span) = spans.next_if(|span| span.range.start <= start + offset) {
                length += (limits.cost)(&span.style);
                count += 1;
            }
            if offset > 0 && (length > limits.length || count > limits.spans) {
                return start + offset;
            }
        }
        self.text.len()
    }

    fn best_cut(&self, window: Range<usize>, spans: &[&Span]) -> usize {
        if window.end == self.text.len() {
            return window.end;
        }
        let text = self.part(window.clone());
        let blocks = || blocks(spans).take_while(|block| block.start < window.end);
        let in_block = |at: usize| blocks().any(|block| block.start < at && at < block.end);
        let after = |mark: &'static str| text.rmatch_indices(mark).map(move |(at, _)| window.start + at + mark.len());

        let block_edges = blocks().flat_map(|block| [block.start, block.end]).filter(|&at| at <= window.end);
        let paragraph = after("\n\n").find(|&at| !in_block(at)).max(block_edges.max());
        let between_phrases = |mark| after(mark).find(|&at| !in_phrase(spans, at));
        let line = between_phrases("\n");
        let sentence = SENTENCE_ENDS.into_iter().filter_map(between_phrases).max();
        let word = between_phrases(" ");
        let any_space = || [" ", "\t", "\n"].into_iter().filter_map(|mark| after(mark).next()).max();

        // A good boundary is not worth a nearly empty message, unless the alternative is to break a word.
        let earliest = window.start + text.len() / 3;
        let good = [paragraph, line, sentence, word].into_iter().flatten().find(|&at| at > earliest);
        good.or_else(any_space).unwrap_or_else(|| {
            let graphemes =
                self.part(window.start..self.text.ceil_char_boundary(window.end + 1)).grapheme_indices(true);
            graphemes.map(|(at, _)| window.start + at).rfind(|&at| at > window.start).unwrap_or(window.end)
        })
    }

    /// Skips the blank space at a cut. In code that is only the end of the line, since indentation matters there.
    fn next_start(&self, from: usize, spans: &[&Span]) -> usize {
        let rest = self.part(from..self.text.len());
        let blank = self.part(from..self.text.len() - rest.trim_start().len());
        match blocks(spans).find(|block| block.end > from + blank.len()) {
            Some(block) if block.start < from => from + blank.find('\n').map_or(0, |at| at + 1),
            Some(block) => block.start.min(from + blank.len()),
            None => from + blank.len(),
        }
    }

    fn piece(&self, range: Range<usize>, spans: &[&Span]) -> Styled {
        let clip = |at: usize| at.clamp(range.start, range.end) - range.start;
        let spans = spans
            .iter()
            .take_while(|span| span.range.start < range.end)
            .map(|span| Span { range: clip(span.range.start)..clip(span.range.end), style: span.style.clone() });
        Styled { spans: spans.collect(), text: self.part(range).to_owned() }
    }
}

fn blocks<'a>(spans: &'a [&'a Span]) -> impl Iterator<Item = &'a Range<usize>> {
    spans.iter().filter(|span| matches!(span.style, Style::Block(_))).map(|span| &span.range)
}

/// Whether a cut here would fall into a link, inline code or emphasis.
fn in_phrase(spans: &[&Span], at: usize) -> bool {
    let mut begun = spans.iter().take_while(|span| span.range.start < at);
    begun.any(|span| at < span.range.end && !matches!(span.style, Style::Block(_) | Style::Quote))
}

#[cfg(test)]
mod tests;
