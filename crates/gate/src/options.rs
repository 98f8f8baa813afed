//! The options that may follow `/talk` and `/steer`.

use postern_chat::Message;
use postern_policy::TaskMode;
use serde::{Deserialize, Serialize};

/// How a request is to run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub approval_mode: Option<TaskMode>,
    /// The task to go on with.
    pub task_id: Option<String>,
    /// Only the requester sees any of it.
    pub ephemeral: bool,
    /// The task to go on with moves here.
    pub handoff: bool,
}

impl Options {
    /// A native command's options, or the leading `name:value` words of a typed one, which leave its text. A wrong
    /// value is an error, since going on would do in public, or unasked, what was meant to be private or approved.
    pub(crate) fn take_from(message: &mut Message, is_native: bool) -> Result<Self, &'static str> {
        let arguments = &message.extras.arguments;
        let is_new = message.event.command.as_deref() == Some("talk") && !arguments.contains_key("task_id");
        let mut options = Self { ephemeral: is_native && is_new, ..Self::default() };
        if is_native {
            arguments.iter().try_for_each(|(name, value)| options.set(name, value).map(drop))?;
            return options.checked();
        }
        let mut rest = message.body.trim_start();
        while let Some((name, after)) = rest.split_once(':') {
            let after = after.trim_start();
            let (value, after) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
            if !options.set(name, value)? {
                break;
            }
            rest = after.trim_start();
        }
        message.body = rest.to_owned();
        options.checked()
    }

    fn checked(self) -> Result<Self, &'static str> {
        if self.handoff && self.task_id.is_none() { Err("`handoff:true` needs a `task_id:`.") } else { Ok(self) }
    }

    /// False if there is no such option.
    fn set(&mut self, name: &str, value: &str) -> Result<bool, &'static str> {
        match (name.to_ascii_lowercase().as_str(), value.to_ascii_lowercase().as_str()) {
            ("approval_mode", "ask") => self.approval_mode = Some(TaskMode::Ask),
            ("approval_mode", "inherit") => self.approval_mode = Some(TaskMode::Inherit),
            ("approval_mode", _) => return Err("`approval_mode:` takes `ask` or `inherit`."),
            ("ephemeral", "true") => self.ephemeral = true,
            ("ephemeral", "false") => self.ephemeral = false,
            ("ephemeral", _) => return Err("`ephemeral:` takes `true` or `false`."),
            ("handoff", "true") => self.handoff = true,
            ("handoff", "false") => self.handoff = false,
            ("handoff", _) => return Err("`handoff:` takes `true` or `false`."),
            ("task_id", id) => self.task_id = Some(id.to_owned()),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
