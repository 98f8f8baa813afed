use std::sync::{Arc, LazyLock};

use postern_chat::Bot;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::rig::{bot_at, messy_markdown, seeded};

static BOT: LazyLock<Arc<dyn Bot>> = LazyLock::new(|| bot_at("http://127.0.0.1"));

fn render(markdown: &str) -> Vec<Value> {
    BOT.render(markdown).iter().map(|chunk| serde_json::from_str(&chunk.0).unwrap()).collect()
}

fn text(markdown: &str) -> String {
    render(markdown).iter().map(|message| message["text"].as_str().unwrap()).collect()
}

#[test]
fn formatting_becomes_entities_in_utf16_units() {
    let entities = json!([
        {"type": "bold", "offset": 3, "length": 3},
        {"type": "italic", "offset": 5, "length": 1},
        {"type": "text_link", "url": "https://example.com/", "offset": 7, "length": 1},
        {"type": "pre", "language": "rs", "offset": 10, "length": 5},
    ]);
    assert_eq!(
        render("😀 **a _b_** [c](https://example.com)\n```rs\n1 < 2"),
        [json!({"text": "😀 a b c\n\n1 < 2", "entities": entities})]
    );
}

#[test]
fn blocks_are_laid_out_as_text() {
    assert_eq!(
        text("# Plan\n1. one\n   - [x] done\n2. two\n\n> said\n\nend"),
        "Plan\n\n1. one\n   • ☑ done\n2. two\n\nsaid\n\nend"
    );
    assert_eq!(text("| name | n |\n|--|--|\n| 語語語 | **2** | 3 |"), "name   | n\n-------+--\n語語語 | 2 | 3");
}

#[test]
fn what_telegram_cannot_show_stays_as_text() {
    for same in ["Vec<String> & <b>x", "2 * 3 = 6_000!", "#", "**open", "[1]: https://example.com"] {
        assert_eq!(render(same), [json!({"text": same})]);
    }
    assert_eq!(render("[me](tg://user?id=1)"), [json!({"text": "me (tg://user?id=1)"})]);
    assert_eq!(text("[app](http://localhost:3000)"), "app (http://localhost:3000)");
    assert_eq!(render(" \n"), Vec::<Value>::new());
}

#[test]
fn a_long_code_block_goes_on_in_its_language() {
    let messages = render(&format!("```py\n{}```", "    print(1)\n".repeat(500)));
    assert_eq!(messages.len(), 2);
    for message in messages {
        assert!(message["text"].as_str().unwrap().starts_with("    print(1)\n"));
        assert_eq!(message["entities"][0]["language"], "py");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_markdown_gives_valid_messages_that_hold_all_its_text(markdown in messy_markdown()) {
        for message in render(&markdown) {
            let units: Vec<u16> = message["text"].as_str().unwrap().encode_utf16().collect();
            prop_assert!((1..=4078).contains(&units.len()));
            let entities = message["entities"].as_array().cloned().unwrap_or_default();
            let number = |entity: &Value, name| entity[name].as_u64().unwrap() as usize;
            let ranges: Vec<_> = entities.iter().map(|it| number(it, "offset")..number(it, "offset") + number(it, "length")).collect();
            prop_assert!(ranges.len() <= 100);
            for range in &ranges {
                prop_assert!(!range.is_empty() && String::from_utf16(&units[range.clone()]).is_ok());
                prop_assert!(!ranges.iter().any(|other| range.start < other.start && other.start < range.end && range.end < other.end));
            }
        }
        prop_assert_eq!(text(&markdown).matches('§').count(), markdown.matches('§').count());
    }
}
