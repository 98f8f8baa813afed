//! People and selectors that are not what they seem.

use super::{
    Findings, Patient,
    audience::{List, all_lists, own_members},
};
use crate::{
    Id, Tier,
    document::{EntryKey, Selector},
};

pub(super) fn examine(Patient { document, .. }: &Patient<'_>, findings: &mut Findings) {
    for (id, person) in document.people.iter().filter(|(id, person)| id.is_chat() && person.tier == Tier::Owner) {
        let message = format!("The chat `{id}` is an owner, so whoever can post as that chat has an owner's power.");
        findings.warn("chat_is_owner", person.line, message, "List people as owners, unless only you can post as it.");
    }
    all_lists(document).for_each(|list| examine_list(list, findings));
    for list in [&document.dm].into_iter().chain(document.bots.values().map(|bot| &bot.dm)).flat_map(|dm| &dm.members) {
        if let Some(role) = ids(list.list()).find(|id| id.is_role()) {
            let message = format!("`{role}` matches nobody here, as a role never counts in a DM.");
            let fix = "Use `can-view:` with a channel that only this role sees.";
            findings.warn("selector_never_matches", list.line, message, fix);
        }
    }
    for (name, bot) in &document.bots {
        for (line, list) in own_members(bot) {
            if let Some(id) = ids(list.list()).find(|id| id.platform() != bot.platform) {
                let message = format!("`{id}` matches nobody here, as `{name}` is on {}.", bot.platform.as_str());
                findings.warn("selector_never_matches", line, message, "Remove it, or use the id on this platform.");
            }
        }
        for (key, chat) in &bot.chats {
            let channels = chat.channels.iter().map(|(key, channel)| (key, channel.line));
            for (key, line) in channels.chain([(key, chat.line)]).filter(|(key, _)| matches!(key, EntryKey::Name(_))) {
                let message = format!("`{key}` matches by name, so any other place that takes this name is served.");
                findings.warn("match_by_name", line, message, "Use the id.");
            }
        }
    }
}

fn examine_list((line, list): List<'_>, findings: &mut Findings) {
    for selector in list.list() {
        match selector {
            Selector::Name(_) => {
                let message = format!("`{selector}` matches by name, and someone else can take that name.");
                findings.warn("match_by_name", line, message, "Use the id, which `/whoami` shows.");
            }
            Selector::Id(id) if id.is_chat() => {
                let matched = if matches!(id, Id::TelegramChat(_)) { "only posts made as that chat" } else { "nobody" };
                let message = format!("`{id}` is a chat, not its people, so it matches {matched}.");
                let fix = format!("For the people in it, write `member-of:{id}`, or `everyone` in that chat's entry.");
                findings.warn("chat_among_members", line, message, fix);
            }
            _ => {}
        }
    }
}

fn ids(list: &[Selector]) -> impl Iterator<Item = Id> {
    list.iter().filter_map(|selector| if let Selector::Id(id) = selector { Some(*id) } else { None })
}
