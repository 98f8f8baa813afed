//! Calls the sandbox's control API.

use std::time::Duration;

use actix_web::http::StatusCode;
use postern_api::{Sandbox, Transcript, Utterance};
use postern_policy::Platform;
use reqwest::{Client, Method, RequestBuilder};
use secrecy::SecretString;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::Value;
use url::Url;

use crate::error::{ApiError, Result};

const TIMEOUT: Duration = Duration::from_secs(15);

/// The installation's sandbox.
pub struct SandboxControl {
    http: Client,
    origin: Url,
}

/// One tenant's world. Its key and its tokens never leave the server.
pub(super) struct World<'a> {
    pub control: &'a SandboxControl,
    pub key: String,
}

#[derive(Deserialize)]
pub(super) struct Description {
    #[serde(flatten)]
    pub public: Sandbox,
    pub bots: Vec<DemoBot>,
    pub model: DemoModel,
}

#[derive(Deserialize)]
pub(super) struct DemoBot {
    pub platform: Platform,
    pub token: SecretString,
}

#[derive(Deserialize)]
pub(super) struct DemoModel {
    pub api_key: SecretString,
    pub names: Vec<String>,
}

/// An entry of a world's record.
#[derive(Deserialize)]
pub(super) struct Entry {
    pub seq: u64,
    #[serde(flatten)]
    pub event: Happening,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Happening {
    Told {
        person: String,
        text: String,
    },
    Form {
        person: String,
        title: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl SandboxControl {
    pub fn new(origin: Url) -> reqwest::Result<Self> {
        Ok(Self { http: Client::builder().no_proxy().timeout(TIMEOUT).build()?, origin })
    }
}

impl World<'_> {
    pub async fn describe(&self) -> Result<Description> {
        send(self.request(Method::PUT, &[])).await
    }

    pub async fn say(&self, utterance: &Utterance) -> Result<IgnoredAny> {
        send(self.request(Method::POST, &["messages"]).json(utterance)).await
    }

    pub async fn transcript(&self, place: &str) -> Result<Transcript> {
        send(self.request(Method::GET, &["places", place])).await
    }

    pub async fn change(&self, change: &Value) -> Result<IgnoredAny> {
        send(self.request(Method::POST, &["changes"]).json(change)).await
    }

    pub async fn record_after(&self, seq: u64) -> Result<Vec<Entry>> {
        send(self.request(Method::GET, &["record"]).query(&[("after", seq)])).await
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.control.origin.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.clear().extend(["control", "worlds", &self.key]).extend(path);
        }
        self.control.http.request(method, url)
    }
}

async fn send<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    let response = request.send().await.map_err(unavailable)?;
    let status = response.status();
    if status.is_success() {
        return response.json().await.map_err(unavailable);
    }
    let Refusal { error } = response.json().await.map_err(unavailable)?;
    Err(match status {
        reqwest::StatusCode::NOT_FOUND => ApiError::new(StatusCode::NOT_FOUND, "not_found", error),
        _ => ApiError::invalid("refused", error),
    })
}

fn unavailable(error: reqwest::Error) -> ApiError {
    // The URL holds the world's key.
    tracing::warn!(cause = ?error.without_url(), "the sandbox failed");
    ApiError::new(StatusCode::BAD_GATEWAY, "sandbox_unavailable", "the sandbox does not answer")
}
