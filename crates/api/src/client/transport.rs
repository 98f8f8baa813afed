//! Sends one call and reads its answer.

use std::{error::Error, iter};

use reqwest::{Method, RequestBuilder, Response, StatusCode, Url, header};
use serde::{Serialize, de::DeserializeOwned};

use super::{CSRF_HEADER, Client, ClientError, Result};
use crate::Page;

pub(super) struct Call<'a> {
    client: &'a Client,
    request: RequestBuilder,
}

impl<'a> Call<'a> {
    pub fn new(client: &'a Client, method: Method, url: Url) -> Self {
        let request = client.http.request(method, url);
        let request = match &client.token {
            Some(token) => request.bearer_auth(token),
            None => request.header(CSRF_HEADER, "1"),
        };
        Self { client, request }
    }

    pub fn query(self, query: &impl Serialize) -> Self {
        Self { request: self.request.query(query), ..self }
    }

    pub fn json(self, body: &impl Serialize) -> Self {
        Self { request: self.request.json(body), ..self }
    }

    pub fn yaml(self, text: &str) -> Self {
        Self { request: self.request.header(header::CONTENT_TYPE, "application/yaml").body(text.to_owned()), ..self }
    }

    pub fn file(self, media_type: &str, file: Vec<u8>) -> Self {
        Self { request: self.request.header(header::CONTENT_TYPE, media_type).body(file), ..self }
    }

    /// Where the call would go, for a browser to follow.
    pub fn address(self) -> String {
        self.request.build().map(|request| request.url().to_string()).unwrap_or_default()
    }

    pub fn if_match(self, revision: Option<i64>) -> Self {
        match revision {
            Some(revision) => {
                Self { request: self.request.header(header::IF_MATCH, format!("\"{revision}\"")), ..self }
            }
            None => self,
        }
    }

    pub async fn send(self) -> Result<Response> {
        let retry = self.client.token.is_none().then(|| self.request.try_clone()).flatten();
        let mut response = self.request.send().await.map_err(unreachable)?;
        if let Some(retry) = retry.filter(|_| response.status() == StatusCode::UNAUTHORIZED) {
            let refresh = self.client.call(Method::POST, &["auth", "refresh"]).request;
            if refresh.send().await.map_err(unreachable)?.status().is_success() {
                response = retry.send().await.map_err(unreachable)?;
            }
        }
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let problem = response.json().await.map_err(|_| ClientError::Unreadable(format!("status {status}")))?;
        Err(ClientError::Problem(problem))
    }

    pub async fn read<T: DeserializeOwned>(self) -> Result<T> {
        self.send().await?.json().await.map_err(unreadable)
    }

    /// Reads a collection that comes whole.
    pub async fn items<T: DeserializeOwned>(self) -> Result<Vec<T>> {
        Ok(self.read::<Page<T>>().await?.items)
    }

    /// Reads something that may not be there.
    pub async fn optional<T: DeserializeOwned>(self) -> Result<Option<T>> {
        match self.read().await {
            Err(error) if error.code() == Some("not_found") => Ok(None),
            result => result.map(Some),
        }
    }

    pub async fn done(self) -> Result<()> {
        self.send().await.map(drop)
    }
}

pub(super) fn unreachable(error: reqwest::Error) -> ClientError {
    ClientError::Unreachable(root_cause(&error))
}

pub(super) fn unreadable(error: reqwest::Error) -> ClientError {
    ClientError::Unreadable(root_cause(&error))
}

fn root_cause(error: &(dyn Error + 'static)) -> String {
    iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
