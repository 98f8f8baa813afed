//! One request to an endpoint.

use std::collections::BTreeSet;

use postern_egress::{Egress, Incoming, Reply};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::anthropic::Anthropic;
use crate::failure::{Failure, is_error};
use crate::openai::OpenAi;
use crate::protocol::Protocol;
use crate::{Endpoint, Kind, LONGEST_ANSWER, LONGEST_LISTING};

impl Endpoint {
    pub(crate) fn key(&self) -> Option<&str> {
        pasted(self.api_key.as_ref())
    }

    pub(crate) fn egress(&self, egress: &Egress) -> Egress {
        if self.trusted { egress.trusting() } else { egress.clone() }
    }

    pub(crate) async fn chat(
        &self,
        egress: &Egress,
        protocol: &dyn Protocol,
        body: &Value,
    ) -> Result<Incoming, Failure> {
        let mut request = self.request(egress, protocol, Method::POST, protocol.chat_path())?;
        *request.timeout_mut() = Some(LONGEST_ANSWER);
        set_json(&mut request, body);
        egress.open(request).await.map_err(|no_reply| no_reply.cause.into())
    }

    pub(crate) async fn models(&self, egress: &Egress, protocol: &dyn Protocol) -> Result<Vec<String>, Failure> {
        let mut request = self.request(egress, protocol, Method::GET, "/models")?;
        *request.timeout_mut() = Some(LONGEST_LISTING);
        for (name, value) in protocol.whole_list() {
            request.url_mut().query_pairs_mut().append_pair(name, value);
        }
        let reply = self.json(&egress.send(request).await?)?;
        let models = reply.get("data").unwrap_or(&reply).as_array().ok_or(Failure::Unexpected("a list of models"))?;
        let names: BTreeSet<_> = models.iter().filter_map(|model| model.get("id")?.as_str()).collect();
        Ok(names.into_iter().map(str::to_owned).collect())
    }

    /// The body of a reply that is no refusal.
    pub(crate) fn json(&self, reply: &Reply) -> Result<Value, Failure> {
        let json = serde_json::from_slice::<Value>(&reply.body);
        if !reply.status.is_success() || json.as_ref().is_ok_and(is_error) {
            return Err(Failure::refused(reply, self));
        }
        json.map_err(|_| Failure::Unexpected("JSON"))
    }

    fn request(
        &self,
        egress: &Egress,
        protocol: &dyn Protocol,
        method: Method,
        path: &str,
    ) -> Result<Request, Failure> {
        let mut url = egress.check_url(&self.base_url)?;
        // People also paste the whole URL of a chat request.
        let base = url.path().trim_end_matches('/').trim_end_matches(protocol.chat_path());
        url.set_path(&format!("{}{}{path}", base.trim_end_matches(protocol.version()), protocol.version()));
        let mut request = Request::new(method, url);
        for (name, value) in protocol.headers(self.key()) {
            request.headers_mut().insert(name, secret_header(&value).ok_or(Failure::BadKey)?);
        }
        Ok(request)
    }
}

/// A secret without the spaces that pasting adds. A blank one is none.
pub(crate) fn pasted(secret: Option<&SecretString>) -> Option<&str> {
    secret.map(|secret| secret.expose_secret().trim()).filter(|secret| !secret.is_empty())
}

/// A header's value that no log shows. `None` if it holds a character that no key has.
pub(crate) fn secret_header(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(text).ok().filter(|_| text.is_ascii())?;
    value.set_sensitive(true);
    Some(value)
}

pub(crate) fn set_json(request: &mut Request, body: &Value) {
    request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    *request.body_mut() = Some(body.to_string().into());
}

impl Kind {
    /// `None` for a webhook, which is no model's API.
    pub(crate) fn protocol(self) -> Option<&'static dyn Protocol> {
        match self {
            Self::OpenAi => Some(&OpenAi),
            Self::Anthropic => Some(&Anthropic),
            Self::Webhook => None,
        }
    }
}
