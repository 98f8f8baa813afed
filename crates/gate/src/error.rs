//! How the gate's operations fail.

use postern_chat::PlatformError;
use postern_policy::{Diff, Problem, TestFailure, edit::EditError};
use postern_store::StoreError;

/// A result with a [`GateError`].
pub type Result<T, E = GateError> = std::result::Result<T, E>;

/// An operation that did not happen.
#[derive(Debug, thiserror::Error)]
pub enum GateError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Platform(#[from] PlatformError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("there is no such {0}")]
    NotFound(&'static str),
    /// The request makes no sense, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The tenant has all that the staff allow it.
    #[error("{0}")]
    Quota(String),
    #[error("the policy is not valid: {}", listed(.0))]
    Invalid(Vec<Problem>),
    #[error("the policy's tests fail: {}", listed(.0))]
    TestsFail(Vec<TestFailure>),
    #[error("the change widens access, and needs an explicit yes")]
    Widens(Box<Diff>),
    #[error("the policy has changed since; revision {head} is now in force")]
    Stale { head: i64 },
    /// This release can't compile the head revision, so it serves none of the tenant's bots.
    #[error("revision {0} of the policy does not compile")]
    Unreadable(i64),
    #[error("another change to this chat is still running")]
    Busy,
    #[error("an internal task failed")]
    Task(#[from] tokio::task::JoinError),
}

fn listed(items: &[impl ToString]) -> String {
    items.iter().take(3).map(ToString::to_string).collect::<Vec<_>>().join("; ")
}
