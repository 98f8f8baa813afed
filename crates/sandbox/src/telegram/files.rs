//! The photos and documents that people send, and those of their profiles.

use actix_web::{HttpResponse, http::header::ContentType, web};
use serde_json::{Value, json};

use super::{api::Call, refusal};
use crate::{
    Platform, avatar,
    exchange::Outcome,
    json::{integer, merged, text},
    server::Shared,
    state::{File, State},
};

const MAX_DOWNLOAD_BYTES: usize = 20 << 20;

fn handle(file: &File) -> Value {
    json!({"file_id": file.key, "file_unique_id": file.id.to_string(), "file_size": file.size})
}

/// What a file adds to its message.
pub fn fields(file: &File) -> Value {
    if file.is_image() {
        json!({"photo": [merged(handle(file), json!({"width": 800, "height": 600}))]})
    } else {
        json!({"document": merged(handle(file), json!({"file_name": file.name, "mime_type": file.media_type}))})
    }
}

pub fn profile_photos(state: &mut State, call: &Call) -> Outcome {
    let user = integer(call.parameters, "/user_id").and_then(|id| state.user_by_id(Platform::Telegram, id));
    let user = user.ok_or_else(|| refusal(400, "user not found"))?;
    let photos = Vec::from_iter(avatar::key_of_user(&user, user.telegram).map(
        |key| json!([{"file_id": key, "file_unique_id": key, "width": avatar::PIXELS, "height": avatar::PIXELS}]),
    ));
    Ok(json!({"total_count": photos.len(), "photos": photos}))
}

pub fn chat_photo(chat: i64) -> Value {
    let key = avatar::key(chat);
    json!({"small_file_id": key, "small_file_unique_id": key, "big_file_id": key, "big_file_unique_id": key})
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    let key = text(call.parameters, "/file_id");
    if avatar::owner(key).is_some() {
        return Ok(json!({"file_id": key, "file_unique_id": key, "file_path": format!("profile_photos/{key}.jpg")}));
    }
    let (file, _) = state.file(key).ok_or_else(|| refusal(400, "invalid file_id"))?;
    if file.size > MAX_DOWNLOAD_BYTES {
        return Err(refusal(400, "file is too big"));
    }
    let path = if file.is_image() { format!("photos/{}.jpg", file.key) } else { format!("documents/{}", file.key) };
    Ok(merged(handle(&file), json!({"file_path": path})))
}

/// Telegram does not say what type a download has.
pub async fn download(shared: web::Data<Shared>, path: web::Path<(String, String, String)>) -> HttpResponse {
    let (token, _, name) = path.into_inner();
    let key = name.trim_end_matches(".jpg");
    let found = shared.worlds.bearer(Platform::Telegram, &token).ok().flatten().and_then(|bearer| {
        let state = bearer.world.lock();
        match avatar::owner(key) {
            _ if bearer.is_revoked(&state) => None,
            Some(id) => Some(avatar::serve(id, id > 0, ContentType::octet_stream())),
            None => Some(HttpResponse::Ok().content_type(ContentType::octet_stream()).body(state.file(key)?.1)),
        }
    });
    found.unwrap_or_else(|| refusal(404, "").into())
}
