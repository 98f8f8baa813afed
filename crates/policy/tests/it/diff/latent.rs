use postern_policy::{Diff, Policy};

use super::{checked, summaries};

#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> Diff {
    let [old, new] =
        [old, new].map(|part| Policy::compile(&format!("version: 1\n{}", text.replace('?', part))).unwrap());
    checked(&old, &new)
}

#[test]
fn these_widen_though_no_event_shows_it() {
    let test = "{ name: shut, event: { bot: n, sender: { id: tg:user:5 } }, expect: { outcome: ignore } }";
    let bot = "bots: { n: { platform: telegram, ? } }";
    let cases = [
        ("people: { ? }", "tg:user:5: { tier: blocked }", "", "tg:user:5 will no longer be blocked"),
        ("people: { ? }", "tg:user:5: { tier: stranger }", "", "tg:user:5 will no longer be held to be a stranger"),
        ("people: { ? }", "", "tg:user:5: { tier: owner, note: Kim }", "tg:user:5 (Kim) will be an owner"),
        ("default: { ? }", "", "members: everyone", "`default` is more open in `members`"),
        (bot, "default: { engage: never }", "default: {}", "The `default` of n is more open in `engage`"),
        (bot, "budget: { tokens_per_month: 5 }", "budget: {}", "any number of tokens a month (up from 5)"),
        (bot, "approvals_chat: tg:chat:-1", "approvals_chat: tg:chat:-2", "go to tg:chat:-2 instead of tg:chat:-1"),
        ("budget: { tokens_per_day: ? }", "5", "6", "6 tokens a day (up from 5)"),
        ("agents: { a: { memory: { read: [?] } } }", "", "diary", "can now read the memory `diary`"),
        ("agents: { a: { memory: { recall: [?] } } }", "", "plans", "can now search the documents in `plans`"),
        ("agents: { a: { model: ?/m } }", "ours", "theirs", "goes to the provider `theirs`"),
        ("agents: { a: { model: ours/m, fallback: ?/n } }", "ours", "theirs", "also go to the provider `theirs`"),
        (&format!("{}\ntests: [?]", bot.replace('?', "")), test, "", "The test \"shut\" is removed"),
    ];
    for (text, old, new, words) in cases {
        let found = edited(text, old, new);
        assert!(matches!(summaries(&found.widenings)[..], [only] if only.contains(words)), "{words}: {found:#?}");
        assert!(found.widenings[0].certain && found.widenings[0].example.is_none());
    }
}

#[test]
fn these_never_widen() {
    let test = "bots: { n: { platform: telegram } }\n\
        tests: [{ name: ?, event: { bot: n, sender: { id: tg:user:5 } }, expect: { outcome: ignore } }]";
    let owner = "people: { tg:user:1: { tier: owner } }\nbots: { n: { platform: telegram, ? } }";
    let cases = [
        ("people: { tg:user:5: { tier: ? } }", "stranger", "blocked"),
        ("people: { tg:user:5: { tier: owner, note: ? } }", "a", "b"),
        ("agents: { a: { model: ours/?, prompt: ? } }", "small", "large"),
        ("agents: { a: { memory: { write: diary, read: [?] } } }", "", "diary"),
        ("default: { members: [?] }", "everyone", "tg:user:5"),
        ("budget: { tokens_per_day: ? }", "6", "5"),
        (owner, "", "approvals_chat: tg:user:1"),
        (test, "old", "new"),
    ];
    for (text, old, new) in cases {
        assert_eq!(summaries(&edited(text, old, new).widenings), [""; 0], "{text}");
    }
}

#[test]
fn a_lower_owner_moves_the_approvals() {
    let text = "people: { tg:user:5: { tier: owner }, tg:user:1: { tier: ? } }\nbots: { n: { platform: telegram } }";
    let found = edited(text, "owner", "member");
    assert_eq!(summaries(&found.widenings), ["Requests for approval from n now go to tg:user:5 instead of tg:user:1."]);
    assert!(found.narrowings[0].example.is_some());
}

#[test]
fn an_agent_that_replaces_another_shows_its_memory_and_provider() {
    let text = "agents: { s: { model: ours/m }, t: { model: theirs/m, memory: { read: [diary] } } }\n\
        bots: { n: { platform: telegram, dm: { agent: t, members: everyone } } }";
    let old =
        "agents: { s: { model: ours/m } }\nbots: { n: { platform: telegram, dm: { agent: s, members: everyone } } }";
    let all = summaries(&edited("?", old, text).widenings).concat();
    assert!(all.contains("read the memory `diary`") && all.contains("provider `theirs`"), "{all}");
    assert!(!edited("?", old, &text.replace("agent: t", "agent: s")).widens);
}
