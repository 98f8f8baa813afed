//! Whom a text is aimed at, going by its entities.

use crate::{account::Account, wire::Entity};

pub(crate) struct Mentions {
    pub bot: bool,
    pub others: bool,
    /// The text without the bot's name, and with hidden links written out.
    pub body: String,
}

pub(crate) fn read(bot: &Account, text: &str, entities: &[Entity]) -> Mentions {
    let units: Vec<u16> = text.encode_utf16().collect();
    let part = |start: usize, end: usize| String::from_utf16_lossy(units.get(start..end).unwrap_or_default());
    let mut mentions = Mentions { bot: false, others: false, body: String::new() };
    let mut copied = 0;
    for entity in entities {
        let end = entity.offset.saturating_add(entity.length);
        if entity.offset < copied || end > units.len() {
            continue;
        }
        let words = part(entity.offset, end);
        let (is_ours, replacement) = match (entity.kind.as_str(), words.split_once('@'), &entity.url) {
            ("mention" | "bot_command", Some((command, name)), _) => (Some(bot.is_named(name)), command.to_owned()),
            ("text_mention", ..) => (Some(entity.user.as_ref().is_some_and(|user| user.id == bot.id)), String::new()),
            ("text_link", _, Some(url)) => (None, format!("{words} ({url})")),
            _ => continue,
        };
        if is_ours == Some(false) {
            mentions.others = true;
            continue;
        }
        mentions.bot |= is_ours.is_some();
        mentions.body += &part(copied, entity.offset);
        mentions.body += &replacement;
        copied = end + usize::from(replacement.is_empty() && units.get(end) == Some(&u16::from(b' ')));
    }
    mentions.body += &part(copied, units.len());
    mentions.body = mentions.body.trim().to_owned();
    mentions
}
