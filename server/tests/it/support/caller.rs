use std::collections::BTreeMap;

use actix_web::cookie::Cookie;
use parking_lot::Mutex;
use postern_api::CSRF_HEADER;
use reqwest::{RequestBuilder, header::HeaderMap};
use serde_json::Value;

/// A program with a token, or else a browser: it keeps cookies, and follows no redirect.
pub struct Caller {
    http: reqwest::Client,
    origin: String,
    token: Option<String>,
    pub cookies: Mutex<BTreeMap<String, String>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Caller {
    pub(super) fn new(http: &reqwest::Client, origin: &str, token: Option<&str>) -> Self {
        Self { http: http.clone(), origin: origin.into(), token: token.map(Into::into), cookies: Mutex::default() }
    }

    /// Another browser with the cookies that this one has now.
    pub fn copy(&self) -> Self {
        let copy = Self::new(&self.http, &self.origin, self.token.as_deref());
        copy.cookies.lock().clone_from(&self.cookies.lock());
        copy
    }

    /// A request with the caller's credentials, and no other header.
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let request = self.http.request(method.parse().unwrap(), format!("{}{path}", self.origin));
        let cookies: Vec<_> = self.cookies.lock().iter().map(|(name, value)| format!("{name}={value}")).collect();
        match &self.token {
            Some(token) => request.bearer_auth(token),
            None if cookies.is_empty() => request,
            None => request.header("cookie", cookies.join("; ")),
        }
    }

    pub async fn send(&self, request: RequestBuilder) -> Reply {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let reply = Reply { status, headers, text: response.text().await.unwrap() };
        for cookie in reply.cookies() {
            match cookie.value() {
                "" => self.cookies.lock().remove(cookie.name()),
                value => self.cookies.lock().insert(cookie.name().into(), value.into()),
            };
        }
        reply
    }

    /// Calls as the dashboard does. `Value::Null` is no body.
    pub async fn call(&self, method: &str, path: &str, body: Value) -> Reply {
        let request = self.request(method, path);
        let request = if self.token.is_none() { request.header(CSRF_HEADER, "1") } else { request };
        self.send(if body.is_null() { request } else { request.json(&body) }).await
    }

    pub async fn get(&self, path: &str) -> Reply {
        self.send(self.request("GET", path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        self.call("POST", path, body).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Reply {
        self.call("PUT", path, body).await
    }

    /// Opens a page of another origin, and gives where it redirects to.
    pub async fn visit(&self, url: &str) -> String {
        self.send(self.http.get(url)).await.expect(302).header("location").to_owned()
    }
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    /// Checks that this is a problem with that status and code, and gives its detail.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> String {
        assert_eq!((self.status, self.code().as_str()), (status, code), "{}", self.text);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!(self.json()["status"], status);
        self.json()["detail"].as_str().unwrap().to_owned()
    }

    /// A problem's code, or nothing.
    pub fn code(&self) -> String {
        let body: Value = self.text.parse().unwrap_or_default();
        body["code"].as_str().filter(|_| self.status >= 400).unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        self.text.parse().unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn cookies(&self) -> Vec<Cookie<'_>> {
        self.headers.get_all("set-cookie").iter().map(|line| Cookie::parse(line.to_str().unwrap()).unwrap()).collect()
    }
}
