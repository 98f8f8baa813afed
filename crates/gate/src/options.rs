//! The options that may follow `/talk` and `/steer`.

use postern_policy::TaskMode;
use serde::{Deserialize, Serialize};

/// How a request is to run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub approval_mode: Option<TaskMode>,
    /// The task to go on with.
    pub task_id: Option<String>,
    /// Everything goes to the requester's DM.
    pub ephemeral: bool,
}

impl Options {
    /// Takes the leading `name:value` words off `text`. A wrong value is an error, since going on without it
    /// would do in public, or unasked, what was meant to be private or approved.
    pub(crate) fn take_from(text: &mut String) -> Result<Self, &'static str> {
        let mut options = Self::default();
        let mut rest = text.trim_start();
        while let Some((name, after)) = rest.split_once(':') {
            let after = after.trim_start();
            let (value, after) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
            match (name.to_ascii_lowercase().as_str(), value.to_ascii_lowercase().as_str()) {
                ("approval_mode", "ask") => options.approval_mode = Some(TaskMode::Ask),
                ("approval_mode", "inherit") => options.approval_mode = Some(TaskMode::Inherit),
                ("approval_mode", _) => return Err("`approval_mode:` takes `ask` or `inherit`."),
                ("ephemeral", "true") => options.ephemeral = true,
                ("ephemeral", "false") => options.ephemeral = false,
                ("ephemeral", _) => return Err("`ephemeral:` takes `true` or `false`."),
                ("task_id", id) => options.task_id = Some(id.to_owned()),
                _ => break,
            }
            rest = after.trim_start();
        }
        *text = rest.to_owned();
        Ok(options)
    }
}
