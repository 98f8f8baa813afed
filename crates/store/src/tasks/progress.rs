//! A task's steps, as they are stored. A later release must still read them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::sources::Sources;

/// How far a task has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub steps: Vec<Step>,
    /// The message that shows the answer while it is written.
    pub preview: Option<String>,
    /// What the request, the steps and their results came from.
    #[serde(skip_serializing_if = "Sources::is_empty")]
    pub sources: Sources,
    /// Those that it has deleted itself, at its requester's word. It goes on without them.
    #[serde(skip_serializing_if = "Sources::is_empty")]
    pub deleted: Sources,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub delegations: Vec<Delegation>,
}

/// A part of a task that its agent handed to another. That one's steps lie among the task's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delegation {
    /// The position of the call that gets the answer.
    pub call: usize,
    /// One of the policy's; `None` for a new one.
    pub agent: Option<String>,
    /// A new agent's prompt.
    pub instructions: String,
    /// All that a new agent may use.
    pub capabilities: Vec<String>,
    pub request: String,
    /// The index of its first step, once it has begun.
    pub from: Option<usize>,
    /// The index past its last step, once it has ended.
    pub to: Option<usize>,
}

/// One step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Step {
    Agent {
        text: String,
        calls: Vec<Call>,
    },
    /// The requester steered the task.
    Requester {
        text: String,
    },
}

/// One tool call, and what became of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The model's own id for it.
    pub id: String,
    pub tool: String,
    pub arguments: Value,
    pub state: CallState,
    /// What the model is told, once the call has ended.
    pub result: String,
    /// The last card that was raised for it.
    pub card: Option<String>,
    /// When its intent was saved.
    pub started_at: Option<i64>,
}

/// Where a call stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    /// It has not run, and may be waiting for a card.
    Pending,
    /// It has an intent and no receipt yet.
    Started,
    /// It may have happened.
    Unknown,
    Done,
    Failed,
    /// The policy, or the requester's own permissions, forbade it.
    Refused,
    /// Someone said no on its card.
    Denied,
    Expired,
    /// The task was steered before it ran.
    Skipped,
}

impl CallState {
    /// Whether the call has its result.
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Pending | Self::Started | Self::Unknown)
    }
}

impl Progress {
    /// Every call, oldest first.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().flat_map(|step| match step {
            Step::Agent { calls, .. } => calls.as_slice(),
            Step::Requester { .. } => &[],
        })
    }

    /// The call at a position among [`Progress::calls`].
    pub fn call_mut(&mut self, position: usize) -> Option<&mut Call> {
        let calls = self.steps.iter_mut().flat_map(|step| match step {
            Step::Agent { calls, .. } => calls.as_mut_slice(),
            Step::Requester { .. } => &mut [],
        });
        calls.into_iter().nth(position)
    }

    /// How many of the requester's additions are among the steps.
    pub fn steered(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Requester { .. })).count()
    }
}
