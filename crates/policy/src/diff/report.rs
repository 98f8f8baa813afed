//! Collects what an edit does in one direction, within limits on work and on length.

use super::{Change, defaults::Kind, phrases::Details, replay::Direction, search::End};
use crate::who::{Meter, Set};

/// The most findings that are spelled out.
const MAX_FINDINGS: usize = 30;
/// The most steps for finding and confirming changes.
const SEARCH_STEPS: usize = 40_000_000;
/// The most steps for spelling findings out. Running out ends the list early, but leaves nothing in doubt.
const GROUPING_STEPS: usize = 2_500_000;
/// The most selectors and capabilities that are compared for all `default`s together.
const DEFAULTS_STEPS: usize = 10_000_000;

/// The widenings, or the narrowings, so far.
pub struct Report {
    pub direction: Direction,
    pub changes: Vec<Change>,
    /// What the changes' examples are about.
    pub shown: Vec<Kind>,
    /// The agents that the changes put to work.
    pub agents: Set<String>,
    /// The list is full, or the work is used up.
    pub is_closed: bool,
}

/// The work that one direction may take.
pub struct Allowance {
    pub search: Meter,
    pub grouping: Meter,
    pub defaults: Meter,
}

impl Allowance {
    pub fn new() -> Self {
        Self {
            search: Meter::new(SEARCH_STEPS),
            grouping: Meter::new(GROUPING_STEPS),
            defaults: Meter::new(DEFAULTS_STEPS),
        }
    }
}

impl Report {
    pub fn new(direction: Direction, changes: Vec<Change>) -> Self {
        Self { direction, changes, shown: Vec::new(), agents: Set::default(), is_closed: false }
    }

    /// How many more findings fit.
    pub fn room(&self) -> usize {
        MAX_FINDINGS.saturating_sub(self.changes.len())
    }

    /// Notes what the search of `bot` left open.
    pub fn end(&mut self, bot: &str, end: End) {
        let (does, may) = self.direction.pick(("opens", "may widen"), ("closes", "may narrow"));

        self.is_closed |= matches!(end, End::More(_));
        let change = match end {
            End::Complete => return,
            End::More(example) => Change {
                example: example.map(|event| *event),
                ..Change::certain(format!(
                    "This edit {does} more than is listed here. Make it in smaller steps to see all."
                ))
            },
            End::Unsure => Change::doubtful(format!(
                "This edit {may} access to {bot}: that depends on a hook's condition or a mention pattern, \
                 and no message was found that shows it."
            )),
            End::OutOfBudget => return self.give_up(),
        };
        self.changes.push(change);
    }

    /// Notes that the work allowed was not enough.
    pub fn give_up(&mut self) {
        let may = self.direction.pick("may widen", "may narrow");
        self.is_closed = true;
        self.changes.push(Change::doubtful(format!("This edit {may} access: it is too large to be checked in full.")));
    }

    /// Adds changes that have no example. However many there are, they take a bounded number of entries.
    pub fn add_unshown(&mut self, mut summaries: Vec<String>) {
        let rest = summaries.split_off(summaries.len().min(MAX_FINDINGS));
        self.changes.extend(summaries.into_iter().map(Change::certain));
        if !rest.is_empty() {
            let mut details = Details::default();
            let summary = details.shorten("Also", rest.into_iter(), |more| format!("{more} more changes like these."));
            self.changes.push(Change { details: details.0, ..Change::certain(summary) });
        }
    }
}
