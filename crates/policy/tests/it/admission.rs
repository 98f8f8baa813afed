use postern_policy::{LookUp, Outcome, Policy};
use serde_json::json;

use crate::fixtures::{EVERYTHING, decided, discord, event, now, policy, telegram};

const OWNER: &str = "discord:user:1";
const LISTED: &str = "discord:user:2";
const ANYONE: &str = "discord:user:3";
const BOT: &str = "discord:user:4, bot: true";
const HERE: &str = "chat: { id: discord:guild:4 }, channel: { id: discord:channel:5 }";

fn guild(fields: &str) -> Policy {
    policy(&discord(&format!("chats: {{ discord:guild:4: {{ {fields} }} }}")))
}

#[test]
fn the_first_line_that_applies_decides() {
    let open = "agent: a, members: everyone";
    let unlisted = "agent: a, channels: { discord:channel:6: {} }";
    let others = "agent: a, members: everyone, engage: always, ignore_other_mentions: true";
    let bots = "agent: a, members: everyone, engage: always, hear_bots: mentioned, mention_patterns: [nova]";
    let threads = "agent: a, members: everyone, auto_thread: true";
    let own_thread = "thread: { id: discord:channel:7, opened_by_bot: true }";
    for (entry, sender, fields, expected) in [
        ("agent: a, enabled: false", "discord:user:9, bot: true", "", "ignore/blocked"),
        ("agent: a, enabled: false", BOT, "", "ignore/bot_sender"),
        ("agent: a, enabled: false", OWNER, "mentions_bot: true", "ignore/disabled"),
        ("agent: a, enabled: false, channels: { '*': { enabled: true } }", OWNER, "command: new", "ignore/disabled"),
        ("agent: a, enabled: false", OWNER, "command: why", "command"),
        (unlisted, OWNER, "press: true", "command"),
        (unlisted, OWNER, "command: new", "ignore/channel_not_listed"),
        ("agent: none", OWNER, "command: clear", "command"),
        ("agent: none", ANYONE, "", "ignore/stranger"),
        (open, "discord:user:8", "command: help", "ignore/stranger"),
        ("agent: none, members: listed", LISTED, "command: help", "ignore/not_served"),
        (open, ANYONE, "command: start", "command"),
        (open, ANYONE, "command: clear", "refuse/command_closed"),
        (open, ANYONE, "command: access", "refuse/command_closed"),
        (open, ANYONE, "press: true, turns_this_hour: 99", "command"),
        (bots, BOT, "replies_to_bot: true", "ignore/bot_sender"),
        (bots, BOT, "text: hey NOVA", "answer/a"),
        (open, ANYONE, "", "ignore/not_engaged"),
        (open, ANYONE, own_thread, "ignore/not_engaged"),
        (threads, ANYONE, own_thread, "answer/a"),
        ("agent: a, engage: never", OWNER, "mentions_bot: true", "ignore/not_engaged"),
        (others, ANYONE, "mentions_others: true", "ignore/other_mention"),
        (others, ANYONE, "mentions_others: true, replies_to_bot: true", "answer/a"),
        (others, ANYONE, "turns_this_hour: 29", "answer/a"),
        (others, ANYONE, "turns_this_hour: 30, over_budget: true", "limited/turns"),
        (others, ANYONE, "over_budget: true", "limited/budget"),
        (others, OWNER, "turns_this_hour: 30, over_budget: true", "answer/a"),
    ] {
        assert_eq!(
            decided(&guild(entry), sender, &format!("{HERE}, {fields}")),
            expected,
            "{entry}; {sender}; {fields}"
        );
    }
}

#[test]
fn nobody_is_served_by_default() {
    assert_eq!(decided(&Policy::empty(), OWNER, "command: help"), "ignore/not_served");
    let bare = policy(&discord(""));
    assert_eq!(decided(&bare, OWNER, HERE), "ignore/not_served");
    assert_eq!(decided(&bare, LISTED, ""), "ignore/stranger");
}

#[test]
fn a_stranger_is_paired_or_declined_in_a_dm_alone() {
    let with = |dm: &str| policy(&discord(&format!("dm: {{ {dm} }}, chats: {{ '*': {{ agent: a }} }}")));
    assert_eq!(decided(&with("pairing: true, decline: No."), ANYONE, ""), "pair/stranger");
    assert_eq!(decided(&with("decline: No."), ANYONE, ""), "decline/stranger");
    assert_eq!(decided(&with("pairing: true, decline: No."), ANYONE, HERE), "ignore/stranger");
}

#[test]
fn a_later_level_replaces_a_list_or_block_whole() {
    let bot = discord("default: { context: { peers: true } }, dm: { commands: [new] }");
    let shared = "default: { context: { from: all }, commands: [help], prompt: P }\ndm: { prompt: Q }\n";
    let rule = policy(&format!("{shared}{bot}")).explain(&event(OWNER, ""), now()).rule;
    assert_eq!(rule["context"], json!({"from": "members", "peers": true}));
    assert_eq!((&rule["commands"], &rule["prompt"]), (&json!(["new"]), &json!("Q")));
}

#[test]
fn an_entry_is_found_by_id_then_name_then_wildcard() {
    let channels =
        "discord:channel:7: { agent: a }, discord:channel:5: { agent: b }, name:Café FR: { agent: c }, '*': {}";
    let chats = format!("name:acme: {{ agent: all, channels: {{ {channels} }} }}, '*': {{ agent: reader }}");
    let policy = policy(&discord(&format!("match_names: true, default: {{ engage: always }}, chats: {{ {chats} }}")));
    let at = |place: &str| decided(&policy, OWNER, &format!("chat: {{ id: discord:guild:4, name: ACME! }}, {place}"));
    assert_eq!(at("channel: { id: discord:channel:5 }, thread: { id: discord:channel:7 }"), "answer/a");
    assert_eq!(at("channel: { id: discord:channel:5, name: caf-fr }, thread: { id: discord:channel:8 }"), "answer/b");
    assert_eq!(at("channel: { id: discord:channel:6, name: café-fr }"), "answer/c");
    assert_eq!(at("channel: { id: discord:channel:6 }"), "answer/all");
    assert_eq!(decided(&policy, OWNER, HERE), "answer/reader");
    assert_eq!(decided(&policy, OWNER, "chat: { id: discord:group-dms }"), "ignore/not_served");
}

#[test]
fn a_telegram_message_without_a_topic_is_in_the_first() {
    let policy = policy(&telegram("chats: { tg:chat:-4: { agent: a, engage: always, channels: { tg:topic:1: {} } } }"));
    assert_eq!(decided(&policy, "tg:user:1", "chat: { id: tg:chat:-4 }"), "answer/a");
    let in_topic = "chat: { id: tg:chat:-4 }, channel: { id: tg:topic:2 }";
    assert_eq!(decided(&policy, "tg:user:1", in_topic), "ignore/channel_not_listed");
}

#[test]
fn a_role_counts_only_where_the_event_lists_it_and_never_in_a_dm() {
    let fields = "default: { members: discord:role:6, engage: always }, dm: { agent: a }, chats: { '*': { agent: a } }";
    let (policy, holder) = (policy(&discord(fields)), "discord:user:3, roles: [discord:role:6]");
    assert_eq!(decided(&policy, holder, HERE), "answer/a");
    assert_eq!(decided(&policy, holder, ""), "ignore/stranger");
    assert_eq!(decided(&policy, "discord:user:3, roles: null", HERE), "ignore/stranger");
}

#[test]
fn a_grant_lists_its_holder_in_its_place_until_the_instant_that_it_expires() {
    let bot = discord("default: { members: listed, engage: always }, dm: { agent: a }, chats: { '*': { agent: a } }");
    let policy = policy(&format!("{bot}grants: [{{ to: {ANYONE}, in: discord:guild:4, expires: 2027-02-01 }}]"));
    assert_eq!(decided(&policy, ANYONE, &format!("{HERE}, at: 2027-01-31T23:59:59Z")), "answer/a");
    assert_eq!(decided(&policy, ANYONE, &format!("{HERE}, at: 2027-02-01T00:00:00Z")), "ignore/stranger");
    assert_eq!(decided(&policy, ANYONE, ""), "ignore/stranger");
}

#[test]
fn a_look_up_is_asked_for_only_where_it_matters_and_a_failed_one_is_a_no() {
    let policy = policy(&telegram("dm: { agent: a, members: [tg:user:2, member-of:tg:chat:-4] }"));
    let member = "facts: { member-of:tg:chat:-4: true }";
    assert_eq!(decided(&policy, "tg:user:3", member), "answer/a");
    assert_eq!(decided(&policy, "tg:user:3", ""), "ignore/stranger");
    assert_eq!(decided(&policy, "tg:chat:-5", member), "ignore/stranger");
    let wants = |sender| policy.decide(&event(sender, ""), now()).wants;
    assert_eq!(wants("tg:user:3"), [LookUp::MemberOf("tg:chat:-4".parse().unwrap())]);
    assert_eq!(wants("tg:user:2"), []);
}

#[test]
fn routes_rank_by_thread_channel_entry_and_file_order() {
    let policy = policy(&discord(
        "agent: diarist, default: { members: everyone, engage: always }, dm: { agent: reader },
  chats: { discord:guild:4: { agent: none, channels: { discord:channel:6: { agent: c }, '*': {} } } },
  routes: [{ for: discord:role:6, agent: all }, { channel: discord:channel:5, agent: b },
    { channel: discord:channel:7, agent: a }, { chat: dm, for: discord:user:2, agent: b }]",
    ));
    let holder = "discord:user:3, roles: [discord:role:6]";
    let channel = |id: u8| format!("chat: {{ id: discord:guild:4 }}, channel: {{ id: discord:channel:{id} }}");
    assert_eq!(decided(&policy, holder, &format!("{HERE}, thread: {{ id: discord:channel:7 }}")), "answer/a");
    assert_eq!(decided(&policy, holder, HERE), "answer/b");
    assert_eq!(decided(&policy, holder, &channel(6)), "answer/c");
    assert_eq!(decided(&policy, holder, &channel(8)), "answer/all");
    assert_eq!(decided(&policy, ANYONE, &channel(8)), "ignore/not_served");
    assert_eq!(decided(&policy, "discord:user:3, roles: null", &channel(8)), "ignore/lookup_failed");
    assert_eq!(decided(&policy, holder, "chat: { id: discord:guild:9 }"), "ignore/not_served");
    assert_eq!(
        [OWNER, LISTED, holder].map(|who| decided(&policy, who, "")),
        ["answer/diarist", "answer/b", "answer/reader"]
    );
}

#[test]
fn a_business_chat_admits_everyone_to_its_own_routes_with_no_commands() {
    let routed = policy(&telegram("dm: { agent: a }, routes: [{ chat: business, agent: b }]"));
    assert_eq!(decided(&routed, "tg:user:3", "business: true, turns_this_hour: 99"), "answer/b");
    assert_eq!(decided(&routed, "tg:user:3", "business: true, command: help"), "refuse/command_closed");
    assert_eq!(routed.explain(&event("tg:user:3", "business: true"), now()).rule["browser"], "off");
    assert_eq!(decided(&policy(&telegram("dm: { agent: a }")), "tg:user:3", "business: true"), "ignore/not_served");
}

#[test]
fn a_turn_needs_no_mention_but_keeps_to_the_limit() {
    let policy = guild("agent: a, members: everyone");
    let turn = |fields: &str| policy.decide_turn(&event(ANYONE, &format!("{HERE}, {fields}")), now()).outcome;
    assert_eq!(
        (turn("command: talk"), turn("command: talk, turns_this_hour: 30")),
        (Outcome::Answer, Outcome::Limited)
    );
}

#[test]
fn the_trace_names_the_level_and_line_that_decided() {
    let text =
        "bots:\n  n:\n    platform: discord\n    default:\n      members: listed\n    chats:\n      '*': { agent: a }";
    let trace = policy(text).explain(&event(ANYONE, HERE), now()).trace;
    let steps: Vec<_> = trace.iter().map(|step| (step.level.as_str(), step.line)).collect();
    assert_eq!(steps, [("chat", Some(12)), ("bot.default", Some(10)), ("engine", None)]);
    assert_eq!(trace[1].text, "discord:user:3 does not match `members` (listed).");
}

#[test]
fn a_failing_test_says_what_came_instead() {
    assert_eq!(Policy::compile(EVERYTHING).unwrap().run_tests(now()), []);
    let failures = Policy::compile(&EVERYTHING.replace("mode: ask", "mode: auto")).unwrap().run_tests(now());
    let said: Vec<_> = failures.iter().map(ToString::to_string).collect();
    assert_eq!(said, ["line 63: the test `a refund is put to the requester` fails: expected call `ask`, got `allow`"]);
}
