//! The photos and documents that people send.

use actix_web::{HttpResponse, http::header::ContentType, web};
use serde_json::{Value, json};

use super::{api::Call, refusal};
use crate::{
    Platform,
    exchange::Outcome,
    json::{merged, text},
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

pub fn get(state: &mut State, call: &Call) -> Outcome {
    let (file, _) = state.file(text(call.parameters, "/file_id")).ok_or_else(|| refusal(400, "invalid file_id"))?;
    if file.size > MAX_DOWNLOAD_BYTES {
        return Err(refusal(400, "file is too big"));
    }
    let path = if file.is_image() { format!("photos/{}.jpg", file.key) } else { format!("documents/{}", file.key) };
    Ok(merged(handle(&file), json!({"file_path": path})))
}

/// Telegram does not say what type a download has.
pub async fn download(shared: web::Data<Shared>, path: web::Path<(String, String, String)>) -> HttpResponse {
    let (token, _, name) = path.into_inner();
    let found = shared.worlds.bearer(Platform::Telegram, &token).ok().flatten().and_then(|bearer| {
        let state = bearer.world.lock();
        state.file(name.trim_end_matches(".jpg")).filter(|_| !bearer.is_revoked(&state))
    });
    match found {
        Some((_, bytes)) => HttpResponse::Ok().content_type(ContentType::octet_stream()).body(bytes),
        None => refusal(404, "").into(),
    }
}
