use serde_json::Value;

use super::{CAPABILITY_PATTERNS, LEVEL, PLAIN, after, line, menu};
use crate::policy::Names;
use crate::policy::form::{Collection, Kind, Source, Spec, text};

const WHO: Source = Source::PEOPLE.or(Source::ROLES);
const PLACES: Source = Source::CHATS.or(Source::CHANNELS);
const IN: Spec = Spec::new("value.in", "Where", Kind::One(PLACES)).blank("Everywhere").hint("A role needs a place.");
const BOT: Spec = Spec::new("value.bot", "Bot", Kind::Menu(Source::BOTS)).blank("Every bot");

pub static GRANTS: Collection = Collection {
    key: "grants",
    title: "Grants",
    about: "Let a person or a role have the agent change things.",
    add: "Add a grant",
    none: "No grants yet.",
    fields: &[
        Spec::new("value.to", "Who", Kind::One(WHO)).required(),
        IN,
        Spec::new("value.level", "Up to", LEVEL).usually("\"read\""),
        Spec::new(
            "value.mode",
            "Who approves",
            menu(&[("review", "An owner"), ("ask", "They do, or an owner"), ("auto", "Nobody: it runs at once")]),
        )
        .usually("\"ask\""),
        BOT,
        Spec::new("value.expires", "Ends on", Kind::Date).hint("At the start of that day, in UTC."),
    ],
    describe: |names, item| {
        let field = |pointer| text(&item.value, pointer);
        let may = match field("/level") {
            "write" => "make changes",
            "destructive" => "make destructive changes",
            _ => "read",
        };
        let approval = match field("/mode") {
            "review" => "an owner approves",
            "auto" => "with no approval",
            _ => "on their own approval",
        };
        let until = after("until", field("/expires").get(..10).unwrap_or_default());
        (format!("{} may {may}", names.of(field("/to"))), line(&[scope(names, &item.value), approval.into(), until]))
    },
    ..PLAIN
};

pub static OVERRIDES: Collection = Collection {
    key: "overrides",
    title: "Overrides",
    about: "Exceptions to grants and rules. A denial holds for owners too.",
    add: "Add an override",
    none: "No overrides yet.",
    fields: &[
        Spec::new("value.to", "Who", Kind::One(Source::words(&[("everyone", "Everyone")]).or(WHO))).required(),
        Spec::new(
            "value.effect",
            "Effect",
            menu(&[("deny", "Deny"), ("ask", "Always ask"), ("allow", "Allow at once")]),
        )
        .required(),
        Spec::new("value.capability", "Capability", Kind::One(CAPABILITY_PATTERNS)).blank("Search"),
        Spec::new("value.level", "Or a whole level", LEVEL)
            .blank("None")
            .hint("Deny and ask also cover the levels above it, and allow those below."),
        IN,
        BOT,
    ],
    describe: |names, item| {
        let field = |pointer| text(&item.value, pointer);
        let (effect, reach) = match field("/effect") {
            "deny" => ("is denied", "above"),
            "ask" => ("is always asked about", "above"),
            _ => ("is allowed", "below"),
        };
        let subject = match field("/capability") {
            "" => format!("the level {} and {reach}", field("/level")),
            "*" => "every tool".to_owned(),
            capability => capability.to_owned(),
        };
        (format!("{} {effect} {subject}", names.of(field("/to"))), scope(names, &item.value))
    },
    ..PLAIN
};

pub const PROTECTED: &[Spec] = &[Spec::new("protected", "Protected", Kind::Many(WHO.or(PLACES)))
    .hint("No destructive tool touches these people, roles or places, even for an owner.")];

fn scope(names: Names, item: &Value) -> String {
    let place = match text(item, "/in") {
        "" => "Everywhere".to_owned(),
        place => format!("In {}", names.of(place)),
    };
    line(&[place, after("through", text(item, "/bot"))])
}
