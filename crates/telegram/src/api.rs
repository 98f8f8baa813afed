//! Calls to the Bot API.
//!
//! Some requests are teloxide's payloads, but none takes its transport, which drops the status code, sleeps through server
//! errors and refuses a reply that lacks a field.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use postern_chat::{
    PlatformError, SendError,
    kit::{Transport, Undelivered, excerpt, read_answer, retry_after},
};
use postern_cluster::Cluster;
use reqwest012::Response;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::Url;

use crate::method::Method;

/// How much longer than a long poll its request may take.
const POLL_GRACE: Duration = Duration::from_secs(15);

/// Why a call gave no result.
#[derive(Debug)]
pub(crate) enum Failure {
    BadToken,
    SlowDown(Duration),
    /// The group is now the supergroup with this id.
    Moved(i64),
    Refused {
        status: u16,
        description: String,
    },
    /// It succeeded, but the reply is not what the method gives.
    Unreadable,
    Undelivered(Undelivered),
}

impl Failure {
    /// Whether Telegram called the request bad, in any of these lower-case words.
    pub(crate) fn says(&self, phrases: &[&str]) -> bool {
        let Self::Refused { status: 400, description } = self else { return false };
        let description = description.to_lowercase();
        phrases.iter().any(|phrase| description.contains(phrase))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    result: Value,
    error_code: Option<u16>,
    ok: Option<bool>,
    description: Option<String>,
    parameters: Option<Parameters>,
}

#[derive(Default, Deserialize)]
struct Parameters {
    retry_after: Option<f64>,
    migrate_to_chat_id: Option<i64>,
}

/// The Bot API, as one token sees it.
pub(crate) struct Api {
    transport: Arc<Transport>,
    token: SecretString,
    revoked: AtomicBool,
}

impl Api {
    pub(crate) fn new(transport: Arc<Transport>, token: &SecretString) -> Self {
        Self { transport, token: token.expose_secret().trim().into(), revoked: AtomicBool::new(false) }
    }

    pub(crate) fn cluster(&self) -> &dyn Cluster {
        &*self.transport.cluster
    }

    pub(crate) fn origin(&self) -> &str {
        self.transport.origin.as_str()
    }

    /// Makes one request. Once the token has been refused, it makes none.
    pub(crate) async fn call<M: Method, T: DeserializeOwned>(&self, method: &M) -> Result<T, Failure> {
        if self.revoked.load(Ordering::Relaxed) {
            return Err(Failure::BadToken);
        }
        let request = self.transport.client.post(self.url(None, &method.name()));
        let mut request = match method.form() {
            Some(form) => request.multipart(form),
            None => request.json(method),
        };
        if let Some(poll) = method.held_for() {
            request = request.timeout(poll + POLL_GRACE);
        }
        let response = request.send().await.map_err(|error| Failure::Undelivered(error.into()))?;
        let status = response.status().as_u16();
        // A proxy on the way says it in a header.
        let wait = response.headers().get("retry-after").and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        let body = read_answer(response).await;
        let reply = serde_json::from_slice(body.as_deref().unwrap_or_default()).unwrap_or_default();
        match (self.read(status, wait, reply), body) {
            (Err(Failure::Unreadable), Err(cause)) => Err(Failure::Undelivered(cause)),
            (outcome, _) => outcome,
        }
    }

    /// Starts to fetch the file at a path that `getFile` gave.
    pub(crate) async fn file(&self, path: &str) -> Result<Response, Undelivered> {
        Ok(self.transport.client.get(self.url(Some("file"), path)).send().await?)
    }

    /// Whatever `path` holds, it stays on the origin and below the token: `..` is dropped, and the rest escaped.
    fn url(&self, root: Option<&str>, path: &str) -> Url {
        let mut url = self.transport.origin.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.clear().extend(root).push(&format!("bot{}", self.token.expose_secret())).extend(path.split('/'));
        }
        url
    }

    fn read<T: DeserializeOwned>(&self, status: u16, wait: Option<f64>, reply: Reply) -> Result<T, Failure> {
        let status = if status == 200 && reply.ok == Some(false) { reply.error_code.unwrap_or(400) } else { status };
        let parameters = reply.parameters.unwrap_or_default();
        match (status, parameters.migrate_to_chat_id) {
            (200..300, _) => serde_json::from_value(reply.result).map_err(|_| Failure::Unreadable),
            (401, _) => {
                self.revoked.store(true, Ordering::Relaxed);
                Err(Failure::BadToken)
            }
            (429, _) => Err(Failure::SlowDown(retry_after(parameters.retry_after.or(wait)))),
            (500.., _) => Err(Failure::Undelivered(Undelivered::ServerError(status))),
            (_, Some(chat)) => Err(Failure::Moved(chat)),
            (_, None) => {
                let description = reply.description.unwrap_or_else(|| format!("status {status}"));
                Err(Failure::Refused { status, description: excerpt(&description, &self.token) })
            }
        }
    }
}

impl From<Failure> for PlatformError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::BadToken => Self::BadToken,
            Failure::SlowDown(wait) => Self::Unavailable(format!("it asked for a pause of {wait:.0?}")),
            Failure::Moved(chat) => Self::Refused(format!("the group has become the supergroup {chat}")),
            Failure::Refused { description, .. } => Self::Refused(description),
            Failure::Unreadable => Self::Unavailable("its answer could not be read".into()),
            Failure::Undelivered(undelivered) => undelivered.into(),
        }
    }
}

impl From<Failure> for SendError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::BadToken => Self::BadToken,
            Failure::SlowDown(_) => Self::RateLimited,
            Failure::Moved(chat) => Self::Refused(format!("the group has become the supergroup {chat}")),
            Failure::Refused { description, .. } => Self::Refused(description),
            Failure::Unreadable => Self::Unsure("its answer could not be read".into()),
            Failure::Undelivered(undelivered) => undelivered.into(),
        }
    }
}
