use serde_json::Value;

use super::{CAPABILITIES, COMMANDS, PLAIN, line, menu};
use crate::policy::form::{Collection, Item, Kind, Spec, Words, text};
use crate::policy::{Names, rule};
use crate::words;

const fn when(examples: Words) -> Spec {
    Spec::new("value.when", "When", Kind::Condition(examples))
        .required()
        .hint("A condition in CEL. Pick an example, and change what is in quotes.")
}

pub static CHAT: Collection = Collection {
    key: "hooks.chat",
    title: "Chat hooks",
    about: "Change the rule of any chat that fits a condition, even one with no entry.",
    add: "Add a chat hook",
    none: "No chat hooks.",
    fields: &[when(&[
        ("chat.added_by_owner", "An owner added the bot"),
        (
            "chat.added_by_owner && chat.name.startsWith(\"[Client]\")",
            "An owner added it, and the chat's name starts with…",
        ),
        ("channel.name.startsWith(\"ticket-\")", "The channel's name starts with…"),
    ])],
    overriding: (&["set"], rule::OF_A_HOOK),
    ordered: true,
    describe,
    ..PLAIN
};

pub static SENDER: Collection = Collection {
    key: "hooks.sender",
    title: "Sender hooks",
    about: "Change what someone gets. They never touch an owner or a blocked person.",
    add: "Add a sender hook",
    none: "No sender hooks.",
    fields: &[
        when(&[
            (
                "tier == \"member\" && sender.status in [\"creator\", \"administrator\"]",
                "A member who administers the chat",
            ),
            ("sender.bot", "The sender is a bot"),
        ]),
        Spec::new(
            "value.tier",
            "Treat them as",
            menu(&[("member", "Member"), ("stranger", "Stranger"), ("blocked", "Blocked")]),
        )
        .blank("What they are"),
        Spec::new("value.add_commands", "Further commands", COMMANDS),
    ],
    overriding: (
        &[],
        &[&[
            Spec::new("commands", "Only these commands", COMMANDS),
            Spec::new("capabilities", "Only these tools", CAPABILITIES).blank("Search"),
        ]],
    ),
    ordered: true,
    describe,
    ..PLAIN
};

pub static ENGAGE: Collection = Collection {
    key: "hooks.engage",
    title: "Answer hooks",
    about: "Decide whether to answer, as for quiet hours or a keyword.",
    add: "Add an answer hook",
    none: "No answer hooks.",
    fields: &[
        when(&[
            ("now.getHours(\"Europe/Lisbon\") < 8", "It is before 8 in the morning"),
            ("now.getDayOfWeek(\"Europe/Lisbon\") in [0, 6]", "It is the weekend"),
            ("text.contains(\"refund\")", "The message contains…"),
        ]),
        Spec::new("value.engage", "Then", menu(&[("true", "Answer"), ("false", "Stay silent")])).required(),
        Spec::new("value.steer", "Extra instructions", Kind::Lines),
    ],
    ordered: true,
    describe,
    ..PLAIN
};

fn describe(names: Names, item: &Item) -> (String, String) {
    let effects = item.value.get("set").unwrap_or(&item.value).as_object().into_iter().flatten();
    let effects = effects.filter(|(key, _)| *key != "when").map(|(key, value)| match (key.as_str(), value) {
        ("engage", Value::Bool(answers)) => if *answers { "Answer" } else { "Stay silent" }.to_owned(),
        (_, Value::String(_) | Value::Array(_)) => format!("{}: {}", words::label(key), names.list(value)),
        _ => format!("{}: {value}", words::label(key)),
    });
    (format!("When {}", text(&item.value, "/when")), line(&Vec::from_iter(effects)))
}
