//! Warnings about what is valid, but probably not meant.

mod facts;

use chrono::{DateTime, Utc};

pub use self::facts::{BotFacts, LiveFacts};
use crate::{Document, Warning};

pub(crate) fn examine(document: &Document, _facts: &LiveFacts, now: DateTime<Utc>) -> Vec<Warning> {
    let expired = document.grants.iter().filter(|grant| !grant.holds_at(now));
    expired
        .map(|grant| Warning {
            code: "grant_expired".to_owned(),
            message: format!("The grant to {} has expired.", grant.to),
            fix: "Remove it, or give it a later `expires`.".to_owned(),
            line: grant.line,
        })
        .collect()
}
