//! Validation against the platforms' published API descriptions.

mod discord;
mod telegram;

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use jsonschema::Validator;
use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use crate::{
    Error, Platform,
    error::Result,
    json::{merged, text},
};

const COMPONENTS: &str = "#/components/schemas/";
const MAX_PROBLEMS: usize = 5;

/// Both descriptions.
pub struct Specs {
    discord: Schemas,
    telegram: Schemas,
}

/// JSON Schemas by operation and part, each compiled when it is first needed.
#[derive(Default)]
struct Schemas {
    components: Map<String, Value>,
    parts: HashMap<(String, String), Part>,
}

struct Part {
    schema: Value,
    compiled: OnceLock<Result<Validator, String>>,
}

impl Specs {
    /// Reads a directory once per process, since each of a program's tests starts a sandbox.
    pub fn load(directory: &Path) -> Result<Arc<Self>> {
        static LOADED: Mutex<BTreeMap<PathBuf, Arc<Specs>>> = Mutex::new(BTreeMap::new());
        let mut loaded = LOADED.lock();
        if let Some(specs) = loaded.get(directory) {
            return Ok(specs.clone());
        }
        let specs = Arc::new(Self {
            discord: discord::schemas(&read(directory.join("discord-openapi.json"))?),
            telegram: telegram::schemas(&telegram::with_ephemeral(read(directory.join("telegram-bot-api.json"))?)),
        });
        loaded.insert(directory.to_owned(), specs.clone());
        Ok(specs)
    }

    /// What is wrong with a bot's request. Telegram's query is part of its body.
    pub fn check_request(&self, platform: Platform, operation: &str, query: &Value, body: &Value) -> Vec<String> {
        match platform {
            Platform::Discord => {
                [self.discord.check(operation, "request", body), self.discord.check(operation, "query", query)].concat()
            }
            Platform::Telegram => self.telegram.check(operation, "request", body),
        }
    }

    /// What is wrong with a reply. Neither Telegram's errors, nor Discord's 5xx answers and ban page, are described.
    pub fn check_reply(&self, platform: Platform, operation: &str, status: u16, reply: &Value) -> Vec<String> {
        match (platform, reply.get("result")) {
            (Platform::Discord, _) if status < 500 && !reply.is_string() => {
                let part = if status < 400 || status == 429 { status.to_string() } else { "4XX".to_owned() };
                self.discord.check(operation, &format!("reply {part}"), reply)
            }
            (Platform::Telegram, Some(result)) => self.telegram.check(operation, "reply", result),
            _ => Vec::new(),
        }
    }

    /// What is wrong with an update that is posted to a webhook.
    pub fn check_update(&self, update: &Value) -> Vec<String> {
        self.telegram.check("getUpdates", "reply", &json!([update]))
    }
}

fn read(path: PathBuf) -> Result<Value> {
    let parsed = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    parsed.map_err(|cause| Error::Spec { path, cause })
}

/// The fields of the object at a JSON pointer.
fn fields<'a>(value: &'a Value, pointer: &str) -> impl Iterator<Item = (&'a String, &'a Value)> + use<'a> {
    value.pointer(pointer).and_then(Value::as_object).into_iter().flatten()
}

/// The schema of an object with just these fields, each of which has a `name` and may be `required`.
fn closed_object<'a>(fields: impl Iterator<Item = &'a Value> + Clone, schema: impl Fn(&Value) -> Value) -> Value {
    let required = fields.clone().filter(|field| crate::json::flag(field, "/required") == Some(true));
    json!({
        "type": "object",
        "required": required.map(|field| text(field, "/name")).collect::<Value>(),
        "properties": fields.map(|field| (text(field, "/name"), schema(field))).collect::<Value>(),
        "additionalProperties": false,
    })
}

impl Schemas {
    fn add(&mut self, operation: &str, part: &str, schema: Value) {
        self.parts.insert((operation.to_owned(), part.to_owned()), Part { schema, compiled: OnceLock::new() });
    }

    fn check(&self, operation: &str, part: &str, value: &Value) -> Vec<String> {
        let Some(Part { schema, compiled }) = self.parts.get(&(operation.to_owned(), part.to_owned())) else {
            return vec![format!("{part}: not in the API description")];
        };
        match compiled.get_or_init(|| self.compile(schema)) {
            Ok(validator) => (validator.iter_errors(value).take(MAX_PROBLEMS))
                .map(|error| format!("{part} at `{}`: {error}", error.instance_path()))
                .collect(),
            Err(error) => vec![format!("{part}: the API description is not usable: {error}")],
        }
    }

    fn compile(&self, schema: &Value) -> Result<Validator, String> {
        let mut reached = Map::new();
        self.gather(schema, &mut reached);
        let whole = merged(schema.clone(), json!({"components": {"schemas": reached}}));
        jsonschema::validator_for(&whole).map_err(|error| error.to_string())
    }

    /// Collects the components that `value` refers to, directly or not.
    fn gather(&self, value: &Value, reached: &mut Map<String, Value>) {
        match value {
            Value::Object(fields) => fields.values().for_each(|value| self.gather(value, reached)),
            Value::Array(items) => items.iter().for_each(|value| self.gather(value, reached)),
            Value::String(reference) => {
                if let Some(name) = reference.strip_prefix(COMPONENTS)
                    && let Some(component) = self.components.get(name)
                    && !reached.contains_key(name)
                {
                    reached.insert(name.to_owned(), component.clone());
                    self.gather(component, reached);
                }
            }
            _ => {}
        }
    }
}
