use std::sync::{Arc, LazyLock};

use postern_chat::Bot;
use proptest::prelude::*;

use crate::rig::{bot_at, messy_markdown, seeded};

static BOT: LazyLock<Arc<dyn Bot>> = LazyLock::new(|| bot_at("http://127.0.0.1"));

fn render(markdown: &str) -> Vec<String> {
    BOT.render(markdown).into_iter().map(|chunk| chunk.0).collect()
}

#[test]
fn ordinary_markdown_is_left_as_it_is() {
    let markdown = "# Plan\n\n- **one** `a`\n  - [two](https://example.com)\n\n```rs\nlet a = 1;\n```\n\n> done";
    assert_eq!(render(markdown), [markdown]);
    assert_eq!(render(" \n"), Vec::<String>::new());
}

#[test]
fn a_table_becomes_a_code_block() {
    assert_eq!(
        render("So:\n\n| a | long |\n|--|--|\n| 10 | 2 |\n\nEnd"),
        ["So:\n\n```\na  | long\n---+-----\n10 | 2\n```\n\nEnd"]
    );
}

#[test]
fn a_table_that_would_be_filled_up_to_megabytes_stays_as_it_is_written() {
    let table = format!("{}\n{}\n{}", "a|".repeat(400), "-|".repeat(400), "b\n".repeat(600));
    assert_eq!(render(&table).join("\n"), table.trim_end());
}

#[test]
fn fences_that_discord_would_misread_are_made_regular() {
    assert_eq!(render("```py\nopen"), ["```py\nopen\n```"]);
    assert_eq!(render("1. a\n   ~~~sh\n   ls\n   ~~~\n2. b"), ["1. a\n```sh\nls\n```\n2. b"]);
    assert_eq!(render("````md\n```\n````"), ["```md\n`\u{200b}``\u{200b}\n```"]);
    assert_eq!(render("run ```ls``` now"), ["run \n```\nls\n```\n now"]);
}

#[test]
fn a_long_code_block_is_closed_and_opened_again_in_its_language() {
    let code = (0..400).map(|line| format!("    print({line})")).collect::<Vec<_>>().join("\n");
    let messages = render(&format!("```py\n{code}\n```"));
    let parts: Vec<_> =
        messages.iter().map(|it| it.strip_prefix("```py\n").unwrap().strip_suffix("\n```").unwrap()).collect();
    assert_eq!((parts.len(), parts.join("\n")), (3, code));
}

#[test]
fn a_cut_falls_beside_inline_markup() {
    let filler = "word ".repeat(393);
    for phrase in ["**one. two three four**", "`one two three four five`", "[one two three](https://example.com)"] {
        assert_eq!(render(&format!("{filler}{phrase} end")), [filler.trim_end().to_owned(), format!("{phrase} end")]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_markdown_gives_messages_that_fit_close_their_blocks_and_hold_all_its_text(markdown in messy_markdown()) {
        let messages = render(&markdown);
        for message in &messages {
            prop_assert!(!message.trim().is_empty() && message.encode_utf16().count() <= 1982);
            prop_assert_eq!(message.matches("```").count() % 2, 0);
        }
        prop_assert_eq!(messages.concat().matches('§').count(), markdown.matches('§').count());
    }
}

#[test]
fn markup_that_discord_shows_raw_is_respelt() {
    let markdown = "##### Small\n\n---\n\n- [x] done\n- [ ] see ![this](https://example.com/a.png)\n\n`#### code`";
    assert_eq!(
        render(markdown),
        ["### Small\n\n———\n\n- ☑ done\n- ☐ see [this](https://example.com/a.png)\n\n`#### code`"]
    );
}
