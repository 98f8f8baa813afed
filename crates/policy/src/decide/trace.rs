//! The explanation of a decision, which costs nothing unless it is asked for.

use crate::{Step, document::Located, rule::Rung};

/// The part of the policy that decided a step.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    level: &'static str,
    line: Option<u32>,
}

impl Origin {
    pub const ENGINE: Self = Self { level: "engine", line: None };

    pub fn part(level: &'static str, line: Option<u32>) -> Self {
        Self { level, line }
    }

    pub fn rung(rung: Rung, line: u32) -> Self {
        Self { level: rung.as_str(), line: Some(line) }
    }

    /// The level that sets a field, else the engine.
    pub fn of<T>(set: Option<(Rung, &Located<T>)>) -> Self {
        set.map_or(Self::ENGINE, |(rung, value)| Self::rung(rung, value.line))
    }
}

/// The steps so far; `None` if nobody wants them.
pub(super) struct Trace(pub Option<Vec<Step>>);

impl Trace {
    pub fn note(&mut self, origin: Origin, text: impl FnOnce() -> String) {
        if let Some(steps) = &mut self.0 {
            steps.push(Step { text: text(), level: origin.level.to_owned(), line: origin.line });
        }
    }
}
