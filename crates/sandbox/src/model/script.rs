//! Answers that a test dictates.

use serde::{Deserialize, Serialize};
use tokio::sync::watch;

use super::{
    Turn,
    conversation::{results, unanswered},
};

/// How the model answers some requests. With no reply, tool call or status, it gives its usual answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    /// Applies only if the messages since the model's last one hold this text.
    pub when: Option<String>,
    /// Applies only after a tool's result that holds this text. `when` then also looks at the last user message.
    pub after_tool: Option<String>,
    /// Applies only to this model.
    pub model: Option<String>,
    pub reply: Option<String>,
    /// Without `after_tool`, a script with calls does not apply to a tool's result, so it can't loop.
    pub tool_calls: Vec<ToolCall>,
    /// Fails with this status.
    pub status: Option<u16>,
    pub delay_ms: u64,
    /// The pause between the pieces of a streamed answer.
    pub chunk_delay_ms: u64,
    /// Waits for [`World::release`](crate::World::release).
    pub hold: bool,
    /// How often it applies; for ever if absent.
    pub times: Option<u32>,
}

/// A tool that the model calls.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    pub name: String,
    pub arguments: serde_json::Value,
}

#[derive(Default)]
pub(crate) struct Scripts {
    scripts: Vec<Script>,
    pub released: watch::Sender<()>,
}

impl Script {
    fn applies(&self, model: &str, turns: &[Turn]) -> bool {
        let results = results(turns);
        let follows = match &self.after_tool {
            Some(wanted) => results.iter().any(|result| result.contains(wanted)),
            None => self.tool_calls.is_empty() || results.is_empty(),
        };
        let request = turns.iter().rfind(|turn| turn.role == "user").filter(|_| self.after_tool.is_some());
        let mut searched = unanswered(turns).iter().chain(request);
        follows
            && self.model.as_ref().is_none_or(|wanted| wanted == model)
            && self.when.as_ref().is_none_or(|wanted| searched.any(|turn| turn.text.contains(wanted)))
    }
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
        self.scripts.retain(|script| script.times != Some(0));
        let found = self.scripts.iter_mut().find(|script| script.applies(model, turns));
        found.map_or_else(Script::default, |script| {
            script.times = script.times.map(|times| times - 1);
            script.clone()
        })
    }
}
