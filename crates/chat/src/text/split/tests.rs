use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::text::utf16_len;

const FAMILY: &str = "👨‍👩‍👧";

fn limits(length: usize) -> Limits {
    Limits { length, spans: 4, cost: |style| if matches!(style, Style::Block(_)) { 5 } else { 0 } }
}

fn texts(styled: &Styled, length: usize) -> Vec<String> {
    styled.split(limits(length)).into_iter().map(|piece| piece.text).collect()
}

#[test]
fn prefers_paragraphs_then_lines_sentences_words_and_graphemes() {
    let split = |text| texts(&Styled::plain(text), 20);
    assert_eq!(split("one two.\n\nab\ncd. ef gh ijk"), ["one two.", "ab\ncd. ef gh ijk"]);
    assert_eq!(split("one two\nab cd. ef gh ijk"), ["one two", "ab cd. ef gh ijk"]);
    assert_eq!(split("one two. ab cd ef gh ijk"), ["one two.", "ab cd ef gh ijk"]);
    assert_eq!(split("one two ab cd ef ghijklm"), ["one two ab cd ef", "ghijklm"]);
    assert_eq!(split(&FAMILY.repeat(3)), [FAMILY.repeat(2), FAMILY.to_owned()]);
}

#[test]
fn blank_text_gives_no_piece() {
    for text in ["", " \n\t ", "\u{200b}"] {
        assert_eq!(Styled::plain(text).split(limits(20)), []);
    }
}

#[test]
fn a_grapheme_longer_than_a_message_is_cut_between_characters() {
    let text = format!("e{}", "\u{301}".repeat(30));
    assert_eq!(texts(&Styled::plain(&text), 20).concat(), text);
}

#[test]
fn a_block_that_fits_a_message_stays_whole() {
    let mut styled = Styled::plain("Look at this:\n");
    styled.push("a = 1\n\nb = 2\nc = 3", Style::Block("py".into()));
    assert_eq!(texts(&styled, 30), ["Look at this:", "a = 1\n\nb = 2\nc = 3"]);
}

#[test]
fn a_long_block_keeps_its_language_indentation_and_empty_lines() {
    let code = "  if a:\n    b()\n\n    c()\n    d()";
    let mut styled = Styled::default();
    styled.push(code, Style::Block("py".into()));
    let pieces = styled.split(limits(24));
    assert_eq!(pieces.len(), 2);
    for piece in &pieces {
        assert_eq!(piece.spans, [Span { range: 0..piece.text.len(), style: Style::Block("py".into()) }]);
    }
    assert_eq!(texts(&styled, 24).join("\n"), code);
}

fn documents() -> impl Strategy<Value = Styled> {
    let atoms = vec!["a", "word", " ", "  ", "\t", "\n", "\n\n", ". ", "。", "語", "😀", "e\u{301}", FAMILY, "🇵🇹"];
    let text = prop::collection::vec(prop::sample::select(atoms), 0..30).prop_map(|atoms| atoms.concat());
    let style = prop::option::of(prop::sample::select(vec![Style::Bold, Style::Code, Style::Block("rs".into())]));
    prop::collection::vec((text, style), 0..12).prop_map(|runs| {
        let mut styled = Styled::default();
        for (text, style) in runs {
            match style {
                Some(style) => styled.push(&text, style),
                None => styled.text.push_str(&text),
            }
        }
        styled
    })
}

/// Each visible grapheme, with its style.
fn ink(styled: &Styled) -> Vec<(&str, Option<&Style>)> {
    let style = |at| styled.spans.iter().find(|span| span.range.contains(&at)).map(|span| &span.style);
    let visible = styled.text.grapheme_indices(true).filter(|(_, grapheme)| !grapheme.trim().is_empty());
    visible.map(|(at, grapheme)| (grapheme, style(at))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_piece_fits_and_nothing_is_lost_or_broken(styled in documents(), length in 16_usize..120) {
        let limits = limits(length);
        let pieces = styled.split(limits);
        for piece in &pieces {
            let costs: usize = piece.spans.iter().map(|span| (limits.cost)(&span.style)).sum();
            prop_assert!(utf16_len(&piece.text) + costs <= length && piece.spans.len() <= limits.spans);
            prop_assert!(!piece.is_blank());
            prop_assert!(piece.spans.iter().all(|span| !piece.part(span.range.clone()).is_empty()));
        }
        prop_assert_eq!(pieces.iter().flat_map(ink).collect::<Vec<_>>(), ink(&styled));
    }
}
