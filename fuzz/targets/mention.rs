//! Any text as a Discord message. Its mentions are just those that a regular expression finds.
#![no_main]

#[path = "../../crates/discord/src/mention.rs"]
mod mention;

// The parser needs nothing of that crate but these three numbers.
extern crate self as serenity;

mod model {
    pub mod id {
        pub use std::num::{NonZeroU64 as ChannelId, NonZeroU64 as RoleId, NonZeroU64 as UserId};
    }
}

use std::{num::NonZeroU64, sync::LazyLock};

use mention::{Mention, replace_all};
use regex::{Captures, Regex};

static MENTION: LazyLock<Regex> = LazyLock::new(|| Regex::new("<(@!?|@&|#)([0-9]+)>( ?)").unwrap());

/// By its last digit, a mention is unknown, the bot's own, or has a name that itself looks like a mention.
fn name(kind: &str, id: NonZeroU64) -> Option<String> {
    match id.get() % 10 {
        0 => None,
        1 => Some(String::new()),
        _ => Some(format!("{kind}<@{id}>")),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let expected = MENTION.replace_all(text, |found: &Captures| {
        match found[2].parse().ok().and_then(|id| name(found[1].trim_end_matches('!'), id)) {
            None => found[0].to_owned(),
            Some(name) if name.is_empty() => name,
            Some(name) => name + &found[3],
        }
    });
    let replaced = replace_all(text, |mention| match mention {
        Mention::User(id) => name("@", id),
        Mention::Role(id) => name("@&", id),
        Mention::Channel(id) => name("#", id),
    });
    assert_eq!(replaced, expected);
});
