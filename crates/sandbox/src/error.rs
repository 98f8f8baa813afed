//! What can go wrong in starting or steering the sandbox.

use std::{io, net::SocketAddr, path::PathBuf};

/// A failure to start the sandbox, or a request that a world can't carry out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the sandbox cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("the API description `{path}` cannot be read: {cause}")]
    Spec { path: PathBuf, cause: io::Error },
    #[error("the sandbox has no {kind} named `{name}`")]
    Unknown { kind: &'static str, name: String },
    #[error("{0}")]
    Refused(String),
    #[error("the sandbox is full: all its {0} worlds are in use")]
    Full(usize),
    #[error("traffic did not match the API descriptions:\n{}", .0.join("\n"))]
    Violations(Vec<String>),
    #[error("gave up waiting for {0}")]
    Timeout(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Refuses with `reason` unless `condition` holds.
pub(crate) fn require(condition: bool, reason: impl Into<String>) -> Result<()> {
    if condition { Ok(()) } else { Err(Error::Refused(reason.into())) }
}
