//! How a request fails.

use postern_chat::{
    PlatformError, SendError,
    kit::{Undelivered, excerpt},
};
use secrecy::SecretString;
use serde::Deserialize;

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    BadToken,
    SlowDown,
    /// `code` is Discord's JSON error code, or 0.
    Refused {
        code: u32,
        message: String,
    },
    /// It succeeded, but the answer is not what the route gives.
    Unreadable,
    Undelivered(Undelivered),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    code: u32,
    message: Option<String>,
}

impl Failure {
    pub(super) fn new(status: u16, body: &[u8], token: &SecretString) -> Self {
        match status {
            401 => Self::BadToken,
            429 => Self::SlowDown,
            500.. => Undelivered::ServerError(status).into(),
            _ => {
                let ErrorBody { code, message } = serde_json::from_slice(body).unwrap_or_default();
                let message = message.map_or_else(|| format!("status {status}"), |words| excerpt(&words, token));
                Self::Refused { code, message }
            }
        }
    }

    /// A refusal of Postern's own.
    pub(crate) fn refused(message: &str) -> Self {
        Self::Refused { code: 0, message: message.to_owned() }
    }

    /// For a request that only leads up to a message, which therefore has not left.
    pub(crate) fn before_sending(self) -> Self {
        match self {
            Self::Undelivered(cause) => Undelivered::NeverLeft(cause.to_string()).into(),
            Self::Unreadable => Undelivered::NeverLeft("its answer could not be read".into()).into(),
            failure => failure,
        }
    }

    /// Whether asking again would give the same.
    pub(crate) fn is_final(&self) -> bool {
        !matches!(self, Self::SlowDown | Self::Undelivered(_))
    }
}

/// `None` where Discord will not tell, and an error where it might later.
pub(crate) fn unless_refused<T>(outcome: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match outcome {
        Err(Failure::Refused { .. } | Failure::Unreadable) => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl From<Undelivered> for Failure {
    fn from(undelivered: Undelivered) -> Self {
        Self::Undelivered(undelivered)
    }
}

impl From<Failure> for PlatformError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::BadToken => Self::BadToken,
            Failure::SlowDown => Self::Unavailable("it asked to slow down".into()),
            Failure::Refused { message, .. } => Self::Refused(message),
            Failure::Unreadable => Self::Refused("its answer could not be read".into()),
            Failure::Undelivered(undelivered) => undelivered.into(),
        }
    }
}

impl From<Failure> for SendError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::BadToken => Self::BadToken,
            Failure::SlowDown => Self::RateLimited,
            Failure::Refused { message, .. } => Self::Refused(message),
            Failure::Unreadable => Self::Unsure("its answer could not be read".into()),
            Failure::Undelivered(undelivered) => undelivered.into(),
        }
    }
}
