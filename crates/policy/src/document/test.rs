use serde::Serialize;

use super::Map;
use crate::Event;

/// An event, and what the policy must say about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Test {
    pub name: String,
    pub event: Event,
    pub expect: Expectation,
}

/// The words that some of a decision's `outcome`, `reason`, `tier`, `agent` and `call` must be; `None` expects null.
pub type Expectation = Map<&'static str, Option<String>>;
