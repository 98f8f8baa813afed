//! Parses, checks, decides and compares policies, with no I/O and no clock.

mod capability;
mod condition;
mod decide;
mod decision;
mod diff;
mod doctor;
pub mod document;
pub mod edit;
mod event;
mod id;
mod keyword;
pub mod ladder;
mod policy;
mod problem;
mod read;
mod rule;
pub mod who;
pub mod yaml;

pub use capability::{Capability, CapabilityPattern, Gate, Level};
pub use decide::Ruling;
pub use decision::{Decision, Outcome, Reason, Step, Tier, Verdict};
pub use diff::{Change, Diff, Fix, diff};
pub use doctor::{BotFacts, KnownContexts, LiveFacts};
pub use document::Document;
pub use event::{Call, Channel, Chat, Event, LookUp, OnBehalfOf, Sender, Target, TaskMode, Thread};
pub use id::{Id, IdError, Platform};
pub use keyword::Keyword;
pub use policy::{Policy, SCHEMA, STARTER};
pub use problem::{Problem, TestFailure, Warning};
pub use read::PatternTrial;
pub use rule::{BudgetScope, Rule};
