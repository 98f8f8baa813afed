//! Whom a text is aimed at, going by its entities.

use postern_policy::Id;

use crate::{account::Account, wire::Entity};

pub(crate) struct Mentions {
    pub bot: bool,
    /// Typed ids, or else lower-case user names.
    pub others: Vec<String>,
    /// The text without the bot's name, and with hidden links written out.
    pub body: String,
}

pub(crate) fn read(bot: &Account, text: &str, entities: &[Entity]) -> Mentions {
    let units: Vec<u16> = text.encode_utf16().collect();
    let part = |start: usize, end: usize| String::from_utf16_lossy(units.get(start..end).unwrap_or_default());
    let mut mentions = Mentions { bot: false, others: Vec::new(), body: String::new() };
    let mut copied = 0;
    for entity in entities {
        let end = entity.offset.saturating_add(entity.length);
        if entity.offset < copied || end > units.len() {
            continue;
        }
        let words = part(entity.offset, end);
        let replacement = match (entity.kind.as_str(), words.split_once('@'), &entity.user, &entity.url) {
            ("mention" | "bot_command", Some((command, name)), ..) if bot.is_named(name) => command.to_owned(),
            ("mention" | "bot_command", Some((_, name)), ..) => {
                mentions.others.push(name.to_lowercase());
                continue;
            }
            ("text_mention", _, Some(user), _) if user.id == bot.id => String::new(),
            ("text_mention", _, Some(user), _) => {
                mentions.others.push(Id::TelegramUser(user.id).to_string());
                continue;
            }
            ("text_link", .., Some(url)) => format!("{words} ({url})"),
            _ => continue,
        };
        mentions.bot |= entity.kind != "text_link";
        mentions.body += &part(copied, entity.offset);
        mentions.body += &replacement;
        copied = end + usize::from(replacement.is_empty() && units.get(end) == Some(&u16::from(b' ')));
    }
    mentions.body += &part(copied, units.len());
    mentions.body = mentions.body.trim().to_owned();
    mentions
}
