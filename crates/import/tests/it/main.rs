#![cfg(test)]

mod files;
mod omnislash;
mod openclaw;
mod properties;
mod sophia;

use chrono::DateTime;
use postern_import::{Import, Source, import};
use postern_policy::{Decision, Policy};
use serde_json::{Value, json};

/// An import, to be judged by what its policy decides.
struct Imported {
    result: Import,
    policy: Policy,
}

impl Imported {
    fn new(source: Source, text: &str) -> Self {
        let result = import(source, text).unwrap();
        Self { policy: Policy::compile(&result.policy).unwrap(), result }
    }

    fn decide(&self, event: &Value) -> Decision {
        let now = DateTime::parse_from_rfc3339("2027-01-05T10:00:00Z").unwrap().to_utc();
        self.policy.explain(&serde_json::from_value(event.clone()).unwrap(), now)
    }

    /// The agent that answers, or else the outcome.
    fn answer(&self, event: &Value) -> String {
        let decision = self.decide(event);
        decision.agent.unwrap_or_else(|| decision.outcome.as_str().to_owned())
    }

    #[track_caller]
    fn notes(&self, key_end: &str, part: &str) {
        let notes = &self.result.notes;
        assert!(notes.iter().any(|note| note.key.ends_with(key_end) && note.message.contains(part)), "{notes:#?}");
    }
}

/// A direct message.
fn dm(bot: &str, sender: &str) -> Value {
    json!({"bot": bot, "sender": {"id": sender}, "text": "hi"})
}

/// A mention of the bot in a chat.
fn mention(bot: &str, sender: &str, chat: &str) -> Value {
    with(dm(bot, sender), json!({"chat": {"id": chat}, "mentions_bot": true}))
}

/// `base` with `more` merged into it.
fn with(mut base: Value, more: Value) -> Value {
    for (key, value) in more.as_object().unwrap() {
        base[key] = if base[key].is_object() { with(base[key].take(), value.clone()) } else { value.clone() };
    }
    base
}

fn unaddressed(event: Value) -> Value {
    with(event, json!({"mentions_bot": false}))
}
