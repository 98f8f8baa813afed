//! Any text as a model's reply, on both platforms.
#![no_main]

use postern_fuzz::{
    REPEAT_MARK, check_split, for_discord, for_telegram,
    text::{Limits, Styled, parse, utf16_len},
};
use pulldown_cmark::Event;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Filler brings the end of Discord's first message into a short input.
    for markdown in [text.to_owned(), text.replacen('%', &"x".repeat(1950), 1)] {
        let messages: Vec<_> = for_discord(&markdown).into_iter().map(|chunk| chunk.0).collect();
        for message in &messages {
            assert!(utf16_len(&format!("{message}\n{REPEAT_MARK}")) <= 2000, "too long: {message:?}");
            assert!(!Styled::plain(message).is_blank(), "blank: {message:?}");
            assert!(message.matches("```").count().is_multiple_of(2), "an open fence: {message:?}");
        }
        check_words(&markdown, &messages.concat());
    }

    let styled = for_telegram(text);
    check_words(text, &styled.text);
    assert!(styled.spans.is_sorted_by_key(|span| span.range.start), "{styled:?}");
    assert!(styled.spans.iter().all(|span| styled.text.get(span.range.clone()).is_some()), "{styled:?}");
    check_split(&styled, Limits { length: 24, spans: 8, cost: |_| 1 });
});

/// Something is shown, and it holds the letters and digits of the text in their order.
fn check_words(markdown: &str, shown: &str) {
    assert!(!Styled::plain(shown).is_blank() || Styled::plain(markdown).is_blank(), "nothing is left");
    let mut rest = shown.chars();
    for (event, range) in parse(markdown) {
        // Discord gets an entity such as `&#65;` as it is written.
        if let Event::Text(words) | Event::Code(words) = event
            && !markdown[range].contains('&')
        {
            let mut letters = words.chars().filter(char::is_ascii_alphanumeric);
            assert!(letters.all(|letter| rest.any(|next| next == letter)), "{words:?} is not in {shown:?}");
        }
    }
}
