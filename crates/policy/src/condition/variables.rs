//! The variables that conditions see. What an event lacks is empty.

use std::{collections::HashMap, sync::LazyLock};

use serde_json::{Value, json};

use super::{Scope, cost::Size};
use crate::document::Settings;

const SMALL: Size = Size::SMALL;
const NAME: Size = Size::scalar(8);
/// Room for the longest message that either platform carries.
const TEXT: Size = Size::scalar(256);
const NAMES: Size = Size::list(100, 8);
/// Discord's limit on a guild's roles.
const ROLES: Size = Size::list(250, 1);

/// A variable, or a field of one.
#[derive(Debug)]
pub(super) struct Variable {
    pub root: &'static str,
    pub field: Option<&'static str>,
    /// A larger value is an error, so that the cost found at validation holds.
    pub size: Size,
    read: fn(&Scope<'_>, &'static str) -> Value,
}

pub(super) static VARIABLES: LazyLock<Vec<Variable>> = LazyLock::new(|| {
    let variable = |path: &'static str, size, read| {
        let (root, field) = path.split_once('.').map_or((path, None), |(root, field)| (root, Some(field)));
        Variable { root, field, size, read }
    };
    let of_event = [
        variable("bot", NAME, |s, _| json!(s.event.bot)),
        variable("dm", SMALL, |s, _| json!(s.event.is_dm())),
        variable("tier", SMALL, |s, _| json!(s.tier)),
        // JSON has no times; `Variable::value` fills these two in.
        variable("now", SMALL, |_, _| Value::Null),
        variable("at", SMALL, |_, _| Value::Null),
        variable("chat.id", SMALL, |s, _| json!(s.event.chat.as_ref().map(|chat| chat.id))),
        variable("chat.name", NAME, |s, _| json!(s.event.chat.as_ref().map(|chat| &chat.name))),
        variable("chat.added_by_owner", SMALL, |s, _| {
            json!(s.event.chat.as_ref().is_some_and(|chat| chat.added_by_owner))
        }),
        variable("channel.id", SMALL, |s, _| json!(s.event.channel.as_ref().map(|channel| channel.id))),
        variable("channel.name", NAME, |s, _| json!(s.event.channel.as_ref().map(|channel| &channel.name))),
        variable("thread.id", SMALL, |s, _| json!(s.event.thread.as_ref().map(|thread| thread.id))),
        variable("thread.opened_by_bot", SMALL, |s, _| json!(s.event.thread.as_ref().is_some_and(|t| t.opened_by_bot))),
        variable("sender.id", SMALL, |s, _| json!(s.event.sender.id)),
        variable("sender.name", NAME, |s, _| json!(s.event.sender.name)),
        variable("sender.bot", SMALL, |s, _| json!(s.event.sender.bot)),
        variable("sender.roles", ROLES, |s, _| json!(s.event.sender.roles.as_deref().unwrap_or_default())),
        variable("sender.status", SMALL, |s, _| json!(s.event.sender.status)),
        variable("sender.on_behalf_of", SMALL, |s, _| json!(s.event.sender.on_behalf_of)),
        variable("facts", NAMES, |s, _| json!(s.event.facts)),
        variable("text", TEXT, |s, _| json!(s.event.text)),
        variable("mentions_bot", SMALL, |s, _| json!(s.event.mentions_bot)),
        variable("replies_to_bot", SMALL, |s, _| json!(s.event.replies_to_bot)),
        variable("mentions_others", SMALL, |s, _| json!(s.event.mentions_others)),
        variable("command", NAME, |s, _| json!(s.event.command)),
        variable("press", SMALL, |s, _| json!(s.event.press)),
        variable("business", SMALL, |s, _| json!(s.event.business)),
        variable("turns_this_hour", SMALL, |s, _| json!(s.event.turns_this_hour)),
        variable("over_budget", SMALL, |s, _| json!(s.event.over_budget)),
        variable("message_id", SMALL, |s, _| json!(s.event.message_id)),
        variable("roster", NAMES, |s, _| json!(s.event.roster)),
        variable("call.capability", NAME, |s, _| json!(s.event.call.as_ref().map(|call| &call.capability))),
        variable("call.task_mode", SMALL, |s, _| json!(s.event.call.as_ref().map(|call| call.task_mode))),
        variable("call.targets", NAMES, |s, _| s.event.call.as_ref().map_or(json!([]), |call| json!(call.targets))),
        variable("call.loans", NAMES, |s, _| s.event.call.as_ref().map_or(json!([]), |call| json!(call.loans))),
    ];
    let of_rule = Settings::KEYS.iter().map(|key| {
        let size = match *key {
            "members" | "mention_patterns" | "commands" | "capabilities" | "contexts" => NAMES,
            "limit" | "context" => Size::list(2, 2),
            "prompt" | "decline" => TEXT,
            _ => NAME,
        };
        Variable { root: "rule", field: Some(key), size, read: |scope, key| scope.rule.field(key) }
    });
    of_event.into_iter().chain(of_rule).collect()
});

impl Variable {
    pub fn is_status(&self) -> bool {
        (self.root, self.field) == ("sender", Some("status"))
    }

    pub fn value(&self, scope: &Scope<'_>) -> Result<cel::Value, String> {
        if matches!(self.root, "now" | "at") {
            return Ok(cel::Value::Timestamp(scope.now.fixed_offset()));
        }
        let value = (self.read)(scope, self.field.unwrap_or_default());
        if !Size::of(&value).fits(self.size) {
            let path: Vec<_> = std::iter::once(self.root).chain(self.field).collect();
            return Err(format!("`{}` is too large for a condition to read", path.join(".")));
        }
        Ok(to_cel(value))
    }
}

fn to_cel(value: Value) -> cel::Value {
    match value {
        Value::Null => "".into(),
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.into_iter().map(to_cel).collect::<Vec<_>>().into(),
        Value::Object(entries) => {
            entries.into_iter().map(|(key, value)| (key, to_cel(value))).collect::<HashMap<_, _>>().into()
        }
    }
}
