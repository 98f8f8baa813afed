//! What holds for every text that is offered as a policy.

use chrono::{DateTime, Utc};
use postern_policy::{LiveFacts, Policy};

pub fn now() -> DateTime<Utc> {
    DateTime::from_timestamp_nanos(1_800_000_000_000_000_000)
}

/// It is refused with a place and a way out, or it can be examined and tested.
pub fn examine(text: &str) -> Option<Policy> {
    match Policy::compile(text) {
        Ok(policy) => {
            policy.doctor(&LiveFacts::default(), now());
            policy.run_tests(now());
            Some(policy)
        }
        Err(problems) => {
            let lines = 1..=text.split(['\n', '\r']).count() + 1;
            assert!(!problems.is_empty());
            for problem in problems {
                assert!(lines.contains(&(problem.line as usize)) && problem.help.is_some(), "{problem:?}");
            }
            None
        }
    }
}
