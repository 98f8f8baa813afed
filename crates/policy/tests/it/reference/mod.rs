//! The engine, with its indexes and short cuts, against a plain reading of the manual.

mod model;
mod samples;

use std::collections::BTreeSet;

use postern_policy::{Event, Keyword, Outcome, Policy, Reason, Verdict};
use serde_json::json;

use self::samples::Dice;
use crate::fixtures::now;

#[test]
fn the_engine_decides_as_the_manual_reads() {
    let mut dice = Dice::seeded(3);
    let mut seen = BTreeSet::new();
    for _ in 0..150 {
        let written = dice.policy();
        let policy = Policy::compile(&written.to_string()).unwrap();
        for _ in 0..80 {
            let event = dice.event();
            let ruling = policy.decide(&serde_json::from_value::<Event>(event.clone()).unwrap(), now());
            let found = json!([ruling.outcome, ruling.reason, ruling.agent, ruling.call]);
            assert_eq!(found, model::decide(&written, &event), "\n{written}\n{event}");
            seen.extend([ruling.outcome.as_str(), ruling.reason.map_or("", Reason::as_str)]);
            seen.extend(ruling.call.map(Verdict::as_str));
        }
    }
    let words = Outcome::ALL.iter().map(|word| word.as_str()).chain(Reason::ALL.iter().map(|word| word.as_str()));
    let unseen: Vec<_> =
        words.chain(Verdict::ALL.iter().map(|word| word.as_str())).filter(|word| !seen.contains(word)).collect();
    assert_eq!(unseen, [""; 0], "the samples never reach these");
}
