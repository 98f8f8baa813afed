//! The bodies of requests.

use serde_json::{Value, json};
use serenity::model::id::MessageId;

/// Of a channel, thread, role or event.
pub(crate) const LONGEST_NAME: usize = 100;

/// The body of a message that is stored once for its nonce.
pub(crate) fn new_message(fields: Value, nonce: &str, reply_to: Option<MessageId>) -> Value {
    let reference = reply_to.map(|message| json!({"message_id": message, "fail_if_not_exists": false}));
    silent(merged([fields, json!({"nonce": nonce, "enforce_nonce": true, "message_reference": reference})]))
}

/// Makes a message ping nobody. Discord reads the mentions afresh on each edit.
pub(crate) fn silent(fields: Value) -> Value {
    merged([fields, json!({"allowed_mentions": {"parse": []}})])
}

/// The fields of these objects, less those that are null.
pub(crate) fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let objects = objects.into_iter().filter_map(|it| if let Value::Object(fields) = it { Some(fields) } else { None });
    Value::Object(objects.flatten().filter(|(_, value)| !value.is_null()).collect())
}

/// The start of a text, of at most so many UTF-16 units.
pub(crate) fn clip(text: &str, most: usize) -> String {
    let mut length = 0;
    let fits = |character: &char| {
        length += character.len_utf16();
        length <= most
    };
    text.chars().take_while(fits).collect()
}
