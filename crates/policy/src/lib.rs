//! Parses, checks, decides and compares policies, with no I/O and no clock.

mod id;

pub use id::{Id, IdError, Platform};
