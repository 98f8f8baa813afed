//! The messages that the model is sent.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::ToolCall;
use crate::json::text;

/// One message that the model was sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// `system`, `user`, `assistant` or `tool`.
    pub role: String,
    pub text: String,
    /// The tools that an `assistant` message calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    /// How many images it holds.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub images: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Turn {
    /// Reads a `content` field: a string, or a list of parts in which images have the type `image_kind`.
    pub(super) fn read(role: &str, content: Option<&Value>, image_kind: &str) -> Self {
        let parts = content.and_then(Value::as_array).into_iter().flatten();
        let images = parts.clone().filter(|part| text(part, "/type") == image_kind).count();
        let texts = parts.filter_map(|part| part.get("text")).chain(content).filter_map(Value::as_str);
        Self { role: role.to_owned(), text: texts.collect::<Vec<_>>().join("\n"), calls: Vec::new(), images }
    }
}

/// The messages that the model has not answered yet.
pub fn unanswered(turns: &[Turn]) -> &[Turn] {
    turns.rsplit(|turn| turn.role == "assistant" || turn.role == "system").find(|run| !run.is_empty()).unwrap_or(&[])
}

/// The tools' results among them.
pub fn results(turns: &[Turn]) -> Vec<&str> {
    unanswered(turns).iter().filter(|turn| turn.role == "tool").map(|turn| turn.text.as_str()).collect()
}

/// The tool calls that have no result yet. Both APIs want each answered once, before the conversation goes on.
#[derive(Default)]
pub struct OpenCalls<'a>(Vec<&'a str>);

impl<'a> OpenCalls<'a> {
    pub fn answer(&mut self, id: &str) -> Result<(), &'static str> {
        let index = self.0.iter().position(|open| *open == id).ok_or("a tool's result answers no call before it")?;
        self.0.remove(index);
        Ok(())
    }

    /// Goes on to a message that makes these calls.
    pub fn advance(&mut self, calls: impl IntoIterator<Item = &'a Value>) -> Result<(), &'static str> {
        let unanswered = std::mem::replace(&mut self.0, calls.into_iter().map(|call| text(call, "/id")).collect());
        if unanswered.is_empty() { Ok(()) } else { Err("a tool call is not followed by its result") }
    }
}
