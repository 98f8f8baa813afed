//! What an edit to a policy opens and closes.

mod change;

use chrono::{DateTime, Utc};

pub use self::change::{Change, Diff, Fix};
use crate::Policy;

/// What `new` opens and closes, compared with `old`, from `now` on.
pub fn diff(old: &Policy, new: &Policy, _now: DateTime<Utc>) -> Diff {
    if old.document() == new.document() {
        return Diff::default();
    }
    let summary = "This edit may widen access.".to_owned();
    let doubt = Change { summary, details: Vec::new(), example: None, certain: false, fix: None };
    Diff { widens: true, widenings: vec![doubt], narrowings: Vec::new() }
}
