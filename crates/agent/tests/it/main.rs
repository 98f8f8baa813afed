#![cfg(test)]

mod compaction;
mod failures;
mod history;
mod mcp;
mod mcp_failures;
mod requests;
mod sandbox;
mod streams;
mod webhook;

use std::time::Duration;

use postern_agent::{
    Answer, Endpoint, Entry, Image, Kind, Line, Model, ModelError, Models, Prompt, Role, Step, ToolCall, ToolSpec,
};
use postern_egress::Egress;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};
use tokio::sync::watch;

const KEY: &str = "sk-test-0123456789";

fn models() -> Models {
    Models::new(Egress::new(false).unwrap())
}

fn model(kind: Kind, base_url: String, name: &str) -> Model {
    Model {
        endpoint: Endpoint { kind, base_url, api_key: Some(KEY.into()), trusted: true, confidential: false },
        name: name.to_owned(),
    }
}

fn line(role: Role, text: &str) -> Line {
    Line { role, text: text.to_owned() }
}

/// The least that a compatible server sends.
fn says(content: impl Into<Value>) -> Canned {
    Canned::new(200, json!({"choices": [{"message": {"content": content.into()}}]}))
}

async fn ask(candidates: &[Model]) -> Result<Answer, ModelError> {
    models().answer(candidates, "Be brief.", &[line(Role::User, "Hi")]).await
}

fn user(text: &str) -> Entry {
    Entry::User { text: text.into(), images: vec![] }
}

fn picture(text: &str) -> Entry {
    Entry::User { text: text.into(), images: vec![Image { media_type: "image/png".into(), bytes: [1, 2, 3].into() }] }
}

fn lookup(id: &str, arguments: Value) -> ToolCall {
    ToolCall { id: id.into(), name: "lookup".into(), arguments }
}

/// A call of `lookup`, and its result.
fn exchange(id: &str, result: &str) -> [Entry; 2] {
    [
        Entry::Assistant { text: String::new(), calls: vec![lookup(id, json!({}))] },
        Entry::Result { call_id: id.into(), text: result.into(), failed: false },
    ]
}

/// A request, with the tool `lookup` on offer.
fn prompt() -> Prompt {
    let tool = ToolSpec { name: "lookup".into(), description: "Looks.".into(), parameters: json!({"type": "object"}) };
    Prompt { task: vec![user("Hi")], tools: vec![tool], ..Prompt::default() }
}

async fn step(kind: Kind, url: String, prompt: &Prompt) -> Result<Step, ModelError> {
    models().step(&[model(kind, url, "m")], prompt, &watch::Sender::default()).await
}

/// The body that an endpoint is sent for `prompt`.
async fn sent(kind: Kind, prompt: &Prompt) -> Value {
    let server = Http::start([Canned::new(401, "")]);
    step(kind, server.url(), prompt).await.unwrap_err();
    server.requests()[0].json()
}

fn refusal(status: u16, message: &str) -> Canned {
    Canned::new(status, json!({"error": {"message": message}}))
}

async fn until_requests(server: &Http, count: usize) {
    while server.requests().len() < count {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

/// Moves the clock on once the server has had `requests`.
async fn skip_wait(server: &Http, requests: usize, wait: Duration) {
    until_requests(server, requests).await;
    tokio::time::pause();
    tokio::time::advance(wait).await;
    tokio::time::resume();
}
