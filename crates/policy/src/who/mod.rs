//! Who is admitted where, and to what.

mod access;

use chrono::{DateTime, Utc};

pub use self::access::{Access, Admissions, Person, Place};
use crate::Policy;

/// Who is admitted at `place`, and to what.
pub fn at_place(_policy: &Policy, _place: &Place, _now: DateTime<Utc>) -> Admissions {
    Admissions { admitted: Vec::new(), truncated: true }
}

/// Where `person` is admitted, and to what.
pub fn for_person(_policy: &Policy, _person: &Person, _now: DateTime<Utc>) -> Admissions {
    Admissions { admitted: Vec::new(), truncated: true }
}
