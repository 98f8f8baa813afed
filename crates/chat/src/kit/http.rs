//! The way to a platform's origin.

use std::{error::Error, iter, sync::Arc, time::Duration};

use postern_cluster::Cluster;
use reqwest012::{Client, redirect::Policy};
use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

use crate::{PlatformError, SendError, SetupError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
const LONGEST_EXCERPT: usize = 300;

/// What all the bots of one adapter share.
pub struct Transport {
    pub origin: Url,
    pub client: Client,
    pub cluster: Arc<dyn Cluster>,
}

impl Transport {
    /// A client for `origin` that follows no redirect, since that would take a token elsewhere.
    pub fn new(origin: Url, cluster: Arc<dyn Cluster>) -> Result<Self, SetupError> {
        let bare = format!("{}/", origin.origin().ascii_serialization());
        if !matches!(origin.scheme(), "http" | "https") || origin.as_str() != bare {
            return Err(SetupError::NotAnOrigin);
        }
        let mut client =
            Client::builder().redirect(Policy::none()).connect_timeout(CONNECT_TIMEOUT).timeout(REQUEST_TIMEOUT);
        if is_loopback(&origin) {
            client = client.no_proxy();
        }
        let client = client.build().map_err(|error| SetupError::Client(error.to_string()))?;
        Ok(Self { origin, client, cluster })
    }
}

/// Whether the URL names this machine.
pub fn is_loopback(origin: &Url) -> bool {
    origin.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// A request that got no verdict from the platform.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undelivered {
    #[error("{0}")]
    NeverLeft(String),
    #[error("{0}")]
    Unanswered(String),
    #[error("it answered with status {0}")]
    ServerError(u16),
}

impl From<reqwest012::Error> for Undelivered {
    fn from(error: reqwest012::Error) -> Self {
        // Telegram's URLs hold the token.
        let error = error.without_url();
        let cause = iter::successors(error.source(), |&cause| cause.source()).last().unwrap_or(&error).to_string();
        if error.is_connect() || error.is_builder() { Self::NeverLeft(cause) } else { Self::Unanswered(cause) }
    }
}

impl From<Undelivered> for PlatformError {
    fn from(undelivered: Undelivered) -> Self {
        Self::Unavailable(undelivered.to_string())
    }
}

impl From<Undelivered> for SendError {
    fn from(undelivered: Undelivered) -> Self {
        match undelivered {
            Undelivered::NeverLeft(cause) => Self::NotSent(cause),
            Undelivered::Unanswered(cause) => Self::Unsure(cause),
            Undelivered::ServerError(_) => Self::Failing(undelivered.to_string()),
        }
    }
}

/// A platform's words, cut short and without the token, which a proxy may echo.
pub fn excerpt(words: &str, token: &SecretString) -> String {
    let secret = token.expose_secret().rsplit([':', ' ']).next().unwrap_or_default();
    let words = if secret.is_empty() { words.to_owned() } else { words.replace(secret, "[token]") };
    words.chars().take(LONGEST_EXCERPT).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_hides_the_token_however_its_colon_is_written() {
        let token = SecretString::from("12:s3cret");
        assert_eq!(excerpt("no /bot12:s3cret or /bot12%3As3cret", &token), "no /bot12:[token] or /bot12%3A[token]");
    }
}
