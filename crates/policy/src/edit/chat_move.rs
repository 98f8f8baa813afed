//! Finds where a policy uses a chat's id.

use serde_json::Value;

use super::EditError;
use crate::Id;

/// Fields that hold a person's words, in which an id means nothing.
const PROSE: [&str; 9] =
    ["contexts", "decline", "mention_patterns", "name", "note", "prompt", "steer", "text", "title"];
/// Maps whose keys are names that the tenant chose, and so no fields.
const NAMED: [&str; 3] = ["agents", "bots", "groups"];

pub(super) struct ChatMove {
    from: String,
    to: String,
}

impl ChatMove {
    pub fn new(from: Id, to: Id) -> Self {
        Self { from: from.to_string(), to: to.to_string() }
    }

    /// The text with the new id for the old, but not for a longer id that starts like it.
    pub fn apply(&self, text: &str) -> String {
        let mut parts = text.split(&self.from);
        let mut moved = parts.next().unwrap_or_default().to_owned();
        for rest in parts {
            moved.push_str(if rest.starts_with(|next: char| next.is_ascii_digit()) { &self.from } else { &self.to });
            moved.push_str(rest);
        }
        moved
    }

    /// Moves the id throughout a document.
    pub fn document(&self, document: &mut Value) -> Result<(), EditError> {
        for (key, section) in document.as_object_mut().into_iter().flatten() {
            self.value(section, NAMED.contains(&key.as_str()))?;
        }
        Ok(())
    }

    fn value(&self, value: &mut Value, named: bool) -> Result<(), EditError> {
        match value {
            Value::String(text) => *text = self.apply(text),
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.value(item, false))?,
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    if named || !PROSE.contains(&key.as_str()) {
                        self.value(&mut field, false)?;
                    }
                    let key = self.apply(&key);
                    if fields.insert(key.clone(), field).is_some() {
                        return Err(EditError::Exists(key));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
