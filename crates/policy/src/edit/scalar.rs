//! Writes text so that YAML reads it back as that text.

use std::fmt::Write;

/// Words that some YAML reader takes for a boolean or a null.
const KEYWORDS: [&str; 9] = ["true", "false", "yes", "no", "on", "off", "y", "n", "null"];

/// The text bare where that is safe, else in quotes. Between brackets (`in_flow`) less is safe.
pub(super) fn write(text: &str, in_flow: bool) -> String {
    let needs_quotes = !text.starts_with(char::is_alphabetic)
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(needs_escape)
        || (in_flow && text.contains([',', '[', ']', '{', '}']))
        || KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
    if needs_quotes { quoted(text) } else { text.to_owned() }
}

/// The text in double quotes, with only the escapes that JSON has too.
pub(super) fn quoted(text: &str) -> String {
    let mut written = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => written.extend(['\\', character]),
            '\n' => written.push_str("\\n"),
            '\t' => written.push_str("\\t"),
            _ if needs_escape(character) => _ = write!(written, "\\u{:04x}", u32::from(character)),
            _ => written.push(character),
        }
    }
    written + "\""
}

/// Text of several lines as a `|` block at `indent`, if it can be one with no further indicators.
pub(super) fn block(text: &str, indent: &str) -> Option<String> {
    let (header, body) = text.strip_suffix('\n').map_or(("|-", text), |body| ("|", body));
    let fits = text.contains('\n') && body.trim() == body && !body.is_empty();
    (fits && !body.contains(|character| character != '\n' && needs_escape(character))).then(|| {
        let lines = body.split('\n').map(|line| format!("\n{}{line}", if line.is_empty() { "" } else { indent }));
        header.to_owned() + &lines.collect::<String>()
    })
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
