//! What a browser tab remembers over a reload. A browser may refuse to, and nothing depends on it.

use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

/// What was kept under `key`.
pub fn recall<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&storage()?.get_item(key).ok()??).ok()
}

/// Keeps `value` under `key`, or with `None` forgets what is there.
pub fn keep<T: Serialize>(key: &str, value: Option<T>) {
    let Some(storage) = storage() else { return };
    storage.remove_item(key).ok();
    if let Some(Ok(json)) = value.as_ref().map(serde_json::to_string) {
        storage.set_item(key, &json).ok();
    }
}

/// Forgets everything.
pub fn clear() {
    storage().and_then(|storage| storage.clear().ok());
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}
