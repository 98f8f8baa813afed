//! The conditions of hooks, written in CEL.

#[cfg(feature = "cel")]
mod check;
#[cfg(feature = "cel")]
mod cost;
#[cfg_attr(not(feature = "cel"), path = "unavailable.rs")]
mod program;
#[cfg(feature = "cel")]
mod variables;

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use chrono::{DateTime, Utc};

#[cfg(feature = "cel")]
pub(crate) use self::check::literal_text;
use self::program::Program;
use crate::{Event, LookUp, Rule, Tier, read::Regexes};

/// A hook's `when`. Two are equal if their text is.
#[derive(Clone, Debug)]
pub struct Condition {
    source: String,
    program: Arc<Program>,
}

/// What a condition sees.
#[cfg_attr(not(feature = "cel"), expect(dead_code, reason = "only conditions read it"))]
pub(crate) struct Scope<'a> {
    pub event: &'a Event,
    pub now: DateTime<Utc>,
    pub tier: Tier,
    pub rule: Rule<'a>,
}

/// Why a condition is refused, and the way out.
pub(crate) struct Fault {
    pub message: String,
    pub help: String,
}

impl Fault {
    fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into() }
    }
}

impl Condition {
    pub(crate) const MAX_CHARS: usize = 1024;

    pub(crate) fn compile(source: &str, regexes: &mut Regexes) -> Result<Self, Fault> {
        if source.chars().count() > Self::MAX_CHARS {
            let message = format!("this condition is longer than {} characters", Self::MAX_CHARS);
            return Err(Fault::new(message, "split it into several hooks"));
        }
        Ok(Self { source: source.to_owned(), program: Arc::new(Program::compile(source, regexes)?) })
    }

    /// The condition as written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The most steps that it can take.
    pub(crate) fn cost(&self) -> u64 {
        self.program.cost()
    }

    /// Whether it is true. The look-ups that the event lacks and that it hung on are added to `wants`.
    pub(crate) fn evaluate(&self, scope: &Scope<'_>, wants: &mut Vec<LookUp>) -> Result<bool, String> {
        self.program.evaluate(scope, wants)
    }

    /// The condition as parsed.
    #[cfg(feature = "cel")]
    pub(crate) fn expression(&self) -> &cel::IdedExpr {
        &self.program.written
    }

    /// A part of a parsed condition as a condition of its own, with no source text.
    #[cfg(feature = "cel")]
    pub(crate) fn from_part(part: &cel::IdedExpr) -> Option<Self> {
        let program = Program::new(part.clone(), &mut Regexes::default()).ok()?;
        Some(Self { source: String::new(), program: Arc::new(program) })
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
