//! Discord's guilds, their channels, and group DMs.

use indexmap::IndexMap;
use postern_policy::{
    Id,
    document::{Engage, slug},
};

use super::{GroupPolicy, accounts::Account, agents::Roster, mentions::engage, senders};
use crate::{
    draft::{ANY, Chat, Draft, Members, Rule},
    input::{Field, is_literal, number},
};

const GUILD_KEYS: &str = "requireMention ignoreOtherMentions users roles channels tools toolsBySender slug reactionNotifications presenceEvents";
const CHANNEL_KEYS: &str = "enabled allow agentId requireMention ignoreOtherMentions users roles tools toolsBySender \
    skills systemPrompt includeThreadStarter autoThread autoThreadName autoArchiveDuration";

pub fn chats<'a>(account: &Account<'a>, roster: &Roster<'a>, draft: &mut Draft) -> IndexMap<String, Chat> {
    let guilds = account.get("guilds");
    let mut chats = IndexMap::new();
    match GroupPolicy::read(&account.get("groupPolicy")).unwrap_or(GroupPolicy::Allowlist) {
        GroupPolicy::Disabled => {}
        GroupPolicy::Open if !guilds.is_set() || guilds.is_empty_map() => {
            chats.insert(ANY.to_owned(), Rule { members: Some(Members::everyone()), ..Rule::default() }.into());
        }
        _ => {
            for (key, guild) in places(guilds.entries(), Id::DiscordGuild) {
                let chat = chat(account, &guild, key == ANY, roster, draft);
                chats.insert(key, chat);
            }
        }
    }
    chats.extend(group_dms(&account.get("dm")).map(|chat| (Id::DiscordGroupDms.to_string(), chat)));
    chats
}

fn chat<'a>(account: &Account<'a>, guild: &Field<'a>, is_any: bool, roster: &Roster<'a>, draft: &mut Draft) -> Chat {
    if !guild.is_sound(GUILD_KEYS) {
        return Rule::closed().into();
    }
    let listed = guild.get("channels");
    let mut entries = listed.entries();
    if is_any {
        // OpenClaw looks up no names for this guild, so a key must be a channel's slug or else its very name.
        entries.sort_by_key(|(key, _)| slug(key) != *key);
        for (_, entry) in entries.extract_if(.., |(key, _)| key.starts_with('#')) {
            entry.leave_out("under the guild `*`, a name with `#` matches no channel");
        }
        for (_, entry) in entries.iter().filter(|(key, _)| *key != ANY && slug(key) != *key) {
            entry.note("now also matches names that differ only in case, accents, emoji or punctuation");
        }
    }
    let mut chat = Chat::from(rule(account, guild, guild));
    for (key, entry) in places(entries, Id::DiscordChannel) {
        let is_on =
            entry.is_sound(CHANNEL_KEYS) && entry.get("enabled").or(|| entry.get("allow")).flag(false) != Some(false);
        let open = || Rule {
            agent: roster.named(&entry.get("agentId"), draft),
            auto_thread: entry.get("autoThread").flag(false),
            prompt: entry.get("systemPrompt").prose(),
            ..rule(account, &entry, guild)
        };
        chat.channels.insert(key, is_on.then(open).unwrap_or_else(Rule::closed));
    }
    if listed.is_set() && !listed.is_empty_map() && !chat.channels.contains_key(ANY) {
        listed
            .note("every channel that is not listed stays closed, as in OpenClaw; add `\"*\": {}` to serve the others");
        if chat.channels.is_empty() {
            return Rule::closed().into();
        }
    }
    chat
}

/// The rule of a channel, each of whose settings falls back on its guild's by itself.
fn rule(account: &Account<'_>, entry: &Field<'_>, guild: &Field<'_>) -> Rule {
    let setting = |key| entry.get(key).or(|| guild.get(key));
    let (users, roles) = (setting("users").items(), setting("roles").items());
    let members = if users.is_empty() && roles.is_empty() {
        Members::everyone()
    } else {
        users
            .iter()
            .filter_map(|user| senders::user(account, user))
            .chain(roles.iter().filter_map(senders::role))
            .collect()
    };
    Rule {
        members: Some(members),
        engage: Some(engage(&setting("requireMention"))),
        ignore_other_mentions: setting("ignoreOtherMentions").flag(true),
        ..Rule::default()
    }
}

fn group_dms(dm: &Field<'_>) -> Option<Chat> {
    dm.get("groupEnabled").flag(false).filter(|&enabled| enabled)?;
    let listed = dm.get("groupChannels").items();
    let keys = listed
        .iter()
        .filter_map(|entry| entry.parse("is no channel's id or name", |key| place(key, Id::DiscordChannel)));
    let channels: IndexMap<_, _> = keys.map(|key| (key, Rule::default())).collect();
    let rule = Rule { members: Some(Members::everyone()), engage: Some(Engage::Always), ..Rule::default() };
    (listed.is_empty() || !channels.is_empty()).then_some(Chat { rule, channels })
}

/// The entries by their key in a policy, with `*` last.
fn places<'a>(entries: Vec<(&str, Field<'a>)>, kind: fn(u64) -> Id) -> IndexMap<String, Field<'a>> {
    let mut places = IndexMap::new();
    for (key, entry) in entries {
        match place(key.trim(), kind) {
            Some(key) if places.contains_key(&key) => entry.leave_out("another entry names the same place"),
            Some(key) => _ = places.insert(key, entry),
            None => entry.leave_out(
                "it is no id, nor a name with Latin letters or digits; until it is given by id, that place falls \
                 under the `*` entry, if there is one, and admits whom that does",
            ),
        }
    }
    places.sort_by_key(|key, _| key == ANY);
    places
}

fn place(key: &str, kind: fn(u64) -> Id) -> Option<String> {
    match number(key) {
        Some(id) => Some(kind(id).to_string()),
        None if key == ANY => Some(key.to_owned()),
        None => Some(slug(key))
            .filter(|name| !name.is_empty() && is_literal(key) && key != "$include")
            .map(|name| format!("name:{name}")),
    }
}
