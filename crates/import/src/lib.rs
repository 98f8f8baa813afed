//! Turns the settings of other gateways into a policy.
//!
//! What is sound is imported, what is not is closed, and each key that changed or was left out gets a note.

mod draft;
mod input;
mod omnislash;
mod openclaw;
mod sophia;

use std::fmt;

use postern_policy::yaml::MAX_BYTES;
use serde::{Deserialize, Serialize};

use crate::input::{Field, Report};

/// A gateway whose settings can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// An `openclaw.json`.
    OpenClaw,
    /// An `access.yaml`.
    Omnislash,
    /// A `settings.json`.
    Sophia,
}

/// A policy, and how it differs from the settings that it came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// YAML that compiles.
    pub policy: String,
    pub notes: Vec<Note>,
}

/// Something that was changed or left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Note {
    /// The source's key, as a path like `channels.discord.allowFrom[0]`.
    pub key: String,
    /// What became of it, and why.
    pub message: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.key, self.message)
    }
}

/// A file from which nothing can be imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    /// The file is past the size limit.
    #[error("the file is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// The file is not in its format, or is nested too deeply.
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
    /// The file has none of the source's sections.
    #[error("the file does not look like {0}")]
    Unrecognised(&'static str),
    /// The settings multiply out, through inheritance, to more than a policy can hold.
    #[error("the settings expand to more than a policy can hold")]
    TooMuch,
    /// The result is past one of a policy's own limits.
    #[error("the settings do not fit in a policy: {0}")]
    Unfit(String),
}

/// Imports the text of a settings file. It reads no other file and no environment variable.
pub fn import(source: Source, text: &str) -> Result<Import, ImportError> {
    let (settings, translate): (_, fn(&Field<'_>) -> _) = match source {
        _ if text.len() > MAX_BYTES => return Err(ImportError::TooLarge),
        Source::OpenClaw => (input::json5(text)?, openclaw::translate),
        Source::Omnislash => (input::yaml(text)?, omnislash::translate),
        Source::Sophia => (input::json5(text)?, sophia::translate),
    };
    let settings = input::without_secrets(settings)?;
    let report = Report::default();
    let root = Field::root(&settings, &report);
    let draft = translate(&root)?;
    root.note_unread();
    let notes = report.finish()?;
    Ok(Import { policy: draft.write()?, notes })
}
