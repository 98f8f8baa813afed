//! Answers that a test dictates.

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::Turn;

/// How the model answers some requests. With no reply, tool call or status, it gives its usual answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// Applies only if the messages since the model's last one hold this text.
    pub when: Option<String>,
    /// Applies only to this model.
    pub model: Option<String>,
    pub reply: Option<String>,
    /// A script with calls does not apply to a tool's result, so it can't loop.
    pub tool_calls: Vec<ToolCall>,
    /// Fails with this status.
    pub status: Option<u16>,
    pub delay_ms: u64,
    /// Waits for [`World::release`](crate::World::release).
    pub hold: bool,
    /// How often it applies; for ever if absent.
    pub times: Option<u32>,
}

/// A tool that the model calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub name: String,
    pub arguments: serde_json::Value,
}

#[derive(Default)]
pub(crate) struct Scripts {
    scripts: Vec<Script>,
    pub released: watch::Sender<()>,
}

/// The messages that the model has not answered yet.
pub fn unanswered(turns: &[Turn]) -> &[Turn] {
    turns.rsplit(|turn| turn.role == "assistant" || turn.role == "system").find(|run| !run.is_empty()).unwrap_or(&[])
}

impl Scripts {
    pub fn add(&mut self, script: Script) {
        self.scripts.push(script);
    }

    pub fn release(&mut self) {
        self.scripts.iter_mut().for_each(|script| script.hold = false);
        self.released.send_replace(());
    }

    /// Uses the oldest script that applies, or else the empty one.
    pub fn take(&mut self, model: &str, turns: &[Turn]) -> Script {
        let newest = unanswered(turns);
        self.scripts.retain(|script| script.times != Some(0));
        let found = self.scripts.iter_mut().find(|script| {
            script.model.as_ref().is_none_or(|wanted| wanted == model)
                && script.when.as_ref().is_none_or(|wanted| newest.iter().any(|turn| turn.text.contains(wanted)))
                && (script.tool_calls.is_empty() || newest.iter().all(|turn| turn.role != "tool"))
        });
        found.map_or_else(Script::default, |script| {
            script.times = script.times.map(|times| times - 1);
            script.clone()
        })
    }
}
