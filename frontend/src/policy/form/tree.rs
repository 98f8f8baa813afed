//! Reading and changing a JSON tree by path.

use postern_api::engine::edit::Edit;
use serde_json::{Map, Value};

/// The keys from the top of the policy down.
pub type Path = Vec<String>;

/// `base`, and then `keys`.
pub fn path(base: &[String], keys: &[&str]) -> Path {
    base.iter().cloned().chain(keys.iter().map(ToString::to_string)).collect()
}

/// What lies at `path`; null if nothing does.
pub fn at<'a>(tree: &'a Value, path: &[String]) -> &'a Value {
    path.iter().try_fold(tree, |value, key| value.get(key)).unwrap_or(&Value::Null)
}

/// The text at a JSON pointer; empty if there is none.
pub fn text<'a>(tree: &'a Value, pointer: &str) -> &'a str {
    tree.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The texts of a list, or a single text as a list.
pub fn texts(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// Puts `value` at `path`. Null removes what is there, and any map that this leaves empty.
pub fn put(tree: &mut Value, path: &[String], value: Value) {
    let Some((key, rest)) = path.split_first() else { return *tree = value };
    let mut fields = if let Value::Object(fields) = tree.take() { fields } else { Map::new() };
    let child = fields.entry(key.as_str()).or_insert(Value::Null);
    put(child, rest, value);
    if child.is_null() {
        fields.shift_remove(key);
    }
    *tree = if fields.is_empty() { Value::Null } else { Value::Object(fields) };
}

/// The edit that puts `value` at `path`, or with null removes what is there.
pub fn write(path: Path, value: Value) -> Edit {
    if value.is_null() { Edit::Unset { path } } else { Edit::Set { path, value } }
}

/// The edits that turn `old` into `new`. They leave the other fields as they were written, with their comments.
pub fn differences(base: &[String], old: &Value, new: &Value) -> Vec<Edit> {
    let (Value::Object(before), Value::Object(after)) = (old, new) else {
        return Vec::from_iter((old != new).then(|| write(base.to_vec(), new.clone())));
    };
    let keys = after.keys().chain(before.keys().filter(|key| !after.contains_key(*key)));
    let field = |fields: &Map<String, Value>, key: &str| fields.get(key).cloned().unwrap_or_default();
    keys.flat_map(|key| differences(&path(base, &[key]), &field(before, key), &field(after, key))).collect()
}
