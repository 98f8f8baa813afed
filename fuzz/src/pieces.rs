//! What holds for every split.

use crate::text::{Limits, Styled, utf16_len};

/// Every piece fits and shows something, its spans lie within it, and no visible character is lost or moved.
pub fn check_split(styled: &Styled, limits: Limits) {
    let pieces = styled.split(limits);
    for piece in &pieces {
        let costs: usize = piece.spans.iter().map(|span| (limits.cost)(&span.style)).sum();
        assert!(utf16_len(&piece.text) + costs <= limits.length, "too long: {piece:?}");
        assert!(piece.spans.len() <= limits.spans, "too many spans: {piece:?}");
        assert!(!piece.is_blank(), "blank: {piece:?}");
        assert!(piece.spans.iter().all(|span| !piece.part(span.range.clone()).is_empty()), "a stray span: {piece:?}");
    }
    assert_eq!(pieces.iter().flat_map(ink).collect::<String>(), ink(styled).collect::<String>());
}

fn ink(styled: &Styled) -> impl Iterator<Item = char> {
    styled.text.chars().filter(|character| !Styled::plain(character.encode_utf8(&mut [0; 4])).is_blank())
}
