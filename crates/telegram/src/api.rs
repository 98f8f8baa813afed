//! Calls to the Bot API.
//!
//! The requests are teloxide's payloads, but not its transport, which drops the status code, sleeps through server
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
    kit::{Transport, Undelivered, excerpt, retry_after},
};
use postern_cluster::Cluster;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use teloxide::requests::Payload;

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
    pub(crate) async fn call<P: Payload + Serialize, T: DeserializeOwned>(&self, payload: &P) -> Result<T, Failure> {
        if self.revoked.load(Ordering::Relaxed) {
            return Err(Failure::BadToken);
        }
        let mut url = self.transport.origin.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.clear().push(&format!("bot{}", self.token.expose_secret())).push(&method_name::<P>());
        }
        let mut request = self.transport.client.post(url).json(payload);
        if let Some(poll) = payload.timeout_hint() {
            request = request.timeout(poll + POLL_GRACE);
        }
        let response = request.send().await.map_err(|error| Failure::Undelivered(error.into()))?;
        let status = response.status().as_u16();
        // A proxy on the way says it in a header.
        let wait = response.headers().get("retry-after").and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        self.read(status, wait, response.json().await.unwrap_or_default())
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

/// The name as Telegram documents it: teloxide capitalises it.
fn method_name<P: Payload>() -> String {
    let mut letters = P::NAME.chars();
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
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

/// What a call to `sendMessage` means for the message.
pub(crate) fn delivery(outcome: Result<(), Failure>) -> Result<(), SendError> {
    match outcome {
        Ok(()) | Err(Failure::Unreadable) => Ok(()),
        Err(Failure::BadToken) => Err(SendError::BadToken),
        Err(Failure::SlowDown(_)) => Err(SendError::RateLimited),
        Err(Failure::Moved(chat)) => Err(SendError::Refused(format!("the group has become the supergroup {chat}"))),
        Err(Failure::Refused { description, .. }) => Err(SendError::Refused(description)),
        Err(Failure::Undelivered(undelivered)) => Err(undelivered.into()),
    }
}
