//! Reading a REST request's path, query and body.

use actix_web::{HttpMessage, HttpRequest, web::Bytes};
use serde_json::Value;

use crate::{
    json::{from_form, merged},
    upload,
};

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
        ("multipart/form-data", true) => upload::form(request, body).await.map(Value::from),
        ("multipart/form-data", false) if operation == "create_message" => message_form(request, body).await,
        _ => None,
    }
}

/// A message with a file has its other fields in one part.
async fn message_form(request: &HttpRequest, body: Bytes) -> Option<Value> {
    let mut fields = upload::form(request, body).await?;
    let payload = serde_json::from_str(fields.remove("payload_json")?.as_str()?).ok()?;
    Some(merged(payload, fields.into()))
}
