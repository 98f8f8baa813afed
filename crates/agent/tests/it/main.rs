#![cfg(test)]

mod failures;
mod requests;
mod sandbox;

use postern_agent::{Answer, Endpoint, Kind, Line, Model, ModelError, Models, Role};
use postern_egress::Egress;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

const KEY: &str = "sk-test-0123456789";

fn models() -> Models {
    Models::new(Egress::new(false).unwrap())
}

fn model(kind: Kind, base_url: String, name: &str) -> Model {
    Model { endpoint: Endpoint { kind, base_url, api_key: Some(KEY.into()), trusted: true }, name: name.to_owned() }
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
