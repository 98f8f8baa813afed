//! One client for the dashboard, the command line and the tests.

mod account;
mod activity;
mod bots;
mod connecting;
mod drafts;
mod hosting;
mod knowledge;
mod mcp;
mod policy;
mod sandbox;
mod settings;
mod staff;
mod tasks;
mod team;
mod transport;
mod usage;

use reqwest::{Method, Url};

use self::transport::Call;
use crate::ApiProblem;

/// A change made with the session cookie must carry this header, with any value. No other site's page can send it.
pub const CSRF_HEADER: &str = "x-postern-csrf";

/// A call that did not succeed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ClientError {
    /// The server refused.
    #[error("{}", .0.detail)]
    Problem(Box<ApiProblem>),
    #[error("`{0}` is not a server's address, like `https://postern.example.com`")]
    BadOrigin(String),
    #[error("the server could not be reached: {0}")]
    Unreachable(String),
    #[error("the server's answer could not be read: {0}")]
    Unreadable(String),
}

impl ClientError {
    /// The server's refusal, if that is what this is.
    pub fn problem(&self) -> Option<&ApiProblem> {
        match self {
            Self::Problem(problem) => Some(problem),
            _ => None,
        }
    }

    /// The refusal's stable code.
    pub fn code(&self) -> Option<&str> {
        self.problem().map(|problem| problem.code.as_str())
    }
}

type Result<T> = std::result::Result<T, ClientError>;

/// Calls one installation.
#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    origin: Url,
    token: Option<String>,
}

/// Calls under `/api/v1/tenants/{tenant}`.
#[derive(Clone)]
pub struct TenantClient {
    client: Client,
    tenant: String,
}

/// Calls under `/api/v1/staff`.
#[derive(Clone)]
pub struct StaffClient {
    client: Client,
}

impl Client {
    /// A client for a program, with an API token.
    pub fn with_token(origin: &str, token: &str) -> Result<Self> {
        Ok(Self { token: Some(token.to_owned()), ..Self::with_session(origin)? })
    }

    /// A client for a browser, which keeps the session's cookies. It renews the session when that runs out.
    pub fn with_session(origin: &str) -> Result<Self> {
        let url = Url::parse(origin).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let origin = url.ok_or_else(|| ClientError::BadOrigin(origin.to_owned()))?;
        let http = reqwest::Client::builder();
        // The server closes a connection after five idle seconds, and a request sent just then would fail.
        #[cfg(not(target_arch = "wasm32"))]
        let http = http.pool_idle_timeout(std::time::Duration::from_secs(2));
        Ok(Self { http: http.build().map_err(transport::unreachable)?, origin, token: None })
    }

    /// The calls of one tenant.
    pub fn tenant(&self, id: &str) -> TenantClient {
        TenantClient { client: self.clone(), tenant: id.to_owned() }
    }

    /// The staff's calls.
    pub fn staff(&self) -> StaffClient {
        StaffClient { client: self.clone() }
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.origin.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "v1"]).extend(path);
        }
        url
    }

    fn call(&self, method: Method, path: &[&str]) -> Call<'_> {
        Call::new(self, method, self.url(path))
    }
}

impl TenantClient {
    /// The tenant's id.
    pub fn id(&self) -> &str {
        &self.tenant
    }

    fn call(&self, method: Method, path: &[&str]) -> Call<'_> {
        self.client.call(method, &[&["tenants", self.id()], path].concat())
    }
}
