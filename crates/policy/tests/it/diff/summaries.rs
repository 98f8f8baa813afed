use postern_policy::{Policy, edit};

use super::{checked, edited, opens, summaries};
use crate::fixtures::{HEAD, decided, discord, policy, telegram};

const ACME: &str = "discord:guild:1: { title: Acme, agent: all";

fn guild(fields: &str) -> String {
    discord(&format!("chats: {{ {ACME}, {fields} }} }}"))
}

#[test]
fn a_grant_names_the_role_the_deed_and_the_place() {
    let text = guild("members: everyone, capabilities: [channels:delete]") + "grants: [?]";
    let grant = "{ to: discord:role:5, in: discord:guild:1, level: destructive, expires: 2027-06-01T00:00:00Z }";
    opens(
        &text,
        "",
        grant,
        &[
            "In Acme (discord:guild:1), anyone with the role discord:role:5 can now have the agent delete channels on their own \
         approval. This holds until 2027-06-01 00:00 UTC.",
        ],
    );
    let example = edited(&text, "", grant).widenings.remove(0).example.unwrap();
    assert_eq!(example.sender.roles, Some(vec!["discord:role:5".parse().unwrap()]));
    assert_eq!(example.call.unwrap().capability, "channels:delete");
}

#[test]
fn a_later_expiry_widens_from_the_earlier_one_and_an_expired_grant_never() {
    let text = guild("members: everyone, capabilities: [messages:send]")
        + "grants: [{ to: discord:user:3, level: write, mode: auto, expires: ?-01-01T00:00:00Z }]";
    opens(
        &text,
        "2028",
        "2029",
        &["In Acme (discord:guild:1), discord:user:3 can now have the agent send messages without anyone's approval. \
         This holds from 2028-01-01 00:00 UTC until 2029-01-01 00:00 UTC."],
    );
    opens(&text, "2020", "2021", &[]);
}

#[test]
fn new_members_share_one_sentence() {
    opens(
        &guild("commands: [help], members: [?]"),
        "owners",
        "listed, discord:role:5, list:vip",
        &[
            "In Acme (discord:guild:1), discord:user:2, anyone with the role discord:role:5 and anyone on the list \"vip\" can now \
         get answers from the agent `all`; run /help.",
        ],
    );
}

#[test]
fn each_field_is_put_in_plain_words() {
    let cases = [
        (
            "engage: addressed",
            "engage: always",
            "anyone can now get answers from the agent `all` without mentioning the bot.",
        ),
        ("commands: []", "commands: [clear]", "anyone can now run /clear."),
        ("limit: {}", "limit: { turns_per_hour: 0 }", "anyone can now get any number of answers an hour (up from 30)."),
        ("context: {}", "context: { from: all }", "anyone can now have the agent read what strangers write there."),
        ("browser: off", "browser: owners", "anyone can now get widgets that owners may open in a browser."),
        (
            "budget: { tokens_per_day: 1000 }",
            "budget: { tokens_per_day: 2000 }",
            "anyone can now share 2,000 tokens a day (up from 1,000).",
        ),
        (
            "hear_bots: never",
            "hear_bots: mentioned",
            "any other bot can now get answers from the agent `all`; run /help, /talk, /new and 5 more commands.",
        ),
        (
            "mention_patterns: []",
            r"mention_patterns: ['\bnova\d+']",
            "anyone can now get answers from the agent `all` without mentioning the bot. This holds for messages like \"nova0\".",
        ),
    ];
    for (old, new, what) in cases {
        opens(&guild("members: everyone, ?"), old, new, &[&format!("In Acme (discord:guild:1), {what}")]);
    }
}

#[test]
fn a_narrowing_says_what_is_lost() {
    let found = edited(&guild("members: everyone, capabilities: [?]"), "messages:read, pins:read", "pins:read");
    assert_eq!(
        summaries(&found.narrowings),
        ["In Acme (discord:guild:1), anyone can no longer have the agent read messages."]
    );
}

#[test]
fn taking_a_restriction_away_widens() {
    let text = guild("members: owners") + "protected: [?]";
    let found = edited(&text, "discord:channel:7", "");
    assert_eq!(summaries(&found.widenings).len(), 1, "{found:#?}");
    assert!(found.widenings[0].summary.ends_with("This holds for actions aimed at discord:channel:7."), "{found:#?}");

    let text = guild("members: owners") + "overrides: [?]";
    opens(
        &text,
        "{ to: everyone, capability: channels:delete, effect: deny }",
        "",
        &["In Acme (discord:guild:1), owners can now have the agent delete channels on their own approval."],
    );
}

#[test]
fn the_order_of_routes_counts() {
    let text = discord(&format!("chats: {{ {ACME}, members: everyone }} }}, routes: [?]"));
    let [one, other] = ["{ for: discord:role:1, agent: b }", "{ for: discord:role:2, agent: c }"];
    let found = edited(&text, &format!("{one}, {other}"), &format!("{other}, {one}"));
    assert_eq!(found.widenings.len(), 1, "{found:#?}");
    assert!(found.widenings[0].summary.ends_with("can now talk to the agent `c` instead of `b`."), "{found:#?}");
    assert_eq!(found.widenings[0].example.as_ref().unwrap().sender.roles.as_ref().unwrap().len(), 2);
}

#[test]
fn a_business_route_opens_business_chats() {
    opens(
        &telegram("routes: [?]"),
        "",
        "{ chat: business, agent: b }",
        &["In business chats of n, anyone can now get answers from the agent `b`."],
    );
}

#[test]
fn the_first_channel_closes_the_others_and_the_fix_reopens_them() {
    let [old, new] = ["", "channels: { discord:channel:5: {} }"].map(|it| guild(&format!("members: everyone, {it}")));
    let found = checked(&policy(&old), &policy(&new));
    let [closure] = found.narrowings.as_slice() else { panic!("{found:#?}") };
    assert!(!found.widens && closure.example.is_some());
    assert!(closure.summary.contains("closes every other channel") && closure.summary.contains(r#""*""#));

    let fixed = edit::apply(&format!("{HEAD}{new}"), &closure.fix.as_ref().unwrap().edits).unwrap();
    let fixed = Policy::compile(&fixed).unwrap();
    let elsewhere = "chat: { id: discord:guild:1 }, channel: { id: discord:channel:6 }, mentions_bot: true";
    assert_eq!(decided(&fixed, "discord:user:3", elsewhere), "answer/all");
    assert_eq!(checked(&policy(&old), &fixed), Default::default());
}

#[test]
fn what_changes_no_decision_is_not_listed() {
    let same = [
        ("members: everyone, prompt: ?", "Be kind.", "Be brief."),
        ("members: [?]", "everyone, discord:role:1", "discord:role:2, everyone"),
        ("members: [?]", "listed", "discord:user:2"),
        ("members: [?]", "owners", "discord:user:9, discord:user:8, tg:user:5"),
        ("members: everyone, capabilities: [?]", "pins:*", "pins:read, pins:edit, audit:read"),
        ("members: owners, limit: { turns_per_hour: ? }", "1", "100"),
        ("enabled: false, members: ?", "owners", "everyone"),
    ];
    for (fields, old, new) in same {
        assert_eq!(edited(&guild(fields), old, new), Default::default(), "{fields}: {old} to {new}");
    }
}

#[test]
fn one_finding_does_not_hide_another_with_other_terms() {
    let count = |text: &str, old, new| edited(text, old, new).widenings.len();
    assert_eq!(count(&(guild("members: owners") + "protected: [?]"), "discord:channel:7, discord:channel:8", ""), 2);
    assert_eq!(count(&guild("members: everyone, mention_patterns: [?]"), "", "nova, robot"), 2);

    let text = guild("members: everyone, capabilities: [messages:send]") + "grants: [?]";
    let grants =
        "{ to: discord:user:3, level: write }, { to: discord:user:4, level: write, expires: 2028-01-01T00:00:00Z }";
    let found = edited(&text, "", grants);
    let is_open_ended = |summary: &&str| summary.contains("discord:user:3") && !summary.contains("until");
    assert!(summaries(&found.widenings).iter().any(is_open_ended), "{found:#?}");
}

#[test]
fn only_the_person_is_named_when_a_tier_settles_everything() {
    let text = |tier| format!("{}{}", HEAD.replace("tier: member", tier), guild("members: everyone"));
    let [member, owner, blocked] =
        ["tier: member", "tier: owner", "tier: blocked"].map(|it| Policy::compile(&text(it)).unwrap());
    let promoted = "discord:user:2 will be an owner, who can use every bot, run every command and approve anything.";
    assert_eq!(summaries(&checked(&member, &owner).widenings), [promoted]);
    assert_eq!(summaries(&checked(&member, &blocked).narrowings), ["discord:user:2 will be blocked everywhere."]);
}

#[test]
fn a_new_bot_opens_only_its_owners_commands() {
    opens(
        "?",
        "",
        &telegram(""),
        &["In every chat and DM of n, owners can now run /help, /talk, /new and 8 more commands."],
    );
}

#[test]
fn a_gain_that_needs_a_thread_says_so() {
    let found =
        edited(&guild("channels: { discord:channel:1: { members: everyone }, ? }"), "discord:channel:2: {}", "");
    let terms = "This holds only if discord:channel:2 is a thread in discord:channel:1.";
    assert!(found.widens && summaries(&found.widenings).iter().all(|it| it.ends_with(terms)), "{found:#?}");
}

#[test]
fn a_newly_served_chat_tells_its_open_terms_and_the_gravest_deeds_but_offers_no_fix() {
    let entry = "discord:guild:1: { agent: all, members: everyone, limit: { turns_per_hour: 0 }, context: { from: all }, \
        channels: { discord:channel:1: {} } }";
    let found = edited(&discord("gates: { moderation: true }, chats: { ? }"), "", entry);
    let [anyone, owners] = summaries(&found.widenings)[..] else { panic!("{found:#?}") };
    assert!(
        anyone.ends_with("no limit on answers an hour. The agent also reads what strangers write there."),
        "{anyone}"
    );
    assert!(owners.contains("widen the policy, ban people, delete channels and do"), "{owners}");
    assert!(found.narrowings.iter().all(|change| change.fix.is_none()));
}

#[test]
fn one_more_second_is_shown() {
    let text = guild("members: listed") + "grants: [{ to: discord:user:3, expires: 2028-01-01T00:00:0?Z }]";
    let summary = edited(&text, "0", "1").widenings.remove(0).summary;
    assert!(summary.ends_with("from 2028-01-01 00:00 UTC until 2028-01-01 00:00:01 UTC."), "{summary}");
}
