//! The one HTTP client for URLs that tenants give.
//!
//! It connects to public addresses only, follows no redirect, ignores proxy settings, and bounds time and size.

mod address;
mod error;
mod incoming;
#[cfg(test)]
mod tests;
mod webhook;

use std::net::IpAddr;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, Request, StatusCode, redirect};
use url::{Host, ParseError, Url};

use crate::address::{PublicResolver, is_public};
pub use crate::error::{EgressError, NoReply};
pub use crate::incoming::Incoming;

/// The most bytes of a reply that are read.
pub const LARGEST_REPLY: usize = 4 << 20;

/// The most bytes of an event stream that are read. A model wraps each token in some 300 of them.
pub const LARGEST_STREAM: usize = 32 << 20;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// Makes aws-lc-rs rustls's default provider, without which TLS clients panic. Later calls do nothing.
pub fn install_crypto() {
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
}

/// The guarded client. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Egress {
    allow_private: bool,
    // Two pools, so that a tenant's request never reuses a connection to a private address.
    guarded: Client,
    unguarded: Client,
}

/// A whole reply, of any status but a redirect.
#[derive(Debug)]
pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Egress {
    /// `allow_private` lifts the check of addresses, and nothing else. Fails on a system without root certificates.
    pub fn new(allow_private: bool) -> Result<Self, EgressError> {
        install_crypto();
        let builder = || {
            Client::builder()
                .no_proxy()
                .redirect(redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(DEFAULT_TIMEOUT)
                .user_agent(concat!("Postern/", env!("CARGO_PKG_VERSION")))
        };
        let failed = |error| EgressError::Setup(error::root_cause(&error).to_string());
        let guarded = builder().dns_resolver(PublicResolver).build().map_err(failed)?;
        Ok(Self { allow_private, guarded, unguarded: builder().build().map_err(failed)? })
    }

    /// The same client without the check of addresses, for a URL that the installation chose itself.
    pub fn trusting(&self) -> Self {
        Self { allow_private: true, ..self.clone() }
    }

    /// Parses a URL as it is saved, and refuses what can be refused without looking a name up.
    pub fn check_url(&self, text: &str) -> Result<Url, EgressError> {
        let url = Url::parse(text.trim()).map_err(|error| match error {
            ParseError::RelativeUrlWithoutBase => EgressError::Scheme,
            error => EgressError::Malformed(error),
        })?;
        self.guard(&url)?;
        match url.domain() {
            Some(name) if !self.allow_private && name.trim_end_matches('.').rsplit('.').next() == Some("localhost") => {
                Err(EgressError::NotPublic(name.to_owned()))
            }
            _ => Ok(url),
        }
    }

    /// Sends a request and reads its reply, within the request's own time-out or else 15 seconds.
    pub async fn send(&self, request: Request) -> Result<Reply, EgressError> {
        self.open(request).await?.whole().await
    }

    /// Sends a request and waits for the head of its reply. The time-out of [`Self::send`] covers the body too.
    pub async fn open(&self, request: Request) -> Result<Incoming, NoReply> {
        self.guard(request.url()).map_err(|cause| NoReply { cause, maybe_handled: false })?;
        let host = request.url().host_str().unwrap_or_default().to_owned();
        let client = if self.allow_private { &self.unguarded } else { &self.guarded };
        let response = client.execute(request).await.map_err(|error| NoReply {
            maybe_handled: !error.is_connect(),
            cause: EgressError::from_transport(&host, error),
        })?;
        let status = response.status();
        if status.is_redirection() {
            // These two ask for the same request elsewhere; the others may point at its result.
            let maybe_handled = !matches!(status, StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT);
            return Err(NoReply { cause: EgressError::Redirect(status), maybe_handled });
        }
        Ok(Incoming { host, response })
    }

    /// The resolver checks names, but never sees an address that is written out.
    fn guard(&self, url: &Url) -> Result<(), EgressError> {
        if !matches!(url.scheme(), "https" | "http") {
            return Err(EgressError::Scheme);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(EgressError::Credentials);
        }
        let address = match url.host() {
            Some(Host::Ipv4(address)) => IpAddr::from(address),
            Some(Host::Ipv6(address)) => IpAddr::from(address),
            _ => return Ok(()),
        };
        if self.allow_private || is_public(address) { Ok(()) } else { Err(EgressError::NotPublic(address.to_string())) }
    }
}
