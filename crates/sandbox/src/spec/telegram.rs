//! Schemas from the machine-readable Bot API reference.

use serde_json::{Value, json};

use super::{COMPONENTS, Schemas, closed_object, fields};
use crate::json::{list, merged, text};

pub(super) fn schemas(reference: &Value) -> Schemas {
    let components = fields(reference, "/types").map(|(name, definition)| {
        let subtypes = list(definition, "/subtypes");
        (name.clone(), if subtypes.is_empty() { object(definition) } else { any_of(subtypes) })
    });
    let mut schemas = Schemas { components: components.collect(), ..Schemas::default() };
    for (name, method) in fields(reference, "/methods") {
        schemas.add(name, "request", object(method));
        schemas.add(name, "reply", any_of(list(method, "/returns")));
    }
    schemas
}

/// Ephemeral messages are newer than the reference. Their own fields may hold anything; the rest is checked as usual.
pub(super) fn with_ephemeral(mut reference: Value) -> Value {
    let extended = |definition: &Value, names: &str| {
        let is_new = |name: &&str| list(definition, "/fields").iter().all(|field| text(field, "/name") != *name);
        let more = names.split(' ').filter(is_new).map(|name| json!({"name": name, "types": ["Any"]}));
        json!({"fields": list(definition, "/fields").iter().cloned().chain(more).collect::<Value>()})
    };
    for (pointer, names) in [
        ("/types/Message", "ephemeral_message_id receiver_user"),
        ("/types/BotCommand", "is_ephemeral"),
        ("/methods/sendMessage", "ephemeral_message_parameters receiver_user_id"),
        ("/methods/sendSticker", "ephemeral_message_parameters"),
    ] {
        if let Some(definition) = reference.pointer_mut(pointer) {
            *definition = merged(definition.clone(), extended(definition, names));
        }
    }
    let Some(methods) = reference.get_mut("methods").and_then(Value::as_object_mut) else { return reference };
    for ordinary in ["editMessageText", "editMessageReplyMarkup", "deleteMessage"] {
        let Some(method) = methods.get(ordinary) else { continue };
        let kept: Vec<_> = list(method, "/fields").iter().filter(|it| text(it, "/name") != "message_id").collect();
        let method =
            merged(method.clone(), extended(&json!({"fields": kept}), "receiver_user_id ephemeral_message_id"));
        methods.entry(ordinary.replace("Message", "EphemeralMessage")).or_insert(method);
    }
    reference
}

fn object(definition: &Value) -> Value {
    closed_object(list(definition, "/fields").iter(), |field| any_of(list(field, "/types")))
}

fn any_of(names: &[Value]) -> Value {
    match names.iter().filter_map(Value::as_str).map(named).collect::<Vec<_>>().as_slice() {
        // Without the wrapper, an error points at the field that is wrong.
        [only] => only.clone(),
        several => json!({"anyOf": several}),
    }
}

fn named(name: &str) -> Value {
    match (name, name.strip_prefix("Array of ")) {
        (_, Some(item)) => json!({"type": "array", "items": named(item)}),
        ("Integer" | "String" | "Boolean", _) => json!({"type": name.to_lowercase()}),
        ("Any", _) => json!({}),
        ("Float", _) => json!({"type": "number"}),
        _ => json!({"$ref": format!("{COMPONENTS}{name}")}),
    }
}
