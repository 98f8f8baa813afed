use chrono::{DateTime, Utc};
use postern_policy::{Event, Policy, Problem};

pub const EVERYTHING: &str = include_str!("everything.yaml");

/// Five lines, so the first of a test's own is line 6.
pub const HEAD: &str = r#"version: 1
people: { discord:user:1: { tier: owner }, tg:user:1: { tier: owner }, discord:user:2: { tier: member },
  discord:user:8: { tier: stranger }, discord:user:9: { tier: blocked } }
agents: { a: { capabilities: [messages:*] }, b: {}, c: {}, all: { capabilities: ["*"] },
  diarist: { memory: { write: diary } }, reader: { memory: { read: [diary] } } }
"#;

pub fn now() -> DateTime<Utc> {
    "2027-01-05T10:00:00Z".parse().unwrap()
}

/// The policy that is [`HEAD`] and then `rest`.
#[track_caller]
pub fn policy(rest: &str) -> Policy {
    Policy::compile(&format!("{HEAD}{rest}")).unwrap()
}

/// A policy's line for the Discord bot `n`.
pub fn discord(fields: &str) -> String {
    format!("bots: {{ n: {{ platform: discord, {fields} }} }}\n")
}

/// A policy's line for the Telegram bot `n`.
pub fn telegram(fields: &str) -> String {
    format!("bots: {{ n: {{ platform: telegram, {fields} }} }}\n")
}

/// An event for the bot `n`. `sender` is an id, and maybe further fields.
#[track_caller]
pub fn event(sender: &str, fields: &str) -> Event {
    Event::parse(&format!("{{ bot: n, sender: {{ id: {sender} }}, {fields} }}")).unwrap()
}

/// The outcome with its reason or agent, like `ignore/stranger` or `answer/a`.
#[track_caller]
pub fn decided(policy: &Policy, sender: &str, fields: &str) -> String {
    let decision = policy.explain(&event(sender, fields), now());
    let detail = decision.reason.map(|reason| reason.to_string()).or(decision.agent);
    detail.map_or(decision.outcome.to_string(), |detail| format!("{}/{detail}", decision.outcome))
}

#[track_caller]
pub fn only_problem(text: &str) -> Problem {
    let mut problems = Policy::compile(text).map(drop).expect_err(text);
    assert_eq!(problems.len(), 1, "{problems:#?}");
    problems.remove(0)
}

/// Asserts that `text` has one problem, whose message or help holds `words`.
#[track_caller]
pub fn refused(text: &str, words: &str) {
    let problem = only_problem(text).to_string();
    assert!(problem.contains(words), "{words:?} is not in {problem:?}");
}
