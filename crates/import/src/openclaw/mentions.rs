//! What counts as a mention. OpenClaw's patterns belong to an agent, and Postern's to a place.

use std::collections::HashMap;

use postern_policy::{PatternTrial, document::Engage};

use super::{accounts::Account, agents::Roster, bindings::DM};
use crate::{
    draft::{Bot, PROBE_WORK},
    input::{Field, is_literal},
};

pub fn engage(require_mention: &Field<'_>) -> Engage {
    if require_mention.flag(true) == Some(false) { Engage::Always } else { Engage::Addressed }
}

/// Gives each entry the patterns of the agent that answers there.
pub fn apply<'a>(account: &Account<'a>, roster: &mut Roster<'a>, bot: &mut Bot) {
    let mut patterns_of = |agent: Option<&String>| {
        let agent = agent.cloned().unwrap_or_default();
        let entry = roster.entries.get(&agent);
        let patterns =
            roster.patterns.entry(agent).or_insert_with(|| patterns(&account.file, entry, &mut roster.trial));
        let work = patterns.iter().map(|pattern| 1 + pattern.len() / 16).sum();
        account.file.spend(work).then(|| patterns.clone())
    };
    let whole_channels = bot.routes.iter().rev().filter(|route| route.senders.is_none());
    let routed: HashMap<_, _> = whole_channels
        .filter_map(|route| Some(((route.chat.clone(), route.channel?.to_string()), &route.agent)))
        .collect();

    let Some(usual) = bot.chats.values().next().map(|chat| patterns_of(chat.rule.agent.as_ref())) else { return };
    for (chat_key, chat) in bot.chats.iter_mut().filter(|(_, chat)| !chat.rule.is_closed()) {
        chat.rule.mention_patterns = patterns_of(chat.rule.agent.as_ref());
        for (key, rule) in chat.channels.iter_mut().filter(|(_, rule)| !rule.is_closed()) {
            let route = [Some(chat_key.clone()), None].into_iter().find_map(|chat| routed.get(&(chat, key.clone())));
            if let Some(agent) = route.copied().or(rule.agent.as_ref()) {
                rule.mention_patterns = patterns_of(Some(agent));
            }
        }
    }
    let mut in_chats = bot.routes.iter().filter(|route| route.chat.as_deref() != Some(DM));
    if in_chats.any(|route| patterns_of(Some(&route.agent)) != usual) {
        account.file.get("bindings").note(
            "mention patterns belong to a place in Postern, so where a binding picks the agent by role, or for a \
             place with no entry, the patterns of that place's usual agent count instead of its own",
        );
    }
    bot.default.mention_patterns = usual;
}

fn patterns<'a>(file: &Field<'a>, agent: Option<&Field<'a>>, trial: &mut PatternTrial) -> Vec<String> {
    let scopes = agent.cloned().into_iter().chain(["messages", "routing"].into_iter().map(|key| file.get(key)));
    let listed = scopes.map(|scope| scope.get("groupChat").get("mentionPatterns")).find(Field::is_set);
    let candidates = match (listed, agent) {
        (Some(listed), _) => listed.items().into_iter().map(|field| (field.text().map(String::from), field)).collect(),
        (None, Some(agent)) => derived(&agent.get("identity")),
        (None, None) => Vec::new(),
    };
    let mut patterns = Vec::new();
    for (pattern, field) in candidates {
        let pattern =
            pattern.filter(|pattern| !pattern.is_empty() && (pattern.starts_with('<') || is_literal(pattern)));
        let all = [patterns.as_slice(), pattern.as_slice()].concat();
        if pattern.is_some() && field.spend(PROBE_WORK) && trial.accepts(&all) {
            patterns = all;
        } else {
            field.reject("is a pattern that Postern cannot run: look-around and back-references are not supported, and size is limited");
        }
    }
    patterns
}

/// An agent with no patterns answers to its name and its emoji.
fn derived<'a>(identity: &Field<'a>) -> Vec<(Option<String>, Field<'a>)> {
    let pattern = |key| {
        let field = identity.get(key);
        let text = field.text().filter(|text| !text.is_empty())?;
        let words = text.split_whitespace().map(regex::escape).collect::<Vec<_>>().join(r"\s+");
        let edge = |is_word: bool| if is_word { r"\b" } else { "" };
        let (start, end) = (edge(text.starts_with(char::is_alphanumeric)), edge(text.ends_with(char::is_alphanumeric)));
        Some((is_literal(&text).then(|| format!("{start}{words}{end}")), field))
    };
    ["name", "emoji"].into_iter().filter_map(pattern).collect()
}
