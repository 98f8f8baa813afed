use serde_json::json;

use super::{BOT, KIM, LEE, holding, in_channel, openclaw};
use crate::{Imported, dm, unaddressed, with};

/// An open bot whose bindings are pairs of an agent and what it matches.
fn bound(agents: &str, bindings: &[(&str, &str)]) -> Imported {
    let binding = |(agent, wanted): &(&str, &str)| {
        format!("{{ agentId: '{agent}', match: {{ channel: 'discord', {wanted} }} }},")
    };
    let bindings: String = bindings.iter().map(binding).collect();
    openclaw(&format!(
        "{{ agents: {{ {agents} }}, bindings: [{bindings}],
           channels: {{ discord: {{ allowFrom: ['*'], guilds: {{ '1': {{}}, '2': {{}} }} }} }} }}"
    ))
}

#[test]
fn bindings_apply_by_rank_not_by_their_order() {
    let imported = bound(
        "",
        &[
            ("any", "accountId: '*'"),
            ("holders", "roles: ['8']"),
            ("guild", "guildId: '1'"),
            ("role", "guildId: '1', roles: ['7']"),
            ("channel", "peer: { kind: 'channel', id: '10' }"),
            ("thread", "peer: { kind: 'group', id: '99' }"),
            ("person", "peer: { kind: 'direct', id: 'KIM' }"),
        ],
    );
    let elsewhere = with(in_channel(KIM, 20), json!({"chat": {"id": "discord:guild:2"}}));
    assert_eq!(imported.answer(&with(in_channel(KIM, 10), json!({"thread": {"id": "discord:channel:99"}}))), "thread");
    assert_eq!(imported.answer(&holding(7, in_channel(KIM, 10))), "channel");
    assert_eq!(imported.answer(&holding(7, in_channel(KIM, 11))), "role");
    assert_eq!(imported.answer(&holding(8, in_channel(KIM, 11))), "guild");
    assert_eq!(imported.answer(&holding(8, elsewhere.clone())), "holders");
    assert_eq!(imported.answer(&elsewhere), "any");
    assert_eq!([imported.answer(&dm(BOT, KIM)), imported.answer(&dm(BOT, LEE))], ["person", "any"]);
}

#[test]
fn a_peer_wildcard_outranks_a_role_but_leaves_direct_messages() {
    let imported =
        bound("", &[("role", "guildId: '1', roles: ['7']"), ("rooms", "peer: { kind: 'channel', id: '*' }")]);
    assert_eq!(imported.answer(&holding(7, in_channel(KIM, 10))), "rooms");
    assert_eq!(imported.answer(&dm(BOT, KIM)), "main");
    imported.notes("bindings[0]", "no effect");
}

#[test]
fn a_binding_that_cannot_apply_is_reported() {
    let imported = bound("", &[("a", "accountId: 'gone'"), ("b", "guildId: 'Acme'"), ("c", "roles: ['mods']")]);
    assert_eq!(imported.answer(&in_channel(KIM, 10)), "main");
    imported.notes("bindings[0]", "`gone`");
    imported.notes("bindings[1]", "left out");
    imported.notes("bindings[2]", "left out");
}

#[test]
fn the_fallback_is_the_default_agent_or_nobody() {
    let cases = [
        ("entries: { a: {} }", "a"),
        ("entries: { a: {}, b: { default: true } }", "b"),
        ("entries: { a: {}, b: {} }", "ignore"),
        ("entries: { a: {}, b: {} }, ownership: 'explicit', defaults: { systemAgent: { agentId: 'b' } }", "b"),
        ("list: [{ id: 'A' }, { id: 'b' }]", "a"),
    ];
    for (agents, answer) in cases {
        assert_eq!(bound(agents, &[]).answer(&in_channel(KIM, 10)), answer, "{agents}");
    }
}

#[test]
fn a_place_has_the_mention_patterns_of_its_agent() {
    let agents = "entries: { a: { identity: { name: 'Old Crow' } }, b: { default: true, groupChat: { mentionPatterns: ['^hey', '(?=x)'] } } }";
    let imported = bound(agents, &[("a", "guildId: '1'")]);
    let answer = |guild, text| {
        imported.answer(&unaddressed(with(in_channel(KIM, 10), json!({"chat": {"id": guild}, "text": text}))))
    };
    assert_eq!(
        ["@old  crow?", "old crows", "hey"].map(|text| answer("discord:guild:1", text)),
        ["a", "ignore", "ignore"]
    );
    assert_eq!(["old crow", "Hey"].map(|text| answer("discord:guild:2", text)), ["ignore", "b"]);
    imported.notes("mentionPatterns[1]", "cannot run");
}
