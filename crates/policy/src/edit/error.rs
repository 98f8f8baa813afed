//! Why an edit was refused.

use super::MAX_EDITS;
use crate::yaml::MAX_DEPTH;

/// An edit that cannot be made. The text is then left as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    /// The text is not YAML that a policy may be written in.
    #[error("the policy cannot be read: {0}")]
    Unreadable(String),
    /// What the edit needs is absent.
    #[error("the policy has no `{0}`")]
    Missing(String),
    /// What the edit would add is present.
    #[error("the policy already has `{0}`")]
    Exists(String),
    /// The path is empty, or longer than a policy may be deep.
    #[error("a path needs from 1 to {MAX_DEPTH} keys")]
    PathLength,
    /// There are more edits than one call makes.
    #[error("at most {MAX_EDITS} edits can be made at once")]
    TooMany,
    /// The result could not be read, as when it is too large or too deep.
    #[error("the edit would leave a policy that cannot be read: {0}")]
    Spoils(String),
    /// The path goes on below a plain value.
    #[error("`{0}` is a single value, so it has no fields")]
    NoFields(String),
    /// The value is written once and used in several places.
    #[error("`{0}` is shared with another place through a YAML anchor, so change it in the text")]
    Shared(String),
    /// The change would not read back as intended.
    #[error("`{0}` is written in a way that this edit cannot keep, so change it in the text")]
    Layout(String),
}
