//! The API's names, in the words that people read.

use postern_api::Role;
use postern_api::engine::Platform;

/// The platform's own name for itself.
pub fn platform(platform: Platform) -> &'static str {
    match platform {
        Platform::Discord => "Discord",
        Platform::Telegram => "Telegram",
    }
}

/// A role's name.
pub fn role(role: Role) -> &'static str {
    match role {
        Role::Viewer => "Viewer",
        Role::Editor => "Editor",
        Role::Admin => "Admin",
    }
}

/// `token_revoked` as "Token revoked".
pub fn label(name: &str) -> String {
    capitalized(&name.replace('_', " "))
}

/// A message of the server's as a sentence.
pub fn sentence(message: &str) -> String {
    let stop = if message.ends_with(['.', '?', '!']) { "" } else { "." };
    capitalized(message) + stop
}

/// "1 bot", "2 bots".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A round trip, if one has been measured.
pub fn latency(milliseconds: Option<u32>) -> String {
    milliseconds.map_or_else(|| "–".into(), |milliseconds| format!("{milliseconds} ms"))
}

/// The first of `base`, `base-2`, `base-3`… that is not taken.
pub fn free_name(base: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..u32::MAX).map(|number| format!("{base}-{number}"));
    [base.to_owned()].into_iter().chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
