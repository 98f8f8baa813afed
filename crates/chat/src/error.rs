//! How a platform fails. No message here holds a token.

/// A request that did not succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlatformError {
    #[error("the platform does not accept this token")]
    BadToken,
    #[error("the platform refused: {0}")]
    Refused(String),
    #[error("the platform could not be reached: {0}")]
    Unavailable(String),
}

/// A message that is not known to have arrived.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SendError {
    /// It did not arrive, and the next reservation waits for as long as the platform asked.
    #[error("the platform asked to slow down")]
    RateLimited,
    /// It did not arrive, and a later attempt may.
    #[error("the platform could not be reached: {0}")]
    NotSent(String),
    /// The platform answered with a fault of its own. The message may have arrived all the same.
    #[error("the platform is failing: {0}")]
    Failing(String),
    /// The request was cut or timed out.
    #[error("the platform did not confirm the message: {0}")]
    Unsure(String),
    #[error("the platform refused the message: {0}")]
    Refused(String),
    #[error("the platform does not accept this token")]
    BadToken,
}

/// An adapter that could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("a platform's address must be an origin such as `https://example.com`, with no path, query or user")]
    NotAnOrigin,
    #[error("the HTTP client could not be set up: {0}")]
    Client(String),
}
