//! Ignoring case makes the regex compiler visit each character of a class, however small the automaton comes out.

use std::convert::Infallible;

use regex_syntax::ast::{self, Ast, ClassPerlKind, ClassSetItem, Visitor, parse::ParserBuilder};

const ALL_CHARACTERS: u64 = 0x11_0000;
const WORD_CHARACTERS: u64 = 150_000;

/// About how many characters compiling `pattern` can visit. One that does not parse is never compiled.
pub(super) fn characters_visited(pattern: &str, nest_limit: u32) -> u64 {
    let parsed = ParserBuilder::new().nest_limit(nest_limit).build().parse(pattern);
    parsed.ok().and_then(|tree| ast::visit(&tree, Count(0)).ok()).unwrap_or_default()
}

struct Count(u64);

impl Visitor for Count {
    type Output = u64;
    type Err = Infallible;

    fn finish(self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, node: &Ast) -> Result<(), Infallible> {
        self.0 += if matches!(node, Ast::ClassUnicode(_)) { ALL_CHARACTERS } else { 0 };
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Infallible> {
        self.0 += match item {
            ClassSetItem::Range(range) => u64::from(range.end.c).abs_diff(range.start.c.into()),
            ClassSetItem::Perl(class) if !class.negated && class.kind == ClassPerlKind::Word => WORD_CHARACTERS,
            ClassSetItem::Perl(class) if class.negated => ALL_CHARACTERS,
            ClassSetItem::Ascii(class) if class.negated => ALL_CHARACTERS,
            ClassSetItem::Unicode(_) | ClassSetItem::Bracketed(_) => ALL_CHARACTERS,
            _ => 0,
        };
        Ok(())
    }
}
