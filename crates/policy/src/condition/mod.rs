//! The conditions of hooks, written in CEL.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

/// A hook's `when`. Two are equal if their text is.
#[derive(Clone, Debug)]
pub struct Condition {
    source: String,
}

impl Condition {
    /// The condition as written.
    pub fn source(&self) -> &str {
        &self.source
    }
}

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Eq for Condition {}

impl Hash for Condition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}
