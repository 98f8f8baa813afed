//! What an agent is given for one step, and what it gives back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// All that an agent is told for one step.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub system: String,
    /// The conversation before this task, oldest first. It gives way first when the prompt is too long.
    pub earlier: Vec<Entry>,
    /// The request, and the task's steps so far. Each call is followed by its result.
    pub task: Vec<Entry>,
    pub tools: Vec<ToolSpec>,
    /// Names the step: the same when it is tried again.
    pub id: String,
    /// Facts about the turn, as an object. Only a webhook agent is sent them.
    pub turn: Value,
}

/// One message in a prompt.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    User { text: String, images: Vec<Image> },
    Assistant { text: String, calls: Vec<ToolCall> },
    Result { call_id: String, text: String, failed: bool },
}

/// A PNG, JPEG, GIF or WebP image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub media_type: String,
    pub bytes: Arc<[u8]>,
}

/// A tool as it is offered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Value,
}

/// An agent's wish to run a tool. None of it is to be trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Never empty, and unique in its step.
    pub id: String,
    pub name: String,
    /// An object; or, as a string, whatever the model wrote if that was no JSON.
    pub arguments: Value,
}

/// What an agent did in one step: it has text, calls or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// Read and written, by every model that was asked; an estimate where an endpoint gave no count.
    pub tokens: u64,
    /// The name of the model that answered.
    pub model: String,
    /// Why each model before it did not, and why any model was asked without tools.
    pub failures: Vec<String>,
}
