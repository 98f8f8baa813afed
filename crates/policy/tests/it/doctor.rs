use postern_policy::{BotFacts, LiveFacts};

use crate::fixtures::{discord, now, policy, telegram};

const BUDGET: &str = "budget: { tokens_per_day: 1 }";

#[track_caller]
fn codes_given(facts: &LiveFacts, rest: &str) -> String {
    policy(rest).doctor(facts, now()).into_iter().map(|warning| warning.code).collect::<Vec<_>>().join(" ")
}

/// Asserts the codes of all warnings about each policy.
#[track_caller]
fn warned<const N: usize>(cases: [(String, &str); N]) {
    for (rest, expected) in cases {
        assert_eq!(codes_given(&LiveFacts::default(), &rest), expected, "{rest}");
    }
}

fn guild(fields: &str) -> String {
    discord(&format!("agent: diarist, chats: {{ discord:guild:4: {{ {fields} }} }}"))
}

fn routed(entry: &str, routes: &str) -> String {
    discord(&format!("chats: {{ discord:guild:4: {{ {entry} }} }}, routes: [{routes}]"))
}

#[test]
fn an_agent_with_too_much_is_open_to_non_owners() {
    warned([
        (guild("agent: all"), ""),
        (guild("agent: all, members: discord:user:1"), ""),
        (guild("agent: all, members: listed, enabled: false"), ""),
        (guild("agent: all, members: listed"), "powerful_agent_open"),
        (
            guild("agent: all, channels: { '*': { members: group:g } }") + "groups: { g: list:vip }",
            "powerful_agent_open",
        ),
        (routed("agent: a, members: listed", "{ for: owners, agent: all }"), ""),
        (routed("agent: a", "{ agent: all }"), ""),
        (routed("agent: none, members: listed", "{ for: discord:role:6, agent: all }"), "powerful_agent_open"),
        (discord("hooks: { chat: [{ when: '!dm', set: { agent: all, members: listed } }] }"), "powerful_agent_open"),
        (discord("dm: { agent: all }, hooks: { sender: [{ when: dm, tier: member }] }"), "powerful_agent_open"),
        (guild("agent: reader"), ""),
        (guild("agent: reader, members: listed"), "owners_memory_open"),
        (guild("agent: diarist, members: listed"), "owners_memory_open"),
    ]);
}

#[test]
fn a_place_is_open_to_everyone() {
    warned([
        (guild("agent: a, members: everyone, channels: { discord:channel:5: {}, '*': {} }"), "no_budget"),
        (guild(&format!("agent: a, members: everyone, {BUDGET}")), ""),
        (guild("agent: none, members: everyone"), ""),
        (discord("dm: { agent: a, members: everyone }"), "dms_open no_budget"),
        (discord("dm: { agent: a }") + "default: { members: everyone }\n" + BUDGET, "dms_open"),
        (telegram("routes: [{ chat: business, agent: a }]"), "no_budget"),
    ]);
}

#[test]
fn a_selector_is_not_what_it_seems() {
    warned([
        (discord("match_names: true, dm: { agent: a, members: name:kim }"), "match_by_name"),
        (discord("match_names: true, chats: { name:acme: { agent: a } }"), "match_by_name"),
        (telegram("chats: { tg:chat:-4: { agent: a, members: [tg:chat:-4] } }"), "chat_among_members"),
        (discord("dm: { agent: a, members: discord:role:6 }"), "selector_never_matches"),
        (guild("agent: a, members: tg:user:3"), "selector_never_matches"),
    ]);
    let policy = postern_policy::Policy::compile("version: 1\npeople:\n  tg:chat:-4: { tier: owner }").unwrap();
    let warnings = policy.doctor(&LiveFacts::default(), now());
    assert_eq!((warnings[0].code.as_str(), warnings[0].line), ("chat_is_owner", 3));
}

#[test]
fn an_entry_closes_more_or_does_less_than_it_seems() {
    let twice = "{ agent: a, channels: { discord:channel:5: {}, '*': {} } }";
    warned([
        (guild("agent: a, channels: { discord:channel:5: {} }"), "channels_without_wildcard"),
        (guild("agent: a, channels: { discord:channel:5: {}, '*': { enabled: false } }"), ""),
        (guild("agent: a, enabled: false, channels: { discord:channel:5: {} }"), "entry_never_matches"),
        (guild("agent: a, enabled: true") + "default: { enabled: false }", "entry_never_matches"),
        (discord(&format!("chats: {{ discord:guild:4: {twice}, discord:guild:8: {twice} }}")), "entry_never_matches"),
        (discord("agent: a, dm: { members: listed }"), "dm_without_agent"),
        (discord("agent: a, default: { members: listed }"), ""),
    ]);
}

#[test]
fn a_route_can_never_match() {
    let never = "route_never_matches";
    let topics = "chats: { tg:chat:-4: { agent: a, channels: { tg:topic:2: {}, '*': { enabled: false } } } }";
    warned([
        (routed("agent: a", "{ chat: discord:guild:8, agent: b }"), never),
        (routed("agent: a, enabled: false", "{ chat: discord:guild:4, agent: b }"), never),
        (discord("chats: { '*': { agent: none } }, routes: [{ chat: discord:guild:8, agent: b }]"), ""),
        (routed("agent: a", "{ chat: business, agent: b }"), never),
        (routed("agent: a", "{ chat: dm, channel: discord:channel:5, agent: b }"), never),
        (routed("agent: a", "{ chat: dm, for: discord:role:6, agent: b }"), never),
        (routed("agent: a", "{ chat: dm, for: owners, agent: b }"), never),
        (routed("agent: a", "{ agent: b }, { chat: discord:guild:4, for: listed, agent: c }"), never),
        (routed("agent: a", "{ for: [listed, owners], agent: b }, { for: listed, agent: c }"), never),
        (routed("agent: a", "{ for: listed, agent: b }, { for: [listed, owners], agent: c }"), ""),
        (routed("agent: a", "{ agent: b }, { channel: discord:channel:5, agent: c }, { chat: dm, agent: c }"), ""),
        (telegram(&format!("{topics}, routes: [{{ channel: tg:topic:2, agent: b }}]")), ""),
        (telegram(&format!("{topics}, routes: [{{ channel: tg:topic:3, agent: b }}]")), never),
    ]);
}

#[test]
fn a_grant_does_nothing() {
    let granted = |entry: &str, grant: &str| guild(&format!("agent: a, {entry}")) + &format!("grants: [{{ {grant} }}]");
    let nobody = "grant_admits_nobody";
    warned([
        (granted("members: listed", "to: discord:user:3, expires: 2027-01-05T10:00:01Z"), ""),
        (granted("members: listed", "to: discord:user:3, expires: 2027-01-05T10:00:00Z"), "grant_expired"),
        (granted("", "to: discord:user:3"), nobody),
        (granted("", "to: discord:user:1"), ""),
        (granted("members: discord:role:6", "to: discord:role:6, in: discord:guild:4"), ""),
        (granted("members: discord:role:6", "to: discord:role:7, in: discord:guild:4"), nobody),
        (granted("members: listed", "to: discord:user:3, in: discord:guild:8"), nobody),
        (granted("members: listed", "to: discord:user:9"), nobody),
        (granted("members: listed", "to: tg:user:3, bot: n"), "scope_never_matches"),
    ]);
}

#[test]
fn changes_run_unasked_where_strangers_are_read() {
    let auto = "grants: [{ to: discord:user:1, level: write, mode: auto }]";
    let allow = |capability: &str| format!("overrides: [{{ to: everyone, capability: {capability}, effect: allow }}]");
    let (overhears, steered) = (guild("agent: a, context: { from: all }"), "auto_approval_reads_strangers");
    warned([
        (guild("agent: a") + auto, ""),
        (overhears.clone() + auto, steered),
        (guild(&format!("agent: a, members: everyone, {BUDGET}")) + auto, steered),
        (overhears.clone() + &auto.replace("level", "in: discord:guild:8, level"), ""),
        (overhears.clone() + &allow("messages:send"), steered),
        (overhears + &allow("messages:read"), ""),
    ]);
}

#[test]
fn a_condition_fails_on_an_ordinary_message() {
    let hooked =
        |condition: &str| telegram(&format!("hooks: {{ sender: [{{ when: '{condition}', tier: blocked }}] }}"));
    warned([
        (hooked("chat.name"), "hook_fails"),
        (hooked(r#"turns_this_hour > "3""#), "hook_fails"),
        (hooked("roster[0] == bot"), "hook_fails"),
        (hooked("!dm && roster[0] == bot && int(message_id) % 2 == 0"), ""),
        (hooked(r#"rule.contexts.client == "acme""#), "hook_fails"),
        (hooked(r#"has(rule.contexts.client) && rule.contexts.client == "acme""#), ""),
        (hooked(r#"facts["list:banned"] || sender.status == "left""#), ""),
    ]);
}

#[test]
fn a_test_passes_through_a_slip() {
    let test = |event: &str| {
        let event = format!("{{ sender: {{ id: discord:user:3 }}, {event} }}");
        discord("") + &format!("tests: [{{ name: t, event: {event}, expect: {{ outcome: ignore }} }}]")
    };
    warned([
        (test("bot: n"), ""),
        (test("bot: m"), "test_shows_nothing"),
        (test("bot: n, call: { capability: roles:asign }"), "test_shows_nothing"),
    ]);
}

#[test]
fn a_bot_cannot_do_what_the_policy_asks() {
    let codes = |hears: Option<bool>, admin: Option<bool>, rest: &str| {
        let admin_in = admin.map(|admin| ("tg:chat:-4".parse().unwrap(), admin)).into_iter().collect();
        let bots = [("n".to_owned(), BotFacts { hears_everything: hears, admin_in })].into();
        codes_given(&LiveFacts { bots }, rest)
    };
    let look_up = telegram("dm: { agent: a, members: group:g }") + "groups: { g: member-of:tg:chat:-4 }";
    assert_eq!([None, Some(true), Some(false)].map(|admin| codes(None, admin, &look_up)), ["", "", "bot_not_admin"]);

    let group = telegram("chats: { tg:chat:-4: { agent: a } }");
    assert_eq!([None, Some(true), Some(false)].map(|hears| codes(hears, None, &group)), ["", "", "bot_cannot_hear"]);
    assert_eq!(codes(Some(false), Some(true), &group), "");

    let deaf = |fields| codes(Some(false), None, &guild(fields));
    let entries = ["agent: a", "agent: a, engage: always", "agent: a, mention_patterns: [nova]"];
    assert_eq!(entries.map(deaf), ["", "bot_cannot_hear", "bot_cannot_hear"]);
}

#[test]
fn one_kind_of_warning_does_not_bury_the_others() {
    let grants: String = (10..500).map(|id| format!("- {{ to: tg:user:{id}, expires: 2020-01-01 }}\n")).collect();
    let codes =
        codes_given(&LiveFacts::default(), &format!("grants:\n{grants}{}", guild("agent: a, members: everyone")));
    assert_eq!(codes, "grant_expired ".repeat(50) + "no_budget");
}
