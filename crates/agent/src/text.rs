//! Tidies what comes back from models and tools.

use serde_json::Value;
use tokio::sync::watch;

const THINK: &str = "<think>";

/// Leaves out the reasoning that some self-hosted models put first.
pub(crate) fn spoken(answer: &str) -> &str {
    match answer.trim_start().strip_prefix(THINK) {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer).trim(),
        None => answer.trim(),
    }
}

/// What may be shown of an unfinished answer, whose first characters may yet become a tag.
pub(crate) fn spoken_so_far(answer: &str) -> &str {
    if THINK.starts_with(answer.trim_start()) { "" } else { spoken(answer) }
}

/// Wakes those who watch only for a change.
pub(crate) fn show(so_far: &watch::Sender<String>, text: &str) {
    so_far.send_if_modified(|shown| {
        let changed = shown != text;
        text.clone_into(shown);
        changed
    });
}

/// PostgreSQL can't store a NUL.
pub(crate) fn without_nul(text: &str) -> String {
    text.replace('\0', "")
}

/// [`without_nul`] for every string and key.
pub(crate) fn json_without_nul(json: Value) -> Value {
    match json {
        Value::String(text) => without_nul(&text).into(),
        Value::Array(items) => items.into_iter().map(json_without_nul).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (without_nul(&key), json_without_nul(value))).collect()
        }
        other => other,
    }
}
