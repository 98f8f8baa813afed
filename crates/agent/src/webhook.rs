//! A tenant's own agent, as `docs/webhook-agents.md` describes it.

use std::time::Duration;

use postern_egress::Egress;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::draft::{CallPiece, Draft};
use crate::failure::{Failure, quote};
use crate::outgoing::Outgoing;
use crate::{Endpoint, Entry, LONGEST_ANSWER, LONGEST_LISTING, Model};

#[derive(Deserialize)]
struct Reply {
    text: Option<String>,
    tool_calls: Option<Vec<Call>>,
    tokens: Option<u32>,
}

#[derive(Deserialize)]
struct Call {
    id: Option<String>,
    name: String,
    arguments: Option<Map<String, Value>>,
}

/// For a request that has no id of its own, since receivers drop repeats.
pub(crate) fn new_id() -> String {
    Uuid::now_v7().to_string()
}

/// Any 2xx will do.
pub(crate) async fn ping(egress: &Egress, endpoint: &Endpoint) -> Result<(), Failure> {
    post(egress, endpoint, &new_id(), &json!({"type": "ping"}), LONGEST_LISTING).await.map(drop)
}

pub(crate) async fn step(
    egress: &Egress,
    model: &Model,
    id: &str,
    turn: &Value,
    outgoing: &Outgoing<'_>,
) -> Result<Draft, Failure> {
    let body = json!({
        "type": "turn.step",
        "agent": model.name,
        "turn": turn,
        "system": outgoing.system.unwrap_or_default(),
        "messages": Value::from_iter(outgoing.entries.iter().map(message)),
        "tools": outgoing.tools,
    });
    let reply = post(egress, &model.endpoint, id, &body, LONGEST_ANSWER).await?;
    read(&reply).map_err(|problem| Failure::BadReply { said: quote(Some(&problem), model.endpoint.key()) })
}

async fn post(
    egress: &Egress,
    endpoint: &Endpoint,
    id: &str,
    body: &Value,
    timeout: Duration,
) -> Result<Vec<u8>, Failure> {
    let secret = endpoint.key().ok_or(Failure::NoSecret)?.into();
    let mut request = egress.signed(&endpoint.base_url, &secret, id, &body.to_string())?;
    *request.timeout_mut() = Some(timeout);
    let reply = egress.send(request).await?;
    if reply.status.is_success() { Ok(reply.body) } else { Err(Failure::refused(&reply, endpoint)) }
}

fn message(entry: &Entry) -> Value {
    match entry {
        Entry::User { text, images } => {
            let images = images.iter().map(|image| json!({"media_type": image.media_type, "data": image.base64()}));
            json!({"role": "user", "text": text, "images": Value::from_iter(images)})
        }
        Entry::Assistant { text, calls } => json!({"role": "assistant", "text": text, "tool_calls": calls}),
        Entry::Result { call_id, text, failed } => {
            json!({"role": "tool", "tool_call_id": call_id, "text": text, "failed": failed})
        }
    }
}

fn read(body: &[u8]) -> Result<Draft, String> {
    let reply: Reply = serde_json::from_slice(body).map_err(|error| error.to_string())?;
    if reply.text.is_none() && reply.tool_calls.is_none() {
        return Err("it has neither `text` nor `tool_calls`".to_owned());
    }
    let mut draft = Draft::default();
    draft.counted = reply.tokens.unwrap_or_default().into();
    draft.say(&reply.text.unwrap_or_default());
    for (index, Call { id, name, arguments }) in (0..).zip(reply.tool_calls.unwrap_or_default()) {
        let arguments = Value::Object(arguments.unwrap_or_default()).to_string();
        draft.call(CallPiece { index: Some(index), id: &id.unwrap_or_default(), name: &name, arguments: &arguments });
    }
    Ok(draft)
}
