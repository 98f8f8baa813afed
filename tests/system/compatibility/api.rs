//! The API keeps all that the snapshot of its description has.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use super::FIXTURES;
use crate::rig::Site;

/// Words for people, which may change, unless they are the names of fields.
const PROSE: [&str; 6] = ["description", "summary", "example", "examples", "tags", "info"];

/// Finds what would break a client that was written for an older description.
struct Comparison {
    /// The schemas that a client sends. Only there does a newly required field break it.
    sent: BTreeSet<String>,
}

impl Comparison {
    fn breaks(old: &Value, new: &Value) -> Vec<String> {
        let operations = old["paths"].as_object().unwrap().values().flat_map(|item| item.as_object().unwrap().values());
        let mut unread = Vec::from_iter(operations.filter_map(|operation| operation.get("requestBody")));
        let mut sent = BTreeSet::new();
        while let Some(schema) = unread.pop() {
            for reference in schema.to_string().split(r##""$ref":"#"##).skip(1) {
                let target = reference.split('"').next().unwrap();
                if sent.insert(format!("{target}/")) {
                    unread.push(old.pointer(target).unwrap());
                }
            }
        }
        Self { sent }.compare("", old, new)
    }

    fn compare(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        match (old, new) {
            (Value::Object(fields), Value::Object(_)) => {
                let fields =
                    fields.iter().filter(|(key, _)| at.ends_with("/properties") || !PROSE.contains(&key.as_str()));
                let changes = fields.flat_map(|(key, value)| self.compare(&format!("{at}/{key}"), value, &new[key]));
                changes.chain(self.new_demands(at, old, new)).collect()
            }
            (Value::Array(items), Value::Array(present)) if !at.ends_with("/type") => {
                let is_kept = |item: &Value| present.iter().any(|other| self.compare(at, item, other).is_empty());
                items.iter().filter(|item| !is_kept(item)).map(|item| format!("{at} lost or changed {item}")).collect()
            }
            _ if old == new => Vec::new(),
            (_, Value::Null) => vec![format!("{at} is gone")],
            _ => vec![format!("{at} was {old}, and is {new}")],
        }
    }

    fn new_demands(&self, at: &str, old: &Value, new: &Value) -> Vec<String> {
        let list = |of: &Value, key: &str| of[key].as_array().cloned().unwrap_or_default();
        let is_sent = at.contains("/requestBody") || self.sent.iter().any(|name| format!("{at}/").starts_with(name));
        let demands = |of: &Value| {
            let parameters = list(of, "parameters").into_iter().filter(|parameter| parameter["required"] == true);
            let fields = list(of, "required").into_iter().filter(|_| is_sent);
            let body = (of["requestBody"]["required"] == true).then(|| json!("a body"));
            Vec::from_iter(parameters.map(|parameter| parameter["name"].clone()).chain(fields).chain(body))
        };
        let before = demands(old);
        demands(new).iter().filter(|name| !before.contains(name)).map(|name| format!("{at} now needs {name}")).collect()
    }
}

fn snapshot() -> Value {
    serde_json::from_slice(&fs::read(format!("{FIXTURES}/openapi.json")).unwrap()).unwrap()
}

/// With `POSTERN_REFRESH_OPENAPI`, it then takes the additions into the snapshot.
#[tokio::test]
async fn the_api_keeps_all_of_its_snapshot() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let served = reqwest::get(format!("{}/api/v1/openapi.json", postern.origin)).await.unwrap();
    let served: Value = served.json().await.unwrap();
    assert_eq!(Comparison::breaks(&snapshot(), &served), Vec::<String>::new());
    if std::env::var_os("POSTERN_REFRESH_OPENAPI").is_some() {
        fs::write(format!("{FIXTURES}/openapi.json"), format!("{served:#}\n")).unwrap();
    }
}

#[test]
fn a_removal_or_a_change_is_caught_and_an_addition_is_not() {
    let old = snapshot();
    let decisions = "/paths/~1api~1v1~1tenants~1{tenant}~1decisions/get";
    let breaks = |at: &str, change: &dyn Fn(&mut Value)| {
        let mut new = old.clone();
        change(new.pointer_mut(at).unwrap());
        !Comparison::breaks(&old, &new).is_empty()
    };
    let without = |at: &str, key: &str| breaks(at, &|value| drop(value.as_object_mut().unwrap().remove(key).unwrap()));
    let with = |at: &str, item: Value| breaks(at, &|list| list.as_array_mut().unwrap().push(item.clone()));
    let set = |at: &str, key: &str, to: Value| breaks(at, &|value| value[key] = to.clone());
    let (parameters, schema) = (&format!("{decisions}/parameters"), |rest| format!("/components/schemas/{rest}"));

    assert!(without("/paths", "/api/v1/me"));
    assert!(without(&schema("Bot/properties"), "status"));
    assert!(breaks(parameters, &|list| drop(list.as_array_mut().unwrap().pop())));
    assert!(breaks(&schema("ProviderKind/enum"), &|list| drop(list.as_array_mut().unwrap().pop())));
    assert!(set(&schema("Bot/properties/name"), "type", json!("integer")));
    assert!(with(parameters, json!({"name": "new", "in": "query", "required": true})));
    assert!(with(&schema("BotSettings/required"), json!("new")));

    assert!(!set("/paths", "/api/v1/new", json!({})));
    assert!(!set(decisions, "summary", json!("Other words.")));
    assert!(!set(&schema("BotSettings/properties"), "new", json!({"type": "string"})));
    assert!(!with(parameters, json!({"name": "new", "in": "query", "required": false})));
    assert!(!with(&schema("Bot/required"), json!("new")));
}
