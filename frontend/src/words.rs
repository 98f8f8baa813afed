//! The API's names, in the words that people read.

use chrono::{Datelike, NaiveDate};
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

/// "1,234,567".
pub fn number(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", self::number(number / 1000), number % 1000) }
}

/// "950", "1.2K", "40M".
pub fn rounded(number: u64) -> String {
    scaled(number, ["", "K", "M", "B"])
}

/// "950 B", "1.2 MB".
pub fn bytes(number: u64) -> String {
    scaled(number, [" B", " kB", " MB", " GB"])
}

/// `number` in the largest that fits of some units, each a thousand of the one before.
fn scaled(number: u64, units: [&str; 4]) -> String {
    let sizes = [1, 1_000, 1_000_000, 1_000_000_000].into_iter().zip(units);
    let (size, unit) = sizes.take_while(|(size, _)| *size <= number.max(1)).last().unwrap_or((1, ""));
    match (number / size, number % size * 10 / size) {
        (whole, 0) => format!("{whole}{unit}"),
        (whole, tenths) => format!("{whole}.{tenths}{unit}"),
    }
}

/// Reads a typed price or size, which may have decimals.
pub fn amount(text: &str) -> Option<f64> {
    text.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0)
}

/// "29 Dec".
pub fn day(day: NaiveDate) -> String {
    let month = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(' ').nth(day.month0() as usize);
    format!("{} {}", day.day(), month.unwrap_or_default())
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
