//! The files that people attach, their avatars, and the images that bots upload.

use actix_web::{HttpRequest, HttpResponse, http::header, web};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::refusal::invalid;
use crate::{
    avatar,
    exchange::Outcome,
    json::{from_form, merged, text},
    server::Shared,
    state::{File, Room},
};

/// How each type of image begins.
const SIGNATURES: [(&str, &[u8]); 4] =
    [("png", b"\x89PNG"), ("jpeg", b"\xFF\xD8\xFF"), ("gif", b"GIF8"), ("webp", b"RIFF")];

/// As on Discord, the link works without a token, but not without its query.
pub fn attachment(host: &str, room: &Room, file: &File) -> Value {
    let name = file.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "_");
    let url = format!("http://{host}/attachments/{}/{}/{name}?hm={}", room.id, file.id, file.key);
    let common = json!({
        "id": file.id.to_string(), "filename": name, "size": file.size, "content_type": file.media_type,
        "url": url, "proxy_url": url,
    });
    merged(common, file.is_image().then(|| json!({"width": 800, "height": 600})).into())
}

pub async fn download(shared: web::Data<Shared>, request: HttpRequest) -> HttpResponse {
    let query = from_form(request.query_string().as_bytes(), &["hm"]);
    match shared.worlds.find(|state| state.file(text(&query, "/hm"))) {
        Some((_, (file, bytes))) => HttpResponse::Ok()
            .content_type(file.media_type)
            .insert_header((header::CONTENT_DISPOSITION, "attachment"))
            .body(bytes),
        None => HttpResponse::NotFound().body("This content is no longer available."),
    }
}

/// An avatar or an icon. As on Discord's CDN, it needs its hash and no token.
pub async fn picture(path: web::Path<(String, i64, String)>) -> HttpResponse {
    let (folder, id, name) = path.into_inner();
    if name.strip_suffix(".png").and_then(avatar::owner) != Some(id) {
        return HttpResponse::NotFound().finish();
    }
    avatar::serve(id, folder == "avatars", header::ContentType::png())
}

/// The type of the image in a field that holds a data URI, such as `png`.
pub fn image(body: &Value, field: &str, max_bytes: usize) -> Outcome<&'static str> {
    let uri = text(body, &format!("/{field}")).strip_prefix("data:image/").and_then(|uri| uri.split_once(";base64,"));
    let bytes = uri.and_then(|(_, data)| BASE64_STANDARD.decode(data).ok()).unwrap_or_default();
    if bytes.len() > max_bytes {
        return Err(invalid(field, &format!("File cannot be larger than {} kb.", max_bytes >> 10)));
    }
    let found = SIGNATURES.into_iter().find(|(_, signature)| bytes.starts_with(signature));
    found.map(|(kind, _)| kind).ok_or_else(|| invalid(field, "Invalid image data"))
}
