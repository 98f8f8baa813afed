//! Checks what callers send.

use std::{
    fmt::Display,
    future::{Ready, ready},
    ops::Deref,
    str::FromStr,
};

use actix_web::{FromRequest, HttpRequest, dev::Payload, web::JsonConfig};
use chrono::{DateTime, Utc};
use secrecy::SecretString;
use serde::de::DeserializeOwned;
use url::form_urlencoded;

use crate::error::{ApiError, Result};

pub const SMALL_BODY: usize = 64 << 10;
const LONGEST_NAME: usize = 64;
const LONGEST_LABEL: usize = 80;

/// Reads JSON under any content type, as `curl -d` sends it.
pub fn json_up_to(limit: usize) -> JsonConfig {
    JsonConfig::default().limit(limit).content_type(|_| true).content_type_required(false)
}

/// The path's `{name}`: that of a bot, a provider or a list, as a policy can refer to it.
pub struct Name(String);

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromRequest for Name {
    type Error = ApiError;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let name = request.match_info().query("name");
        let valid = name.chars().count() <= LONGEST_NAME
            && name.starts_with(char::is_alphanumeric)
            && name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
        ready(valid.then(|| Self(name.to_owned())).ok_or_else(|| {
            let rule = format!(
                "a name has up to {LONGEST_NAME} letters, digits, `-`, `_` and `.`, and starts with a letter or digit"
            );
            ApiError::invalid("invalid_name", rule)
        }))
    }
}

/// Parameters of the query string. A refusal names the one that is wrong.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> Params<T> {
    pub fn of(request: &HttpRequest) -> Result<Self> {
        let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(request.query_string().as_bytes()));
        serde_path_to_error::deserialize(pairs)
            .map(Self)
            .map_err(|error| ApiError::bad_parameter(error.path(), error.inner()))
    }
}

impl<T: DeserializeOwned> FromRequest for Params<T> {
    type Error = ApiError;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Self::of(request))
    }
}

/// The path's `{id}`.
pub struct Key<T>(pub T);

impl<T: FromStr<Err: Display>> FromRequest for Key<T> {
    type Error = ApiError;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(segment(request, "id").map(Self))
    }
}

/// Parses one parameter of the path.
pub fn segment<T: FromStr<Err: Display>>(request: &HttpRequest, name: &str) -> Result<T> {
    let parsed = request.match_info().query(name).parse();
    parsed.map_err(|cause| ApiError::invalid("invalid_id", format!("the path's id is not valid: {cause}")))
}

/// A name that is only ever shown to people, trimmed.
pub fn label(text: &str) -> Result<&str> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > LONGEST_LABEL || text.contains(char::is_control) {
        return Err(ApiError::invalid(
            "invalid_name",
            format!("a name is one line of 1 to {LONGEST_LABEL} characters"),
        ));
    }
    Ok(text)
}

/// A key or token that travels in a header, trimmed. An empty one is none.
pub fn secret(field: &str, text: Option<&str>) -> Result<Option<SecretString>> {
    let text = text.map(str::trim).filter(|text| !text.is_empty());
    if text.is_some_and(|text| !text.chars().all(|letter| letter.is_ascii_graphic())) {
        let detail = format!("`{field}` holds a space or a character outside ASCII; paste the key alone");
        return Err(ApiError::invalid("invalid_body", detail));
    }
    Ok(text.map(SecretString::from))
}

/// An expiry as the store holds it. One in the past is a slip, such as the wrong year.
pub fn expiry(at: Option<DateTime<Utc>>) -> Result<Option<i64>> {
    match at {
        Some(at) if at <= Utc::now() => Err(ApiError::invalid("invalid_body", "`expires_at` lies in the past")),
        _ => Ok(at.map(|at| at.timestamp_millis())),
    }
}
