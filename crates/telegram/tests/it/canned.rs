//! A Telegram whose every answer the test writes.

use postern_chat::Address;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

pub use crate::rig::with;

pub fn ok(result: Value) -> Canned {
    Canned::new(200, json!({"ok": true, "result": result}))
}

pub fn refused(status: u16, description: &str) -> Canned {
    Canned::new(status, json!({"ok": false, "description": description}))
}

/// The methods that were called, in order.
pub fn methods(server: &Http) -> Vec<String> {
    server.requests().iter().map(|request| request.line.rsplit('/').next().unwrap().to_owned()).collect()
}

pub fn bodies(server: &Http) -> Vec<Value> {
    server.requests().iter().map(|request| serde_json::from_slice(&request.body).unwrap()).collect()
}

pub fn at(chat: i64) -> Address {
    Address { place: chat.to_string(), topic: None }
}
