//! Any runs of text in any styles, cut to any length.
#![no_main]

use postern_fuzz::{
    check_split,
    text::{Limits, Style, Styled},
};

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u8, &str)>)| {
    let (length, runs) = input;
    let styles = [Style::Bold, Style::Code, Style::Quote, Style::Block("rs".into())];
    let mut styled = Styled::default();
    for (style, text) in runs {
        match styles.get(usize::from(style % 6)) {
            Some(style) => styled.push(text, style.clone()),
            None => styled.text.push_str(text),
        }
    }
    let cost = |style: &Style| if matches!(style, Style::Block(_)) { 5 } else { 0 };
    check_split(&styled, Limits { length: 8 + usize::from(length % 64), spans: 4, cost });
});
