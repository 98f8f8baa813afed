//! Mentions as they stand in a message's text.

use std::num::NonZeroU64;

use serenity::model::id::{ChannelId, RoleId, UserId};

#[derive(Clone, Copy)]
pub(crate) enum Mention {
    User(UserId),
    Role(RoleId),
    Channel(ChannelId),
}

impl Mention {
    /// Reads `<@1>`, `<@!1>`, `<@&1>` or `<#1>` at the start of `text`, and gives what follows.
    pub(crate) fn parse(text: &str) -> Option<(Self, &str)> {
        let inner = text.strip_prefix('<')?;
        let digits = inner.trim_start_matches(['@', '!', '&', '#']);
        let rest = digits.trim_start_matches(|character: char| character.is_ascii_digit());
        let number: NonZeroU64 = digits.strip_suffix(rest)?.parse().ok()?;
        let mention = match inner.strip_suffix(digits)? {
            "@" | "@!" => Self::User(number.into()),
            "@&" => Self::Role(number.into()),
            "#" => Self::Channel(number.into()),
            _ => return None,
        };
        Some((mention, rest.strip_prefix('>')?))
    }
}

/// Replaces each mention that has a `name`. An empty name takes the space after it along.
pub(crate) fn replace_all(mut text: &str, name: impl Fn(Mention) -> Option<String>) -> String {
    let mut replaced = String::new();
    while let Some((before, candidate)) = text.find('<').and_then(|at| text.split_at_checked(at)) {
        replaced.push_str(before);
        text = match Mention::parse(candidate).map(|(mention, rest)| (name(mention), rest)) {
            Some((Some(name), rest)) if name.is_empty() => rest.strip_prefix(' ').unwrap_or(rest),
            Some((Some(name), rest)) => {
                replaced.push_str(&name);
                rest
            }
            _ => {
                replaced.push('<');
                candidate.strip_prefix('<').unwrap_or_default()
            }
        };
    }
    replaced + text
}
