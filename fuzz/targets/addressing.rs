//! Any text as a command, and with any entities as a Telegram message. Only its own name addresses the bot.
#![no_main]

#[path = "../../crates/chat/src/kit/command.rs"]
mod command;
#[path = "../../crates/telegram/src/mentions.rs"]
mod mentions;

/// What the reader of mentions imports from its adapter.
mod account {
    pub struct Account {
        pub id: u64,
    }

    impl Account {
        pub fn is_named(&self, name: &str) -> bool {
            name.eq_ignore_ascii_case("bot")
        }
    }
}

mod wire {
    pub struct Entity {
        pub kind: String,
        pub offset: usize,
        pub length: usize,
        pub url: Option<String>,
        pub user: Option<crate::account::Account>,
    }
}

use account::Account;

const KINDS: [&str; 5] = ["mention", "bot_command", "text_mention", "text_link", "bold"];

libfuzzer_sys::fuzz_target!(|input: (Vec<(u8, i8, i8, bool)>, &str)| {
    let (spans, text) = input;
    if let Some(slash) = command::Slash::parse(text) {
        assert!(text.trim_end().ends_with(slash.rest));
        if let Some(name) = slash.command_for("bot") {
            let typed = text.to_ascii_lowercase();
            assert!(typed.starts_with(&format!("/{name}")) || typed.starts_with("/start"));
        }
    }
    // A negative number stands for one near the largest.
    let entity = |&(kind, offset, length, is_bot): &(u8, i8, i8, bool)| wire::Entity {
        kind: KINDS[usize::from(kind) % KINDS.len()].to_owned(),
        offset: offset as usize,
        length: length as usize,
        url: Some("https://example.com".to_owned()),
        user: Some(Account { id: if is_bot { 1 } else { 2 } }),
    };
    let read = mentions::read(&Account { id: 1 }, text, &spans.iter().map(entity).collect::<Vec<_>>());
    assert!(read.others.len() <= spans.len());
    assert!(!read.bot || text.to_ascii_lowercase().contains("@bot") || spans.iter().any(|span| span.3));
    assert!(read.bot || read.body.contains("https://") || read.body == text.trim());
});
