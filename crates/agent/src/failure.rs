//! What went wrong with one call, in the tenant's words, and whether to try again.

use std::time::Duration;

use postern_egress::{EgressError, Reply};
use reqwest::StatusCode;
use reqwest::header::RETRY_AFTER;
use serde_json::Value;

use crate::{Endpoint, Kind};

const LONGEST_QUOTE: usize = 300;

/// A person is waiting, so past this the fallback is the better bet.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Egress(#[from] EgressError),
    #[error("the API key holds a character that no key has; paste it again")]
    BadKey,
    #[error("a webhook agent needs a signing secret")]
    NoSecret,
    #[error("the endpoint answered {status}{said}{advice}")]
    Refused { status: StatusCode, said: String, advice: &'static str, retry_after: Option<Duration> },
    #[error("the answer broke off{said}")]
    BrokeOff { said: String },
    #[error("the answer was cut short in a tool call{said}")]
    CutCall { said: String },
    #[error("the answer has a tool call without a name")]
    NamelessCall,
    #[error("the answer is larger than 4 MiB, or has more than 128 tool calls")]
    Oversized,
    #[error("the webhook's reply is not `{{text?, tool_calls?: [{{id?, name, arguments}}], tokens?}}`{said}")]
    BadReply { said: String },
    #[error("the endpoint's reply is not {0}; check the base URL and the kind")]
    Unexpected(&'static str),
    #[error("the answer was empty{said}")]
    Empty { said: String },
    #[error("no answer came within {} seconds", .0.as_secs())]
    TimedOut(Duration),
}

impl Failure {
    pub(crate) fn refused(reply: &Reply, endpoint: &Endpoint) -> Self {
        // A date, or anything else that is not seconds, counts as too long to wait.
        let retry_after = reply.headers.get(RETRY_AFTER).map(|value| {
            let seconds = value.to_str().ok().and_then(|text| text.parse().ok());
            seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::MAX)
        });
        let (said, advice) = (quote_body(&reply.body, endpoint.key()), advice(endpoint.kind, reply.status));
        Self::Refused { status: reply.status, said, advice, retry_after }
    }

    /// What a tenant may read of it. All of a confidential endpoint's failure goes to the staff's log instead.
    pub(crate) fn for_tenant(&self, endpoint: &Endpoint) -> String {
        if !endpoint.confidential {
            return self.to_string();
        }
        tracing::warn!(failure = %self, "the staff's model failed");
        let what = match self {
            Self::Refused { status, .. } => format!("answered {status}"),
            Self::TimedOut(_) => "did not answer in time".to_owned(),
            Self::Egress(_) => "could not be reached".to_owned(),
            _ => "gave no usable answer".to_owned(),
        };
        format!("the hosted model {what}; the staff's log has the cause")
    }

    /// How long to wait before another try, if one could help.
    pub(crate) fn retry_in(&self, backoff: Duration) -> Option<Duration> {
        match self {
            Self::Egress(EgressError::Connection { .. }) | Self::BrokeOff { .. } => Some(backoff),
            Self::Refused { status, retry_after, .. }
                if status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS =>
            {
                Some(retry_after.unwrap_or(backoff)).filter(|wait| *wait <= LONGEST_RETRY_AFTER)
            }
            _ => None,
        }
    }
}

/// Whether a reply or an event is an error, as routers send under a 200 when the provider behind them fails.
pub(crate) fn is_error(json: &Value) -> bool {
    json.get("error").is_some_and(|error| !error.is_null()) || json.get("object").is_some_and(|kind| kind == "error")
}

/// The [`quote`] of the message in an error's body.
pub(crate) fn quote_body(body: &[u8], key: Option<&str>) -> String {
    let said = match serde_json::from_slice::<Value>(body) {
        Ok(json) => ["/error/message", "/error", "/message", "/detail"]
            .iter()
            .find_map(|path| json.pointer(path)?.as_str())
            .map(str::to_owned),
        // A proxy's HTML page says no more than its status.
        Err(_) => Some(String::from_utf8_lossy(body).into_owned()).filter(|text| !text.contains("</")),
    };
    quote(said.as_deref(), key)
}

/// The endpoint's own words, to end a sentence with: one short line, without the key.
pub(crate) fn quote(said: Option<&str>, key: Option<&str>) -> String {
    let said = said.unwrap_or_default();
    // Before it is cut short, which could leave half a key.
    let said = key.map_or_else(|| said.to_owned(), |key| said.replace(key, "[key]"));
    let words: Vec<_> =
        said.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    let line: String = words.join(" ").chars().take(LONGEST_QUOTE).collect();
    if line.is_empty() { line } else { format!(": {line}") }
}

fn advice(kind: Kind, status: StatusCode) -> &'static str {
    match (kind, status) {
        (Kind::Webhook, StatusCode::UNAUTHORIZED) => " (check the signing secret)",
        (Kind::Webhook, StatusCode::NOT_FOUND) => " (check the URL)",
        (_, StatusCode::UNAUTHORIZED) => " (check the API key)",
        (_, StatusCode::NOT_FOUND) => " (check the model's name and the base URL, which mostly ends in `/v1`)",
        _ => "",
    }
}
