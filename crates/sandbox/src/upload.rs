//! Requests that carry a file.

use actix_multipart::Multipart;
use actix_web::{HttpRequest, web::Bytes};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{TryStreamExt, stream};
use serde_json::{Map, Value};

use crate::Attachment;

/// A multipart body's fields. A file becomes a data URI that holds its name.
pub async fn form(request: &HttpRequest, body: Bytes) -> Option<Map<String, Value>> {
    let mut parts = Multipart::new(request.headers(), stream::iter([Ok(body)]));
    let mut fields = Map::new();
    while let Some(mut part) = parts.try_next().await.ok()? {
        let bytes = (&mut part).try_collect::<Vec<_>>().await.ok()?.concat();
        let value = match part.content_disposition()?.get_filename() {
            Some(name) => {
                let (name, bytes) = (hex::encode(name), BASE64_STANDARD.encode(bytes));
                format!("data:{};name={name};base64,{bytes}", part.content_type()?)
            }
            None => String::from_utf8(bytes).ok()?,
        };
        fields.insert(part.name()?.to_owned(), value.into());
    }
    Some(fields)
}

/// The file in one of those fields.
pub fn file(field: &Value) -> Option<Attachment> {
    let (head, bytes) = field.as_str()?.strip_prefix("data:")?.split_once(";base64,")?;
    let (media_type, name) = head.rsplit_once(";name=")?;
    let name = String::from_utf8(hex::decode(name).ok()?).ok()?;
    Some(Attachment { name, media_type: media_type.to_owned(), bytes: BASE64_STANDARD.decode(bytes).ok()? })
}
