use postern_policy::{Event, Policy, STARTER};

use crate::fixtures::{HEAD, discord, refused, telegram};

#[track_caller]
fn all_refused<const N: usize>(cases: [(String, &str); N]) {
    for (rest, words) in cases {
        refused(&format!("{HEAD}{rest}"), words);
    }
}

fn chat(fields: &str) -> String {
    discord(&format!("chats: {{ discord:guild:4: {{ agent: a, {fields} }} }}"))
}

#[test]
fn all_errors_come_at_once_in_the_order_of_the_text() {
    let text = "version: 1
agents: { support: {} }
bots:
  nova:
    platform: discord
    agent: suport
    dm: { membres: everyone, members: ['@kim'] }
    agent: support
peopel: {}
";
    let problems = Policy::compile(text).unwrap_err();
    let places: Vec<_> = problems.iter().map(|problem| (problem.line, problem.column)).collect();
    assert_eq!(places, [(6, 12), (7, 11), (7, 40), (8, 5), (9, 1)]);
    assert_eq!(problems[0].to_string(), "line 6, column 12: unknown agent `suport`; did you mean `support`?");
    assert_eq!(problems[3].to_string(), "line 8, column 5: duplicate key `agent`; merge it with the one on line 6");
}

#[test]
fn an_unknown_word_gets_a_guess() {
    all_refused([
        (chat("engag: always"), "did you mean `engage`?"),
        (chat("engage: allways"), "did you mean `always`?"),
        (chat("commands: [hlep]"), "did you mean `help`?"),
        (chat("capabilities: [messages:raed]"), "did you mean `messages:read`?"),
        (chat("capabilities: [mesages:*]"), "did you mean `messages:*`?"),
        (chat("capabilities: [messages]"), "did you mean `messages:*`?"),
        (chat("members: [group:staf]") + "groups: { staff: listed }", "did you mean `staff`?"),
        (chat("members: '*'"), "did you mean `everyone`?"),
        (chat("members: discrod:user:3"), "did you mean `discord:user:3`?"),
        (discord("gates: { moderaton: true }"), "did you mean `moderation`?"),
        (discord("") + "grants: [{ to: discord:user:3, bot: m }]", "unknown bot `m`"),
    ]);
}

#[test]
fn an_id_must_be_of_the_kind_that_its_place_takes() {
    all_refused([
        (chat("members: ['@kim']"), "is a username, not an id"),
        (chat("members: [@kim]"), "@username is not an id"),
        (chat("members: [1300000000000000123]"), "write `discord:user:1300000000000000123`"),
        (chat("members: [discord:user:1.3E+18]"), "was rounded"),
        (chat("members: [discord:channel:5]"), "`can-view:discord:channel:5`"),
        (chat("channels: { tg:topic:2: {} }"), "is on telegram, but this bot is on discord"),
        (chat("channels: { discord:guild:4: {} }"), "is not a channel"),
        (telegram("chats: { tg:chat:7001: { agent: a } }"), "is a private chat"),
        (telegram("chats: { tg:user:7001: { agent: a } }"), "is a private chat"),
        (telegram("chats: { discord:guild:4: { agent: a } }"), "move it to a discord bot"),
        (telegram("routes: [{ chat: discord:guild:4, agent: a }]"), "move it to a discord bot"),
        (telegram("approvals_chat: discord:channel:5"), "move it to a discord bot"),
        (discord("chats: { discord:guild:4: { agent: a }, Discord:Guild:04: { agent: b } }"), "duplicate key"),
    ]);
}

#[test]
fn a_field_at_the_wrong_level_is_told_where_to_go() {
    all_refused([
        (chat("pairing: true"), "move it under `dm`"),
        ("default: { decline: No. }".to_owned(), "move it under `dm`"),
        ("default: { agent: a }".to_owned(), "`agent` may not stand in a `default`"),
        (chat("channels: { '*': { title: T } }"), "move it to a chat's entry"),
        (chat("channels: { '*': { budget: {} } }"), "`budget` may not stand"),
        (discord("members: everyone"), "the bot's `default` or `dm`"),
        (discord("chats: { '*': {} }"), "needs `agent`"),
        (discord("token: x"), "a policy holds no secrets"),
    ]);
}

#[test]
fn what_could_be_misread_is_refused() {
    all_refused([
        (chat("members: []"), "is empty"),
        (chat("members: name:kim"), "needs `match_names`"),
        (chat("members: group:g") + "groups: { g: name:kim }", "needs `match_names`"),
        (discord("match_names: true, dm: { members: name:日本 }"), "none of the letters"),
        ("groups: { g: listed, h: group:g }".to_owned(), "cannot hold another group"),
        (chat("commands: [why]"), "for owners only"),
        (chat("limit: { turns_per_hour: -1 }"), "not a whole number"),
        (chat("mention_patterns: ['(?<=a)b']"), "look-around"),
        (chat(r#"mention_patterns: ["\bnova"]"#), "backspace"),
        (discord("hooks: { sender: [{ when: dm, tier: owner }] }"), "cannot make an owner"),
        ("capabilities: { messages:delete: read }".to_owned(), "is built in"),
        ("grants: [{ to: discord:role:6 }]".to_owned(), "needs `in`"),
        ("grants: [{ to: everyone }]".to_owned(), "cannot go to `everyone`"),
        ("grants: [{ to: discord:user:3, expires: }]".to_owned(), "a value is missing"),
        ("overrides: [{ to: everyone, effect: deny }]".to_owned(), "needs `capability` or `level`"),
        (
            "tests: [{ name: t, event: { bot: n, sender: { id: tg:user:3 } }, expect: {} }]".to_owned(),
            "expects nothing",
        ),
    ]);
}

#[test]
fn a_policy_needs_its_version_and_nothing_else() {
    assert_eq!(Policy::compile(STARTER).unwrap().document(), Policy::empty().document());
    refused("# nothing\n", "the policy is empty");
    refused("people: {}", "needs `version`");
    refused("version: 2", "unknown version");
}

#[test]
fn an_event_is_read_as_strictly() {
    let problems = Event::parse(r#"{"bot": "n", "sender": {"id": "tg:user:3"}, "mention_bot": true}"#).unwrap_err();
    assert_eq!(problems[0].help.as_deref(), Some("did you mean `mentions_bot`?"));
}
