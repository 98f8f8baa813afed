use postern_policy::Verdict::{self, Allow, Ask, Deny, Review};

use crate::fixtures::{discord, event, now, policy};

const OWNER: &str = "discord:user:1";
const MEMBER: &str = "discord:user:3, roles: [discord:role:6]";
const UNKNOWN_ROLES: &str = "discord:user:3, roles: null";
const AUTO: &str = "grants: [{ to: discord:role:6, in: discord:guild:4, level: destructive, mode: auto }]";
const FAR: &str = "targets: [{ id: discord:channel:9, chat: discord:guild:8 }]";

/// The verdict on a call in thread 7 of channel 5 of guild 4, where everyone may use all but `polls:*`.
#[track_caller]
fn verdict(rest: &str, sender: &str, call: &str) -> Verdict {
    let ceiling = "[messages:*, channels:*, access:*, audit:read, roles:*]";
    let bot = discord(&format!("chats: {{ '*': {{ agent: all, members: everyone, capabilities: {ceiling} }} }}"));
    let place = "chat: { id: discord:guild:4 }, channel: { id: discord:channel:5 }, thread: { id: discord:channel:7 }";
    let event = event(sender, &format!("{place}, call: {{ capability: {call} }}"));
    policy(&format!("{bot}{rest}")).decide(&event, now()).call.unwrap()
}

fn exception(fields: &str) -> String {
    format!("{AUTO}\noverrides: [{{ {fields} }}]")
}

#[test]
fn a_read_is_allowed_and_a_change_needs_standing() {
    assert_eq!(verdict("", MEMBER, "messages:read"), Allow);
    assert_eq!(verdict("", MEMBER, "messages:send"), Deny);
    assert_eq!(verdict("", OWNER, "messages:delete"), Ask);
    let reviewed = "default: { review_up_to: write }";
    assert_eq!(["messages:send", "messages:delete"].map(|call| verdict(reviewed, MEMBER, call)), [Review, Deny]);
    assert_eq!(verdict(AUTO, MEMBER, "messages:delete"), Allow);
}

#[test]
fn no_grant_lifts_a_bar() {
    for call in
        ["roles:read_", "roles:edit", "polls:read", "access:read", "audit:read", &format!("messages:send, {FAR}")]
    {
        assert_eq!(verdict(AUTO, MEMBER, call), Deny, "{call}");
    }
    assert_eq!(verdict(AUTO, "discord:user:8, roles: [discord:role:6]", "messages:read"), Deny);
    assert_eq!(verdict("", OWNER, "roles:edit"), Deny);
    assert_eq!(verdict("", OWNER, "polls:read"), Allow);
    assert_eq!(verdict("", MEMBER, &format!("messages:read, {FAR}")), Allow);
}

#[test]
fn a_loan_stands_in_for_the_agents_own_capability() {
    let policy = policy(&discord("agent: b"));
    let with =
        |loans| policy.decide(&event(OWNER, &format!("call: {{ capability: files:read, loans: {loans} }}")), now());
    assert_eq!((with("[]").call, with("[files:read]").call), (Some(Deny), Some(Allow)));
}

#[test]
fn a_protected_target_or_its_channel_stops_only_what_is_destructive() {
    let on = |call: &str| verdict("protected: [discord:channel:9]", OWNER, call);
    assert_eq!(on("channels:delete, targets: [{ id: discord:channel:9 }]"), Deny);
    assert_eq!(on("messages:delete, targets: [{ id: discord:user:3, channel: discord:channel:9 }]"), Deny);
    assert_eq!(on("messages:send, targets: [{ id: discord:channel:9 }]"), Ask);
}

#[test]
fn the_best_unexpired_grant_that_reaches_the_level_counts() {
    let grants = "grants: [{ to: discord:user:3, level: write, mode: auto }, { to: discord:user:3, level: destructive, mode: review },
  { to: discord:user:3, level: destructive, mode: auto, expires: 2027-01-05T10:00:00Z }]";
    assert_eq!(["messages:send", "messages:delete"].map(|call| verdict(grants, MEMBER, call)), [Allow, Review]);
}

#[test]
fn a_grant_must_hold_the_conversation_and_every_target() {
    let grant = "grants: [{ to: discord:user:3, in: discord:channel:5, level: write }]";
    let inside = "{ id: discord:channel:7, channel: discord:channel:5 }";
    assert_eq!(verdict(grant, MEMBER, &format!("messages:send, targets: [{inside}]")), Ask);
    assert_eq!(
        verdict(grant, MEMBER, &format!("messages:send, targets: [{inside}, {{ id: discord:channel:6 }}]")),
        Deny
    );
}

#[test]
fn a_restriction_follows_any_target_and_binds_owners() {
    let deny = exception("to: everyone, in: discord:channel:6, level: write, effect: deny");
    assert_eq!(verdict(&deny, MEMBER, "messages:delete"), Allow);
    assert_eq!(
        verdict(&deny, OWNER, "messages:delete, targets: [{ id: discord:channel:5 }, { id: discord:channel:6 }]"),
        Deny
    );
    assert_eq!(verdict(&deny, MEMBER, "messages:read, targets: [{ id: discord:channel:6 }]"), Allow);
}

#[test]
fn where_roles_are_unknown_none_grants_and_each_restricts() {
    assert_eq!(verdict(AUTO, UNKNOWN_ROLES, "messages:send"), Deny);
    let here = exception("to: discord:role:99, in: discord:guild:4, capability: messages:*, effect: deny");
    assert_eq!([MEMBER, UNKNOWN_ROLES].map(|who| verdict(&here, who, "messages:read")), [Allow, Deny]);
    let there = exception("to: discord:role:99, in: discord:guild:8, capability: messages:*, effect: deny");
    assert_eq!(verdict(&there, OWNER, &format!("messages:read, {FAR}")), Deny);
}

#[test]
fn asking_caps_a_verdict_and_never_raises_one() {
    let ask = "overrides: [{ to: everyone, level: write, effect: ask }, { to: everyone, level: write, effect: allow }]";
    assert_eq!(verdict(&format!("{AUTO}\n{ask}"), MEMBER, "messages:send"), Ask);
    assert_eq!(verdict(&format!("default: {{ review_up_to: write }}\n{ask}"), MEMBER, "messages:send"), Review);
    assert_eq!(verdict(AUTO, MEMBER, "messages:send, task_mode: ask"), Ask);
}

#[test]
fn an_allow_spares_the_question_but_gives_no_standing() {
    let allow = |subject: &str| format!("overrides: [{{ to: everyone, {subject}, effect: allow }}]");
    assert_eq!([OWNER, MEMBER].map(|who| verdict(&allow("level: write"), who, "messages:send")), [Allow, Deny]);
    assert_eq!(verdict(&allow("level: write"), OWNER, "messages:delete"), Ask);
    assert_eq!(verdict(&allow("capability: access:*"), OWNER, "access:widen"), Ask);
    assert_eq!(verdict(&allow("capability: access:widen"), OWNER, "access:widen"), Allow);
}
