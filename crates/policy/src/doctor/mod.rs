//! Warnings about what is valid, but probably not meant.
//!
//! A tenant's policy can be large, so every check takes time in proportion to its length.

mod audience;
pub(crate) mod contexts;
mod coverage;
mod entries;
mod exposure;
mod facts;
mod grants;
mod hooks;
mod live;
mod routes;
mod senders;
mod spot;

use chrono::{DateTime, Utc};
use rustc_hash::FxHashMap;

use self::{audience::Audiences, coverage::Coverage, spot::Spot};
pub use self::{
    contexts::KnownContexts,
    facts::{BotFacts, LiveFacts},
};
use crate::{Document, Warning};

/// Past this many of one kind, more teach nothing.
const MAX_OF_A_KIND: usize = 50;

/// The policy, and what is worked out once for all checks.
struct Patient<'p> {
    document: &'p Document,
    audiences: Audiences,
    spots: Vec<Spot<'p>>,
    coverage: Coverage,
}

/// The warnings so far, by their code.
#[derive(Default)]
struct Findings(FxHashMap<&'static str, Vec<Warning>>);

impl Findings {
    fn warn(&mut self, code: &'static str, line: u32, message: impl Into<String>, fix: impl Into<String>) {
        let of_kind = self.0.entry(code).or_default();
        let warning = Warning { code: code.to_owned(), message: message.into(), fix: fix.into(), line };
        // Each channel of a chat meets again what it inherits.
        if of_kind.len() < MAX_OF_A_KIND && !of_kind.contains(&warning) {
            of_kind.push(warning);
        }
    }
}

pub(crate) fn examine(document: &Document, facts: &LiveFacts, now: DateTime<Utc>) -> Vec<Warning> {
    let audiences = Audiences::new(document);
    let spots = spot::all(document, &audiences);
    let patient = Patient { document, coverage: Coverage::new(&spots), audiences, spots };
    let mut findings = Findings::default();
    senders::examine(&patient, &mut findings);
    entries::examine(&patient, &mut findings);
    routes::examine(&patient, &mut findings);
    exposure::examine(&patient, &mut findings);
    grants::examine(&patient, now, &mut findings);
    hooks::examine(&patient, now, &mut findings);
    live::examine(&patient, facts, &mut findings);
    vacuous_tests(document, &mut findings);
    let mut warnings: Vec<_> = findings.0.into_values().flatten().collect();
    warnings.sort_by(|one, other| (one.line, &one.code).cmp(&(other.line, &other.code)));
    warnings
}

/// An unknown bot ignores everyone, and an unknown capability is denied, so a slip makes a test of a refusal pass.
fn vacuous_tests(document: &Document, findings: &mut Findings) {
    for test in &document.tests {
        let capability = test.event.call.as_ref().map(|call| &call.capability);
        let unknown = match capability.filter(|name| document.capability(name).is_none()) {
            _ if !document.bots.contains_key(&test.event.bot) => format!("bot `{}`", test.event.bot),
            Some(name) => format!("capability `{name}`"),
            None => continue,
        };
        let message = format!("This test names the unknown {unknown}, so it is refused whatever the policy says.");
        findings.warn("test_shows_nothing", test.line, message, "Correct the name.");
    }
}
