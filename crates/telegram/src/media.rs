//! What a message carries besides text.

use postern_chat::Attachment;
use serde_json::Value;

use crate::wire;

/// An animation is also a document and a venue also a location, so the first match counts.
const KINDS: [&str; 16] = [
    "photo",
    "video",
    "animation",
    "audio",
    "voice",
    "video_note",
    "document",
    "sticker",
    "venue",
    "location",
    "contact",
    "poll",
    "dice",
    "story",
    "paid_media",
    "checklist",
];

/// Model servers refuse larger images.
const LARGEST_PHOTO: u64 = 5_000_000;

pub(crate) struct Media {
    /// Such as `[document: a.pdf]`.
    pub label: String,
    /// A poll or a location is no file.
    pub file: Option<Attachment>,
}

pub(crate) fn read(message: &wire::Message) -> Option<Media> {
    let (kind, fields) = KINDS.into_iter().find_map(|kind| Some((kind, message.others.get(kind)?)))?;
    let words = kind.replace('_', " ");
    let name = ["file_name", "emoji", "title", "question"].into_iter().find_map(|field| fields.get(field)?.as_str());
    let file = fields.as_array().map_or(Some(fields), |sizes| best_size(sizes)).and_then(|file| {
        Some(Attachment {
            name: name.unwrap_or(&words).to_owned(),
            media_type: media_type(kind, file).to_owned(),
            source: file.get("file_id")?.as_str()?.to_owned(),
        })
    });
    Some(Media { label: name.map_or_else(|| format!("[{words}]"), |name| format!("[{words}: {name}]")), file })
}

/// The largest of a photo's sizes that is not too large, or else the smallest.
fn best_size(sizes: &[Value]) -> Option<&Value> {
    let number = |size: &Value, field| size.get(field).and_then(Value::as_u64).unwrap_or(0);
    let area = |size: &&Value| number(size, "width").saturating_mul(number(size, "height"));
    let fitting = sizes.iter().filter(|size| number(size, "file_size") <= LARGEST_PHOTO);
    fitting.max_by_key(area).or_else(|| sizes.iter().min_by_key(area))
}

/// Telegram names no type for the kinds that always have the same one.
fn media_type<'a>(kind: &str, file: &'a Value) -> &'a str {
    let is = |flag| file.get(flag).is_some_and(|set| set == true);
    match kind {
        "photo" => "image/jpeg",
        "video_note" => "video/mp4",
        "sticker" if is("is_video") => "video/webm",
        "sticker" if is("is_animated") => "application/x-tgsticker",
        "sticker" => "image/webp",
        _ => file.get("mime_type").and_then(Value::as_str).unwrap_or_default(),
    }
}
