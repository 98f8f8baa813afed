//! Reads and writes the loose JSON of models' APIs.

use serde_json::Value;

/// The string at a JSON pointer, or else an empty one.
pub(crate) fn string<'a>(json: &'a Value, pointer: &str) -> &'a str {
    json.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// A call's arguments as text, whether they were sent as text or as JSON.
pub(crate) fn arguments_text(arguments: Option<&Value>) -> String {
    match arguments {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(json) => json.to_string(),
    }
}

/// An object of the fields that are not null.
pub(crate) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// A list, or null for an empty one, which endpoints refuse.
pub(crate) fn some_or_null(items: impl Iterator<Item = Value>) -> Value {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty()).into()
}

/// Content is a string, or a list of blocks of which some are text.
pub(crate) fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().filter_map(|block| block.get("text")?.as_str()).collect(),
        _ => String::new(),
    }
}

/// Adds up counts in the reply's `usage`, passing over absurd ones.
pub(crate) fn usage(reply: &Value, counts: &[&str]) -> u64 {
    let count = |name| reply.get("usage")?.get(name)?.as_u64().filter(|&count| count <= u32::MAX.into());
    counts.iter().filter_map(count).sum()
}
