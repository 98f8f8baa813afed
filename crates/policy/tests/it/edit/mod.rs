mod layouts;
mod operations;
mod properties;

use postern_policy::edit::{Edit, EditError, apply};
use serde_json::{Value, json};

/// Applies one edit, or a list of them, given as JSON.
fn edit(text: &str, edits: Value) -> Result<String, EditError> {
    let edits = if edits.is_array() { edits } else { json!([edits]) };
    apply(text, &serde_json::from_value::<Vec<Edit>>(edits).unwrap())
}

fn set(path: &str, value: Value) -> Value {
    json!({"op": "set", "path": path.split('.').collect::<Vec<_>>(), "value": value})
}

fn unset(path: &str) -> Value {
    json!({"op": "unset", "path": path.split('.').collect::<Vec<_>>()})
}

#[track_caller]
fn becomes(before: &str, edits: Value, after: &str) {
    assert_eq!(edit(before, edits).as_deref(), Ok(after));
}
