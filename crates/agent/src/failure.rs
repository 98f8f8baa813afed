//! What went wrong with one call, in the tenant's words, and whether to try again.

use std::time::Duration;

use postern_egress::{EgressError, Reply};
use reqwest::StatusCode;
use reqwest::header::RETRY_AFTER;
use serde_json::Value;

const LONGEST_QUOTE: usize = 300;

/// A person is waiting, so past this the fallback is the better bet.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Egress(#[from] EgressError),
    #[error("the API key holds a character that no key has; paste it again")]
    BadKey,
    #[error("the endpoint answered {status}{said}{}", advice(*.status))]
    Refused { status: StatusCode, said: String, retry_after: Option<Duration> },
    #[error("the endpoint's reply is not {0}; check the base URL and the kind")]
    Unexpected(&'static str),
    #[error("the answer was empty{said}")]
    Empty { said: String, tokens: u64 },
    #[error("no answer came within {} seconds", .0.as_secs())]
    TimedOut(Duration),
}

impl Failure {
    pub(crate) fn refused(reply: &Reply, key: Option<&str>) -> Self {
        let said = match serde_json::from_slice::<Value>(&reply.body) {
            Ok(json) => ["/error/message", "/error", "/message", "/detail"]
                .iter()
                .find_map(|path| json.pointer(path)?.as_str())
                .map(str::to_owned),
            // A proxy's HTML page says no more than its status.
            Err(_) => Some(String::from_utf8_lossy(&reply.body).into_owned()).filter(|text| !text.contains("</")),
        };
        // A date, or anything else that is not seconds, counts as too long to wait.
        let retry_after = reply.headers.get(RETRY_AFTER).map(|value| {
            let seconds = value.to_str().ok().and_then(|text| text.parse().ok());
            seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::MAX)
        });
        Self::Refused { status: reply.status, said: quote(said.as_deref(), key), retry_after }
    }

    /// What the call cost.
    pub(crate) fn tokens(&self) -> u64 {
        if let Self::Empty { tokens, .. } = self { *tokens } else { 0 }
    }

    /// How long to wait before another try, if one could help.
    pub(crate) fn retry_in(&self, backoff: Duration) -> Option<Duration> {
        match self {
            Self::Egress(EgressError::Connection { .. }) => Some(backoff),
            Self::Refused { status, retry_after, .. }
                if status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS =>
            {
                Some(retry_after.unwrap_or(backoff)).filter(|wait| *wait <= LONGEST_RETRY_AFTER)
            }
            _ => None,
        }
    }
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

fn advice(status: StatusCode) -> &'static str {
    match status {
        StatusCode::UNAUTHORIZED => " (check the API key)",
        StatusCode::NOT_FOUND => " (check the model's name and the base URL, which mostly ends in `/v1`)",
        _ => "",
    }
}
