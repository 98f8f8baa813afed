//! What the forms say about each part of the policy.

pub mod agents;
pub mod bot;
pub mod hooks;
pub mod people;
pub mod tests;
pub mod tools;

use super::form::{Collection, Kind, Source, Spec, Words};

/// What every collection has unless it says otherwise.
const PLAIN: Collection = Collection {
    key: "",
    title: "",
    about: "",
    add: "",
    none: "",
    name: &[],
    fields: &[],
    overriding: (&[], &[]),
    ordered: false,
    describe: |_, item| (item.key.clone(), String::new()),
};

const KINDS_OF_PEOPLE: Words = &[("everyone", "Everyone"), ("listed", "Listed members"), ("owners", "Owners")];
const SELECTORS_BUT_GROUPS: Source =
    Source::words(KINDS_OF_PEOPLE).or(Source::PEOPLE).or(Source::ROLES).or(Source::LOOK_UPS);

pub const SELECTORS: Kind = Kind::Many(SELECTORS_BUT_GROUPS.or(Source::GROUPS));
pub const AGENT: Kind = Kind::Menu(Source::words(&[("none", "No agent")]).or(Source::AGENTS));
const CAPABILITY_PATTERNS: Source = Source::words(&[("*", "Every tool")]).or(Source::CAPABILITIES).or(Source::FAMILIES);
pub const CAPABILITIES: Kind = Kind::Many(CAPABILITY_PATTERNS);
pub const LEVEL: Kind = menu(&[("read", "Reading"), ("write", "Changes"), ("destructive", "Destructive changes")]);
pub const COMMANDS: Kind = Kind::Ticks(&[
    ("help", "/help"),
    ("talk", "/talk"),
    ("new", "/new"),
    ("clear", "/clear"),
    ("stop", "/stop"),
    ("steer", "/steer"),
    ("tasks", "/tasks"),
    ("memory", "/memory"),
    ("whoami", "/whoami"),
]);

/// The tenant's, a bot's or a chat's.
pub const BUDGET: &[Spec] = &[
    Spec::new("budget.tokens_per_day", "Tokens a day", Kind::Number).blank("No limit"),
    Spec::new("budget.tokens_per_month", "Tokens a month", Kind::Number).blank("No limit"),
];

/// A menu of fixed words.
pub const fn menu(words: Words) -> Kind {
    Kind::Menu(Source::words(words))
}

/// The parts that are not empty, in one line.
fn line(parts: &[String]) -> String {
    Vec::from_iter(parts.iter().map(String::as_str).filter(|part| !part.is_empty())).join(" · ")
}

/// `value` after `lead`, unless it is empty.
fn after(lead: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("{lead} {value}") }
}
