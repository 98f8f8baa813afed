use std::error::Error;

use reqwest::StatusCode;

use crate::{LARGEST_REPLY, LARGEST_STREAM};

/// Why a URL was refused or a request failed. It names at most the host, since the rest of a URL may be secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EgressError {
    #[error("the URL is not valid: {0}")]
    Malformed(url::ParseError),
    #[error("the URL must start with `https://` or `http://`")]
    Scheme,
    #[error("the URL must not hold a user name or password")]
    Credentials,
    #[error("`{0}` is not a public address; only the installation can allow it, with `POSTERN_ALLOW_PRIVATE_URLS`")]
    NotPublic(String),
    #[error("the connection to `{host}` failed: {cause}")]
    Connection { host: String, cause: String },
    #[error("`{0}` did not answer in time")]
    TimedOut(String),
    #[error("the reply is larger than {} MiB", LARGEST_REPLY >> 20)]
    TooLarge,
    #[error("the event stream is larger than {} MiB", LARGEST_STREAM >> 20)]
    StreamTooLarge,
    #[error("the event stream is not valid: {0}")]
    BadStream(String),
    #[error("the URL redirects ({0}), and redirects are not followed: give the final URL")]
    Redirect(StatusCode),
    #[error("the webhook answered {0}")]
    Refused(StatusCode),
    #[error("the webhook cannot be signed: {0}")]
    Signing(&'static str),
    #[error("the HTTP client could not be set up: {0}")]
    Setup(String),
}

/// Why a request got no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoReply {
    pub cause: EgressError,
    /// False only if the server surely did not act on the request.
    pub maybe_handled: bool,
}

impl From<NoReply> for EgressError {
    fn from(no_reply: NoReply) -> Self {
        no_reply.cause
    }
}

impl EgressError {
    pub(crate) fn from_transport(host: &str, error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = root_cause(&error);
        match cause.downcast_ref::<Self>() {
            Some(refusal) => refusal.clone(),
            None if error.is_timeout() && !error.is_connect() => Self::TimedOut(host.to_owned()),
            None => Self::Connection { host: host.to_owned(), cause: cause.to_string() },
        }
    }
}

pub(crate) fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}
