//! Schemas from Discord's OpenAPI document.

use serde_json::{Value, json};

use super::{Schemas, closed_object, fields};
use crate::json::{list, text};

pub(super) fn schemas(document: &Value) -> Schemas {
    let components = fields(document, "/components/schemas").map(|(name, schema)| (name.clone(), schema.clone()));
    let mut schemas = Schemas { components: components.collect(), ..Schemas::default() };
    for (_, operation) in fields(document, "/paths").flat_map(|(_, path)| fields(path, "")) {
        let Some(id) = operation.get("operationId").and_then(Value::as_str) else { continue };
        let query = list(operation, "/parameters").iter().filter(|parameter| text(parameter, "/in") == "query");
        schemas.add(id, "query", closed_object(query, |parameter| parameter.get("schema").cloned().into()));
        schemas.add(id, "request", body(operation.get("requestBody")));
        for (status, response) in fields(operation, "/responses") {
            let shared = text(response, "/$ref").strip_prefix('#').and_then(|pointer| document.pointer(pointer));
            schemas.add(id, &format!("reply {status}"), body(shared.or(Some(response))));
        }
    }
    schemas
}

fn body(carrier: Option<&Value>) -> Value {
    let forms = ["/content/application~1json/schema", "/content/multipart~1form-data/schema"];
    let schema = forms.iter().find_map(|form| carrier?.pointer(form));
    schema.cloned().unwrap_or_else(|| json!({"type": "null"}))
}
