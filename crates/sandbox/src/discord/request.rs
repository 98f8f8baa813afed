//! Reading a REST request's path, query and body.

use actix_multipart::Multipart;
use actix_web::{HttpMessage, HttpRequest, web::Bytes};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{TryStreamExt, stream};
use serde_json::{Map, Value};

use crate::json::{from_form, merged};

const TEXTUAL: &[&str] = &["before", "after", "around", "min_id", "max_id", "user_id", "target_id", "query", "content"];
/// The filters of a search that can be given more than once.
const REPEATED: [&str; 5] = ["channel_id", "author_id", "author_type", "mentions", "has"];

pub struct Path<'a> {
    /// The path with `#` for each id, and `*` for the word.
    pub shape: String,
    pub ids: Vec<i64>,
    /// An emoji or an interaction's token.
    pub word: &'a str,
}

impl<'a> Path<'a> {
    pub fn read(path: &'a str) -> Self {
        let (mut shape, mut ids, mut word) = (Vec::new(), Vec::new(), "");
        for segment in path.split('/') {
            if matches!(shape.as_slice(), [.., "reactions"] | ["interactions" | "webhooks", "#"]) {
                word = segment;
                shape.push("*");
            } else if let Ok(id) = segment.parse() {
                ids.push(id);
                shape.push("#");
            } else {
                shape.push(segment);
            }
        }
        Self { shape: shape.join("/"), ids, word }
    }
}

pub fn query(request: &HttpRequest, operation: &str) -> Value {
    let form = request.query_string().as_bytes();
    // Discord describes the ids in a query as strings, but for the one that pages through members.
    let single = from_form(form, if operation == "list_guild_members" { &[] } else { TEXTUAL });
    let all =
        |name| url::form_urlencoded::parse(form).filter(|(key, _)| key == name).map(|(_, it)| it).collect::<Value>();
    let repeated =
        REPEATED.into_iter().filter(|name| single.get(name).is_some()).map(|name| (name, all(name))).collect();
    merged(single, repeated)
}

/// The body as JSON, unless it is malformed.
pub async fn body(request: &HttpRequest, operation: &str, body: Bytes) -> Option<Value> {
    match (request.content_type(), operation == "create_guild_sticker") {
        _ if body.is_empty() => Some(Value::Null),
        ("application/json", false) => serde_json::from_slice(&body).ok(),
        ("multipart/form-data", true) => form(request, body).await,
        _ => None,
    }
}

/// A file becomes a data URI, which is how every other route takes an image.
async fn form(request: &HttpRequest, body: Bytes) -> Option<Value> {
    let mut parts = Multipart::new(request.headers(), stream::iter([Ok(body)]));
    let mut fields = Map::new();
    while let Some(mut part) = parts.try_next().await.ok()? {
        let bytes = (&mut part).try_collect::<Vec<_>>().await.ok()?.concat();
        let value = match part.content_disposition()?.get_filename() {
            Some(_) => format!("data:{};base64,{}", part.content_type()?, BASE64_STANDARD.encode(bytes)),
            None => String::from_utf8(bytes).ok()?,
        };
        fields.insert(part.name()?.to_owned(), value.into());
    }
    Some(fields.into())
}
