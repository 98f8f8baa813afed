//! Schemas from the machine-readable Bot API reference.

use serde_json::{Value, json};

use super::{COMPONENTS, Schemas, closed_object, fields};
use crate::json::list;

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
        ("Float", _) => json!({"type": "number"}),
        _ => json!({"$ref": format!("{COMPONENTS}{name}")}),
    }
}
