use serde_json::{Value, json};

use super::openclaw;
use crate::{Imported, dm, mention, unaddressed, with};

const BOT: &str = "telegram-default";

fn telegram(settings: &str) -> Imported {
    openclaw(&format!("{{ channels: {{ telegram: {{ {settings} }} }} }}"))
}

fn in_topic(user: u64, topic: u64) -> Value {
    with(
        mention(BOT, &format!("tg:user:{user}"), "tg:chat:-5"),
        json!({"channel": {"id": format!("tg:topic:{topic}")}}),
    )
}

#[test]
fn a_chat_among_the_senders_is_reported_with_the_entry_that_serves_it() {
    let imported = telegram("groupAllowFrom: [-5], groups: { '-5': {} }");
    assert_eq!(imported.answer(&in_topic(7, 1)), "ignore");
    imported.notes("groupAllowFrom[0]", "names a chat");
    telegram("groupAllowFrom: [-5]").notes("groupAllowFrom[0]", "`tg:chat:-5: { agent: AGENT, members: everyone }`");
}

#[test]
fn a_groups_senders_come_from_the_nearest_list() {
    let cases = [
        ("allowFrom: [7]", [false, false]),
        ("groupPolicy: 'open'", [true, true]),
        ("groupPolicy: 'open', groups: { '-6': {} }", [false, false]),
        ("groups: { '-5': {} }", [true, true]),
        ("groups: { '*': {} }", [false, false]),
        ("allowFrom: ['TG:7'], groups: { '*': {} }", [true, false]),
        ("allowFrom: [7], groupAllowFrom: [8], groups: { '-5': {} }", [false, true]),
        ("groupAllowFrom: ['@kim'], groups: { '-5': {} }", [false, false]),
        ("groupPolicy: 'open', groups: { '-5': { allowFrom: [7] } }", [true, false]),
        ("groupPolicy: 'open', groups: { '-5': { allowFrom: [] } }", [false, false]),
        ("groupPolicy: 'disabled', groups: { '-5': { groupPolicy: 'open' } }", [true, true]),
        ("groups: { '-5': { enabled: false, topics: { '1': { enabled: true } } } }", [false, false]),
        ("groups: { '-5': {} }, accounts: { default: { groups: {} } }", [true, true]),
        ("groups: { '-5': {} }, accounts: { default: { groups: {} }, other: {} }", [false, false]),
    ];
    for (settings, admitted) in cases {
        let imported = telegram(settings);
        assert_eq!([7, 8].map(|user| imported.answer(&in_topic(user, 1)) == "main"), admitted, "{settings}");
    }
}

#[test]
fn a_topic_merges_with_the_wildcard_and_leaves_other_topics_served() {
    let imported =
        telegram("groups: { '-5': { topics: { '2': { agentId: 'finch' } } }, '*': { requireMention: false } }");
    assert_eq!([2, 3].map(|topic| imported.answer(&unaddressed(in_topic(7, topic)))), ["finch", "main"]);

    let imported = telegram("groups: { '-5': { topics: { '*': { allowFrom: [7] }, '2': { agentId: 'finch' } } } }");
    assert_eq!([7, 8].map(|user| imported.answer(&in_topic(user, 2))), ["finch", "ignore"]);

    let imported = telegram("groups: { '-5': { groupPolicy: 'disabled', topics: { '2': { groupPolicy: 'open' } } } }");
    assert_eq!([2, 3].map(|topic| imported.answer(&in_topic(7, topic))), ["main", "ignore"]);
}

#[test]
fn a_binding_names_a_group_or_a_topic() {
    let imported = openclaw(
        "{ channels: { telegram: { groups: { '-5': { topics: { '4': { agentId: 'own' } } } } } }, bindings: [
          { agentId: 'group', match: { channel: 'telegram', peer: { kind: 'group', id: '-5' } } },
          { agentId: 'topic', match: { channel: 'telegram', peer: { kind: 'group', id: '-5:topic:2' } } },
          { agentId: 'late', match: { channel: 'telegram', peer: { kind: 'group', id: '-5:topic:4' } } },
        ] }",
    );
    assert_eq!([2, 3, 4].map(|topic| imported.answer(&in_topic(7, topic))), ["topic", "group", "own"]);
}

#[test]
fn a_persons_own_entry_overrides_the_accounts_terms() {
    let cases = [
        ("dmPolicy: 'open', allowFrom: ['*'], direct: { '7': { enabled: false } }", ["ignore", "main"]),
        ("dmPolicy: 'disabled', direct: { '7': { dmPolicy: 'open', allowFrom: ['*'] } }", ["main", "ignore"]),
        ("direct: { '7': { dmPolicy: 'allowlist' } }", ["ignore", "pair"]),
        ("allowFrom: [7, 8], direct: { '7': { allowFrom: [] } }", ["pair", "main"]),
        ("allowFrom: [7], accounts: { default: { allowFrom: ['*'] } }", ["main", "pair"]),
    ];
    for (settings, answers) in cases {
        let imported = telegram(settings);
        assert_eq!(["tg:user:7", "tg:user:8"].map(|user| imported.answer(&dm(BOT, user))), answers, "{settings}");
    }
}

#[test]
fn the_legacy_mention_switch_becomes_the_wildcard_groups() {
    let imported = telegram("groupMentionsOnly: false, groupAllowFrom: [7]");
    assert_eq!(imported.answer(&unaddressed(in_topic(7, 1))), "main");
    imported.notes("groupMentionsOnly", "`*` entry");
}

#[test]
fn actions_become_gates_and_overrides() {
    let policy = telegram("actions: { sendMessage: false, sticker: true }").result.policy;
    assert!(policy.contains("    gates:\n      polls: false\n    dm:"), "{policy}");
    assert!(policy.ends_with("bot: telegram-default\n    capability: messages:send\n    effect: deny\n"), "{policy}");
}
