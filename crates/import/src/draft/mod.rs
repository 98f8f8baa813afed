//! The policy that an importer builds, and how it is written.

mod bot;
mod members;
mod names;
mod rule;

pub use bot::{Bot, Chat, Route};
use indexmap::IndexMap;
pub use members::Members;
pub use names::Names;
use postern_policy::{
    Id, Policy,
    document::Person,
    edit::{Edit, apply},
};
pub use rule::Rule;
use serde_json::{Map, Value, json};

use crate::{ImportError, input::Field};

/// The key that covers every chat or channel without an entry of its own.
pub const ANY: &str = "*";
/// What one question to the engine counts for against an import's limit.
pub const PROBE_WORK: usize = 1000;

#[derive(Default)]
pub struct Draft {
    /// The file that it comes from.
    pub origin: &'static str,
    pub people: IndexMap<Id, Person>,
    pub groups: Names<Members>,
    pub agents: Names<Map<String, Value>>,
    pub default: Rule,
    pub bots: Names<Bot>,
    pub grants: Vec<Value>,
    pub overrides: Vec<Value>,
    pub protected: Vec<Id>,
}

impl Draft {
    /// The policy's text, once it is known to compile.
    pub fn write(&self) -> Result<String, ImportError> {
        let (default, inherited) = self.default.below(&Rule::engine());
        let bots: Value = self.bots.iter().map(|(name, bot)| (name, bot.to_value(&inherited))).collect();
        let sections = [
            ("people", "Owners approve what agents do, and are admitted wherever a bot serves.", json!(self.people)),
            ("groups", "", json!(self.groups)),
            (
                "agents",
                "Each agent needs a `model` to be published, and can do only what its `capabilities` name.",
                json!(self.agents),
            ),
            ("default", "The rule that every bot starts from.", default.into()),
            ("bots", "A chat with no entry is not served. Under `channels`, a channel with no entry is closed.", bots),
            ("grants", "", json!(self.grants)),
            ("overrides", "", json!(self.overrides)),
            ("protected", "", json!(self.protected)),
        ];
        let mut text = format!("# Imported from {}.\nversion: 1\n", self.origin);
        for (key, comment, value) in sections.into_iter().filter(|(_, _, value)| !is_empty(value)) {
            let heading = if comment.is_empty() { format!("\n{key}:\n") } else { format!("\n# {comment}\n{key}:\n") };
            let edit = Edit::Set { path: vec![key.to_owned()], value: without_nulls(value) };
            text += &apply(&heading, &[edit]).map_err(|_| ImportError::TooMuch)?;
        }
        match Policy::compile(&text) {
            Ok(_) => Ok(text),
            Err(problems) => {
                Err(ImportError::Unfit(problems.into_iter().take(1).map(|problem| problem.message).collect()))
            }
        }
    }
}

/// Whether a chat's entry may hold this field, which comes from `source`. The engine is asked, as the limits are its own.
pub fn accepts(source: &Field<'_>, key: &str, value: Value) -> bool {
    let entry = json!({"agent": "none", key: value});
    let policy = json!({"version": 1, "bots": {"bot": {"platform": "discord", "chats": {ANY: entry}}}});
    source.spend(PROBE_WORK) && Policy::compile(&policy.to_string()).is_ok()
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(Map::is_empty) || value.as_array().is_some_and(Vec::is_empty)
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other,
    }
}
