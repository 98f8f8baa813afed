use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use regex_automata::meta::Regex;
use serde::{Serialize, Serializer};

/// Case-insensitive regular expressions that count as a mention.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    pub(crate) sources: Vec<String>,
    /// All of them in one automaton; absent if there are none.
    pub(crate) regex: Option<Arc<Regex>>,
}

impl Patterns {
    /// The patterns as written.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Whether any of them occurs in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

impl PartialEq for Patterns {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources
    }
}

impl Eq for Patterns {}

impl Hash for Patterns {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sources.hash(state);
    }
}

impl Serialize for Patterns {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sources.serialize(serializer)
    }
}
