//! One request to an endpoint.

use std::time::Duration;

use postern_egress::Egress;
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request};
use secrecy::ExposeSecret;
use serde_json::Value;

use crate::Endpoint;
use crate::failure::Failure;

impl Endpoint {
    pub(crate) fn key(&self) -> Option<&str> {
        self.api_key.as_ref().map(|key| key.expose_secret().trim()).filter(|key| !key.is_empty())
    }

    /// Posts `body` to `path`, or gets the list at `path` if there is no body.
    pub(crate) async fn call(
        &self,
        egress: &Egress,
        path: &str,
        body: Option<&Value>,
        timeout: Duration,
    ) -> Result<Value, Failure> {
        let egress = if self.trusted { &egress.trusting() } else { egress };
        let protocol = self.kind.protocol();
        let mut url = egress.check_url(&self.base_url)?;
        // People also paste the whole URL of a chat request.
        let base = url.path().trim_end_matches('/').trim_end_matches(protocol.chat_path());
        url.set_path(&format!("{}{}{path}", base.trim_end_matches(protocol.version()), protocol.version()));
        if body.is_none() {
            for (name, value) in protocol.whole_list() {
                url.query_pairs_mut().append_pair(name, value);
            }
        }

        let mut request = Request::new(if body.is_some() { Method::POST } else { Method::GET }, url);
        *request.timeout_mut() = Some(timeout);
        for (name, value) in protocol.headers(self.key()) {
            let mut value = HeaderValue::from_str(&value).ok().filter(|_| value.is_ascii()).ok_or(Failure::BadKey)?;
            value.set_sensitive(true);
            request.headers_mut().insert(name, value);
        }
        if let Some(body) = body {
            request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
            *request.body_mut() = Some(body.to_string().into());
        }

        let reply = egress.send(request).await?;
        match serde_json::from_slice::<Value>(&reply.body) {
            _ if !reply.status.is_success() => Err(Failure::refused(&reply, self.key())),
            // Routers report a failure of the provider behind them under a 200.
            Ok(json) if json.get("error").is_some_and(|error| !error.is_null()) => {
                Err(Failure::refused(&reply, self.key()))
            }
            parsed => parsed.map_err(|_| Failure::Unexpected("JSON")),
        }
    }
}
