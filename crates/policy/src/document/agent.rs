use std::fmt;

use serde::Serialize;

use super::Located;
use crate::CapabilityPattern;

/// What answers: a model, its instructions, and what it may do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Agent {
    /// May be missing in a file, but not in a published policy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Located<Model>>,
    /// The model to try when the first one fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallback: Option<Located<Model>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    pub capabilities: Vec<CapabilityPattern>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
    pub memory: Memory,
}

/// A model at one of the tenant's providers, written `provider/model`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Model {
    pub provider: String,
    /// May itself hold slashes.
    pub name: String,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.provider, self.name)
    }
}

/// What an agent remembers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Memory {
    /// The line of memory that it writes, and reads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<String>,
    /// Further lines that it reads.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<String>,
    /// The document collections that it searches.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recall: Vec<String>,
}
