//! Telegram's groups and their topics.

use indexmap::IndexMap;
use postern_policy::Id;

use super::{GroupPolicy, accounts::Account, agents::Roster, direct::telegram_allow_from, mentions::engage, senders};
use crate::{
    draft::{ANY, Chat, Draft, Members, Rule},
    input::{Field, number},
};

const SHARED_KEYS: &str =
    "enabled groupPolicy allowFrom requireMention skills systemPrompt ingest disableAudioPreflight errorPolicy";

/// A group's entry, with what it inherits.
struct Group<'g, 'a> {
    account: &'g Account<'a>,
    entry: Field<'a>,
    /// Whether the entry is the group's own, and not `*`.
    is_exact: bool,
    policy: GroupPolicy,
    /// The `requireMention` of the `*` entry.
    require_mention: &'g Field<'a>,
}

pub fn chats<'a>(account: &Account<'a>, roster: &Roster<'a>, draft: &mut Draft) -> IndexMap<String, Chat> {
    let own = account.own.get("groups");
    let groups =
        if own.is_empty_map() && !account.has_siblings { account.section.get("groups") } else { account.get("groups") };
    let policy = GroupPolicy::read(&account.get("groupPolicy")).unwrap_or(GroupPolicy::Allowlist);
    // A chat's id here is a common slip, and is worth a note even where no group is served.
    senders::allowed(account, &account.get("groupAllowFrom").items(), &mut Draft::default());

    let legacy = account
        .get("groupMentionsOnly")
        .or(|| account.get("requireMention"))
        .or(|| account.file.get("routing").get("groupChat").get("requireMention"));
    let require_mention = groups.get(ANY).get("requireMention").or(|| legacy.clone());
    let mut entries = groups.entries();
    let has_any = entries.iter().any(|(key, _)| *key == ANY);
    if legacy.is_set() && !has_any {
        legacy.note("became a `*` entry, which covers every group, as when OpenClaw migrates this key");
    }
    let is_open = policy == GroupPolicy::Open && (!groups.is_set() || groups.is_empty_map());
    let implied = (!has_any && (legacy.is_set() || is_open)).then(|| (ANY, groups.get(ANY)));
    entries.sort_by_key(|(key, _)| *key == ANY);

    let mut chats = IndexMap::new();
    let known = format!("{SHARED_KEYS} tools toolsBySender topics");
    let entries = entries.into_iter().map(|(key, entry)| (key, entry.is_sound(&known), entry));
    for (key, is_sound, entry) in entries.chain(implied.map(|(key, entry)| (key, true, entry))) {
        let Some(key) = place(key, &entry, "group's id like `-100123`", senders::telegram_chat) else { continue };
        let is_on = is_sound && entry.get("enabled").flag(false) != Some(false);
        let group = Group { account, entry, is_exact: key != ANY, policy, require_mention: &require_mention };
        chats.insert(key, if is_on { group.chat(roster, draft) } else { Rule::closed().into() });
    }
    chats
}

impl<'a> Group<'_, 'a> {
    fn chat(&self, roster: &Roster<'a>, draft: &mut Draft) -> Chat {
        let topics = self.entry.get("topics");
        let mut entries = topics.entries();
        let known = format!("{SHARED_KEYS} agentId");
        let any = topics.get(ANY);
        if (topics.is_set() && !topics.is_map()) || (any.is_set() && !any.is_sound(&known)) {
            self.entry.note("closed: its topics cannot be read");
            return Rule::closed().into();
        }
        let mut chat = Chat::from(self.rule(None, draft));
        entries.retain(|(key, _)| *key != ANY);
        if entries.is_empty() && !any.is_set() {
            return chat;
        }
        // Nothing reopens a closed chat, but a topic may reopen a disabled group. The `*` topic closes the rest.
        chat.rule.enabled = None;
        for (key, topic) in entries.into_iter().chain([(ANY, any.clone())]) {
            let Some(key) = place(key, &topic, "topic's number", |key| number(key).map(Id::TelegramTopic)) else {
                continue;
            };
            let setting = |key: &str| topic.get(key).or(|| any.get(key));
            let is_on = (key == ANY || topic.is_sound(&known)) && setting("enabled").flag(false) != Some(false);
            let mut rule = if is_on { self.rule(Some(&setting), draft) } else { Rule::closed() };
            if !rule.is_closed() {
                rule.agent = roster.named(&setting("agentId"), draft);
            }
            chat.channels.insert(key, rule);
        }
        chat
    }

    /// The rule of the group, or of a topic in it, whose settings `topic` finds.
    fn rule(&self, topic: Option<&dyn Fn(&str) -> Field<'a>>, draft: &mut Draft) -> Rule {
        let own = |key| topic.map(|topic| topic(key)).filter(Field::is_set);
        let setting = |key| own(key).unwrap_or_else(|| self.entry.get(key));
        let allow_from = setting("allowFrom");
        let members = match GroupPolicy::read(&setting("groupPolicy")).unwrap_or(self.policy) {
            GroupPolicy::Disabled => return Rule::closed(),
            _ if allow_from.is_set() => senders::allowed(self.account, &allow_from.items(), draft),
            GroupPolicy::Open => Members::everyone(),
            GroupPolicy::Allowlist => self.account_members(draft),
        };
        let prompts: Vec<_> = [Some(self.entry.get("systemPrompt")), own("systemPrompt")]
            .iter()
            .flatten()
            .filter_map(Field::prose)
            .collect();
        Rule {
            members: Some(members),
            engage: Some(engage(&setting("requireMention").or(|| self.require_mention.clone()))),
            prompt: Some(prompts.join("\n\n")).filter(|prompt| !prompt.is_empty()),
            ..Rule::default()
        }
    }

    fn account_members(&self, draft: &mut Draft) -> Members {
        let list = self.account.get("groupAllowFrom");
        let entries = if list.is_set() { list.items() } else { telegram_allow_from(self.account) };
        if entries.is_empty() && self.is_exact {
            self.entry.note("no list of senders applies, so everyone in this group is admitted, as in OpenClaw");
            return Members::everyone();
        }
        senders::allowed(self.account, &entries, draft)
    }
}

/// An entry's key in a policy.
fn place(key: &str, entry: &Field<'_>, kind: &str, read: fn(&str) -> Option<Id>) -> Option<String> {
    let place = if key == ANY { Some(key.to_owned()) } else { read(key.trim()).map(|id| id.to_string()) };
    if place.is_none() {
        entry.leave_out(&format!("it is no {kind}, so the place that it means is treated like those with no entry"));
    }
    place
}
