//! Lists of users and roles. An entry that cannot be used matches nobody, and still makes its list restrictive.

use postern_policy::{
    Id, LookUp, Platform,
    document::{Selector, slug},
};

use super::accounts::Account;
use crate::{
    draft::{ANY, Draft, Members},
    input::{Field, is_literal, number},
};

/// Snowflakes count milliseconds from 2015, and were this high before Discord had its first user.
const LOWEST_DISCORD_USER: u64 = 1 << 52;
const GROUP_PREFIX: &str = "accessGroup:";

pub fn discord_user(text: &str) -> Option<Id> {
    let mention = text.strip_prefix("<@").and_then(|rest| rest.strip_suffix('>')).map(|id| id.trim_start_matches('!'));
    let digits = mention.or_else(|| text.strip_prefix("discord:")).or_else(|| text.strip_prefix("user:"));
    number(digits.unwrap_or(text)).filter(|&id| id >= LOWEST_DISCORD_USER).map(Id::DiscordUser)
}

pub fn telegram_user(text: &str) -> Option<Id> {
    number(without_telegram_prefix(text)).filter(|&id| id < LOWEST_DISCORD_USER).map(Id::TelegramUser)
}

pub fn telegram_chat(text: &str) -> Option<Id> {
    number(text).filter(|&id: &i64| id < 0).map(Id::TelegramChat)
}

fn without_telegram_prefix(text: &str) -> &str {
    match text.split_once(':') {
        Some((prefix, id)) if ["telegram", "tg"].contains(&prefix.to_lowercase().as_str()) => id.trim(),
        _ => text,
    }
}

pub fn is_wildcard(entry: &Field<'_>) -> bool {
    entry.text().is_some_and(|text| text == ANY)
}

/// An `allowFrom`, in which access groups count.
pub fn allowed(account: &Account<'_>, entries: &[Field<'_>], draft: &mut Draft) -> Members {
    let mut members = Members::default();
    for entry in entries {
        match group_name(entry) {
            Some(name) => members.0.extend(group(account, &name, entry, draft)),
            None => members.0.extend(user(account, entry)),
        }
    }
    members
}

/// Whether an `allowFrom` matches the user `id`.
pub fn includes(account: &Account<'_>, entries: &[Field<'_>], id: Id) -> bool {
    let matches =
        |entry: &Field<'_>| user(account, entry).is_some_and(|s| s == Selector::Everyone || s == Selector::Id(id));
    entries.iter().filter(|entry| entry.spend(1)).any(|entry| match group_name(entry) {
        Some(name) => group_entries(account, &account.file.get("accessGroups").get(&name)).iter().any(matches),
        None => matches(entry),
    })
}

pub fn user(account: &Account<'_>, entry: &Field<'_>) -> Option<Selector> {
    let text = entry.text().unwrap_or_default();
    let complaint = match account.platform {
        _ if text == ANY => return Some(Selector::Everyone),
        _ if text.starts_with(GROUP_PREFIX) => "matches nobody, as OpenClaw does not expand a group here".to_owned(),
        Platform::Discord => match discord_user(&text) {
            Some(id) => return Some(Selector::Id(id)),
            None => return discord_name(account, entry, &text),
        },
        Platform::Telegram => match (telegram_user(&text), telegram_chat(without_telegram_prefix(&text))) {
            (Some(id), _) => return Some(Selector::Id(id)),
            (_, Some(chat)) => format!(
                "names a chat, not a sender, so it matches nobody; to serve that group, add \
                 `{chat}: {{ agent: AGENT, members: everyone }}` to the bot's `chats`"
            ),
            _ => "is no Telegram user's id, so it matches nobody".to_owned(),
        },
    };
    entry.reject(&complaint);
    None
}

fn discord_name(account: &Account<'_>, entry: &Field<'_>, text: &str) -> Option<Selector> {
    let name = slug(text);
    if !is_literal(text) || text.contains(':') || !name.contains(|c: char| c.is_ascii_alphabetic()) {
        entry.reject("is no Discord user's id, so it matches nobody");
    } else if account.get("dangerouslyAllowNameMatching").flag(false) != Some(true) {
        entry.reject("is a name, which matches nobody without `dangerouslyAllowNameMatching`");
    } else {
        entry.note("matches by name, which someone else could take; an id is safer");
        return Some(Selector::Name(name));
    }
    None
}

pub fn role(entry: &Field<'_>) -> Option<Selector> {
    entry.parse("is no role's id, so it matches nobody", |text| match text {
        ANY => Some(Selector::Everyone),
        _ => number(text.strip_prefix("role:").unwrap_or(text)).map(Id::DiscordRole).map(Selector::Id),
    })
}

fn group_name(entry: &Field<'_>) -> Option<String> {
    Some(entry.text()?.strip_prefix(GROUP_PREFIX)?.trim().to_owned())
}

fn group_entries<'a>(account: &Account<'_>, group: &Field<'a>) -> Vec<Field<'a>> {
    if group.get("type").text().is_none_or(|kind| kind != "message.senders") {
        return Vec::new();
    }
    [ANY, account.platform.as_str()].iter().flat_map(|key| group.get("members").get(key).items()).collect()
}

/// The selectors that stand for a group, which is added to the policy.
fn group(account: &Account<'_>, name: &str, entry: &Field<'_>, draft: &mut Draft) -> Vec<Selector> {
    let group = account.file.get("accessGroups").get(name);
    let members = group_entries(account, &group).into_iter().filter_map(|member| user(account, &member));
    // A name or a wildcard holds for this account, but the policy's group is shared by every bot.
    let (shared, mut own): (Vec<_>, Vec<_>) = members
        .chain(audience(account, &group))
        .partition(|selector| matches!(selector, Selector::Id(_) | Selector::LookUp(_)));
    if !shared.is_empty() {
        let (name, members) = draft.groups.entry(name, &group, Members::default);
        members.0.extend(shared);
        own.push(Selector::Group(name));
    }
    if own.is_empty() {
        entry.reject("matches nobody, as that group is missing or has nobody on this platform");
    }
    own
}

fn audience(account: &Account<'_>, group: &Field<'_>) -> Option<Selector> {
    let is_audience = account.platform == Platform::Discord
        && group.get("type").text()? == "discord.channelAudience"
        && group.get("membership").text().is_none_or(|kind| kind == "canViewChannel");
    let id = |key| is_audience.then(|| group.get(key).parse("is no Discord id", number::<u64>)).flatten();
    id("guildId")?;
    Some(Selector::LookUp(LookUp::CanView(Id::DiscordChannel(id("channelId")?))))
}
