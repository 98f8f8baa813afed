//! The text of a Telegram message, and its entities.

use serde::Deserialize;
use serde_json::Value;

use super::{MAX_TEXT, html, refusal};
use crate::{
    exchange::Outcome,
    json::text,
    transcript::{Entity, MAX_ENTITIES, Styled},
};

const MAX_RAW_BYTES: usize = 32_768;
const PLAIN_KINDS: &str = "mention hashtag cashtag bot_command url email phone_number bold italic underline \
    strikethrough spoiler blockquote expandable_blockquote code pre";

/// Marks the mentions and commands in what a person typed.
pub fn recognize(typed: &str) -> Styled {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut styled = Styled::default();
    let mut rest = typed;
    while let Some(start) = rest.find(['@', '/']) {
        let (before, marked) = rest.split_at(start);
        styled.text.push_str(before);
        let is_command = marked.starts_with('/');
        let length = marked.chars().skip(1).take_while(|&c| is_word(c) || is_command && c == '@').count();
        let (token, after) = marked.split_at(1 + length);
        if length == 0 || styled.text.ends_with(|c: char| c.is_alphanumeric() || c == '/') {
            styled.text.push_str(token);
        } else {
            styled.push_styled(token, if is_command { "bot_command" } else { "mention" });
        }
        rest = after;
    }
    styled.text.push_str(rest);
    styled
}

/// Reads the text and formatting of a call that sends or edits text.
pub fn read(parameters: &Value) -> Outcome<Styled> {
    let raw = text(parameters, "/text");
    if raw.len() > MAX_RAW_BYTES {
        return Err(refusal(400, "text is too long"));
    }
    let parsed = match (text(parameters, "/parse_mode").to_lowercase().as_str(), parameters.get("entities")) {
        ("html", _) => html::parse(raw),
        ("", None) => Ok(Styled::plain(raw)),
        ("", Some(entities)) => Vec::deserialize(entities)
            .map(|entities| Styled { text: raw.to_owned(), entities })
            .map_err(|error| error.to_string()),
        _ => return Err(refusal(400, "unsupported parse_mode")),
    };
    let checked = parsed.and_then(|styled| check(&styled).map(|()| styled));
    let mut styled = checked.map_err(|problem| refusal(400, &format!("can't parse entities: {problem}")))?;
    if styled.text.trim().is_empty() {
        return Err(refusal(400, "message text is empty"));
    } else if styled.units() > MAX_TEXT {
        return Err(refusal(400, "message is too long"));
    }
    styled.entities.sort_by_key(|entity| (entity.offset, std::cmp::Reverse(entity.length)));
    styled.entities.truncate(MAX_ENTITIES);
    styled.entities.shrink_to_fit();
    Ok(styled)
}

fn check(styled: &Styled) -> Result<(), String> {
    let units: Vec<u16> = styled.text.encode_utf16().collect();
    for entity in &styled.entities {
        let Entity { kind, offset, .. } = entity;
        let covered = units.get(*offset..entity.end()).filter(|covered| !covered.is_empty());
        let covered = covered.ok_or(format!("entity at UTF-16 offset {offset} is empty or ends after the text"))?;
        String::from_utf16(covered).map_err(|_| format!("entity at UTF-16 offset {offset} splits a character"))?;
        let url = entity.url.as_ref().and_then(|url| url::Url::parse(url).ok());
        let is_complete = match kind.as_str() {
            "text_link" => url.is_some_and(|url| matches!(url.scheme(), "http" | "https" | "tg")),
            "text_mention" => entity.user.is_some(),
            kind => PLAIN_KINDS.split(' ').any(|known| known == kind),
        };
        if !is_complete {
            return Err(format!(
                "entity \"{kind}\" at UTF-16 offset {offset} is unknown, or lacks a usable URL or user"
            ));
        }
        let crosses =
            |other: &Entity| *offset < other.offset && other.offset < entity.end() && entity.end() < other.end();
        if styled.entities.iter().any(crosses) {
            return Err(format!("entity at UTF-16 offset {offset} overlaps another without containing it"));
        }
    }
    Ok(())
}
