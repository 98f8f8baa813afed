//! A Telegram whose every answer the test writes.

use postern_chat::Address;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

pub fn ok(result: Value) -> Canned {
    Canned::new(200, json!({"ok": true, "result": result}))
}

pub fn bodies(server: &Http) -> Vec<Value> {
    server.requests().iter().map(|request| serde_json::from_slice(&request.body).unwrap()).collect()
}

pub fn at(chat: i64) -> Address {
    Address { place: chat.to_string(), topic: None }
}

/// `object` with these fields added or replaced.
pub fn with(mut object: Value, fields: &Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}
