//! Webhooks signed as <https://www.standardwebhooks.com> describes.

use std::time::UNIX_EPOCH;

use aws_lc_rs::hmac;
use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, Request};
use secrecy::{ExposeSecret, SecretString};

use crate::{Egress, EgressError};

impl Egress {
    /// Posts a JSON `body` once; only a 2xx is a success. A retry keeps its `id`, by which receivers drop repeats.
    pub async fn post_signed(&self, url: &str, secret: &SecretString, id: &str, body: &str) -> Result<(), EgressError> {
        let status = self.send(self.signed(url, secret, id, body)?).await?.status;
        if status.is_success() { Ok(()) } else { Err(EgressError::Refused(status)) }
    }

    /// The request that posts a JSON `body`, signed as of now.
    /// A `secret` that starts with `whsec_` goes on in Base64, and any other is the key itself.
    pub fn signed(&self, url: &str, secret: &SecretString, id: &str, body: &str) -> Result<Request, EgressError> {
        let timestamp = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().to_string();
        let signature = sign(secret.expose_secret(), id, &timestamp, body)?;
        let mut request = Request::new(Method::POST, self.check_url(url)?);
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        for (name, value) in [("webhook-id", id), ("webhook-timestamp", &timestamp), ("webhook-signature", &signature)]
        {
            let value = value.parse().map_err(|_| EgressError::Signing("its id holds a control character"))?;
            request.headers_mut().insert(name, value);
        }
        *request.body_mut() = Some(body.to_owned().into());
        Ok(request)
    }
}

fn sign(secret: &str, id: &str, timestamp: &str, body: &str) -> Result<String, EgressError> {
    let key = match secret.strip_prefix("whsec_") {
        Some(encoded) => {
            BASE64_STANDARD.decode(encoded).map_err(|_| EgressError::Signing("its secret is not Base64"))?
        }
        None => secret.into(),
    };
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key), format!("{id}.{timestamp}.{body}").as_bytes());
    Ok(format!("v1,{}", BASE64_STANDARD.encode(tag)))
}
