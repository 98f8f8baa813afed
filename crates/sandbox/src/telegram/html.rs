//! Telegram's HTML parse mode. Every `<`, `>` and `&` must be markup or escaped, as its documentation asks.

use crate::transcript::{Entity, Styled};

pub fn parse(source: &str) -> Result<Styled, String> {
    let mut styled = Styled::default();
    let mut open: Vec<(String, Entity)> = Vec::new();
    let mut parts = source.split('<');
    styled.text = unescape(parts.next().unwrap_or_default())?;
    for part in parts {
        let (tag, text) = part.split_once('>').ok_or("Unclosed start tag")?;
        let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        let name = name.to_lowercase();
        if let Some(name) = name.strip_prefix('/') {
            let opened = open.pop().filter(|(opened, _)| opened == name);
            let (_, entity) = opened.ok_or(format!("Unmatched end tag \"{name}\""))?;
            match open.last_mut() {
                // `<pre><code class="language-x">` is one entity.
                Some((_, outer)) if outer.kind == "pre" && name == "code" => outer.language = entity.language,
                _ => styled.close(entity),
            }
        } else {
            let entity = styled.open(entity(&name, attributes)?);
            open.push((name, entity));
        }
        styled.text.push_str(&unescape(text)?);
    }
    open.pop().map_or(Ok(styled), |(name, _)| Err(format!("Can't find end tag corresponding to start tag \"{name}\"")))
}

fn entity(name: &str, attributes: &str) -> Result<Entity, String> {
    let attribute = |name: &str| {
        let (_, quoted) = attributes.split_once(&format!("{name}="))?;
        let quote = quoted.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        quoted.split(quote).nth(1)
    };
    Ok(match name {
        "b" | "strong" => Entity::new("bold"),
        "i" | "em" => Entity::new("italic"),
        "u" | "ins" => Entity::new("underline"),
        "s" | "strike" | "del" => Entity::new("strikethrough"),
        "tg-spoiler" => Entity::new("spoiler"),
        "span" if attribute("class") == Some("tg-spoiler") => Entity::new("spoiler"),
        "blockquote" if attributes.contains("expandable") => Entity::new("expandable_blockquote"),
        "blockquote" | "pre" => Entity::new(name),
        "code" => {
            let language = attribute("class").and_then(|class| class.strip_prefix("language-"));
            Entity { language: language.map(str::to_owned), ..Entity::new(name) }
        }
        "a" => Entity { url: attribute("href").map(unescape).transpose()?, ..Entity::new("text_link") },
        _ => return Err(format!("Unsupported start tag \"{name}\"")),
    })
}

fn unescape(escaped: &str) -> Result<String, String> {
    if escaped.contains('>') {
        return Err("Character '>' must be escaped".to_owned());
    }
    let mut parts = escaped.split('&');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let decoded = part.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest)));
        let (character, rest) = decoded.ok_or("Character '&' must be escaped")?;
        text.push(character);
        text.push_str(rest);
    }
    Ok(text)
}

fn character(name: &str) -> Option<char> {
    match name {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" => Some('"'),
        _ => {
            let number = name.strip_prefix('#')?;
            let code = number.strip_prefix('x').map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)
        }
    }
}
