//! Small helpers for building and reading payloads.

use serde_json::Value;

/// `base` with the fields of `more`.
pub fn merged(mut base: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (base.as_object_mut(), more) {
        fields.extend(more);
    }
    base
}

/// An object without its null fields.
pub fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

/// The string at a JSON pointer, or the empty one.
pub fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The integer at a JSON pointer. Both platforms also take one written as a string.
pub fn integer(value: &Value, pointer: &str) -> Option<i64> {
    let found = value.pointer(pointer)?;
    found.as_i64().or_else(|| found.as_str()?.parse().ok())
}

/// The boolean at a JSON pointer.
pub fn flag(value: &Value, pointer: &str) -> Option<bool> {
    value.pointer(pointer)?.as_bool()
}

/// The array at a JSON pointer, or the empty one.
pub fn list<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Those of an object's fields that are among the space-separated `names`.
pub fn only(object: &Value, names: &str) -> Value {
    names.split(' ').filter_map(|name| Some((name, object.get(name)?.clone()))).collect()
}

/// A query string or form as an object. Values are read as JSON, but for those of the `textual` fields.
pub fn from_form(form: &[u8], textual: &[&str]) -> Value {
    url::form_urlencoded::parse(form)
        .map(|(name, value)| {
            let parsed = serde_json::from_str(&value).ok().filter(|_| !textual.contains(&&*name));
            (name, parsed.unwrap_or_else(|| Value::from(value)))
        })
        .collect()
}
