//! Text that a regular expression is likely to match.

use regex_syntax::hir::{Class, Hir, HirKind};

const MAX_BYTES: usize = 2000;

/// The shortest way through `pattern`, taking the first of each alternative.
pub fn matching_text(pattern: &str) -> Option<String> {
    let mut text = String::new();
    extend(&mut text, &regex_syntax::parse(pattern).ok()?)?;
    Some(text)
}

fn extend(text: &mut String, part: &Hir) -> Option<()> {
    match part.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(str::from_utf8(&literal.0).ok()?),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |letter: &char| class.iter().any(|range| (range.start()..=range.end()).contains(letter));
            text.push(('a'..='z').chain(' '..='~').find(has).or_else(|| Some(class.iter().next()?.start()))?);
        }
        HirKind::Class(Class::Bytes(class)) => text.push(class.iter().next()?.start().into()),
        HirKind::Repetition(repetition) => {
            let mut once = String::new();
            extend(&mut once, &repetition.sub)?;
            text.push_str(&once.repeat(usize::try_from(repetition.min).ok()?.min(MAX_BYTES)));
        }
        HirKind::Capture(capture) => extend(text, &capture.sub)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| extend(text, part))?,
        HirKind::Alternation(options) => extend(text, options.first()?)?,
    }
    (text.len() <= MAX_BYTES).then_some(())
}
