//! Parses, checks, decides and compares policies, with no I/O and no clock.

mod capability;
mod condition;
mod decision;
pub mod document;
mod event;
mod id;
mod keyword;
mod problem;
pub mod yaml;

pub use capability::{Capability, CapabilityPattern, Gate, Level};
pub use decision::{Decision, Outcome, Reason, Step, Tier, Verdict};
pub use document::Document;
pub use event::{Call, Channel, Chat, Event, LookUp, OnBehalfOf, Sender, Target, TaskMode, Thread};
pub use id::{Id, IdError, Platform};
pub use keyword::Keyword;
pub use problem::{Problem, TestFailure, Warning};
