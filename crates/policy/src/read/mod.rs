//! Reads a YAML tree into a [`Document`], and reports everything that is wrong with it.
//!
//! A function that returns `None` has reported why. Reading goes on past errors, so a document is
//! only sound if nothing was reported.

mod agent;
mod bot;
mod event;
mod fields;
mod folding;
mod grant;
mod hook;
mod id;
mod policy;
mod regex;
mod scalar;
mod selector;
mod settings;
mod suggest;
mod test;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::regex::PatternTrial;
pub(crate) use self::{regex::Regexes, suggest::closest};
use crate::{
    Document, Event, Problem,
    document::{Condition, Located},
    yaml::{self, Node},
};

/// More than this are not listed: nobody reads them, and a huge broken file must fail quickly.
const MAX_PROBLEMS: usize = 1000;

type Names = IndexSet<String, FxBuildHasher>;

#[derive(Default)]
struct Reader {
    problems: Vec<Problem>,
    agents: Names,
    bots: Names,
    groups: Names,
    groups_with_names: Names,
    /// Every capability, and every `family:*`.
    capabilities: Names,
    regexes: Regexes,
    conditions: FxHashMap<String, Condition>,
    condition_bytes: usize,
}

/// Reads and validates a policy.
pub(crate) fn document(text: &str) -> Result<Document, Vec<Problem>> {
    Reader::run(text, Reader::policy)
}

impl Event {
    /// Reads an event from JSON or YAML. Unlike deserialising, this refuses unknown keys, and says where each fault is.
    pub fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        Reader::run(text, Reader::event)
    }
}

impl Reader {
    fn run<T>(text: &str, read: fn(&mut Self, &Node) -> Option<T>) -> Result<T, Vec<Problem>> {
        let mut reader = Self::default();
        let value = yaml::parse_past_duplicates(text, &mut reader.problems).and_then(|root| read(&mut reader, &root));
        let mut problems = reader.problems;
        problems.sort();
        // A fault in an anchor is met again at each alias.
        problems.dedup();
        problems.truncate(MAX_PROBLEMS);
        value.filter(|_| problems.is_empty()).ok_or(problems)
    }

    /// Whether reading on would add nothing to the list.
    fn has_given_up(&self) -> bool {
        self.problems.len() >= MAX_PROBLEMS
    }

    fn report(&mut self, node: &Node, message: impl Into<String>, help: impl Into<String>) {
        if !self.has_given_up() {
            self.problems.push(node.problem(message, help));
        }
    }

    fn refuse<T>(&mut self, node: &Node, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.report(node, message, help);
        None
    }
}

fn located<T>(node: &Node, value: T) -> Located<T> {
    Located { value, line: node.line, column: node.column }
}
