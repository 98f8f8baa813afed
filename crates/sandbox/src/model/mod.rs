//! The scripted model, behind OpenAI's and Anthropic's APIs.

mod anthropic;
mod demo;
mod openai;
mod script;

use std::{convert::Infallible, time::Duration};

use actix_web::{HttpRequest, HttpResponse, web};
pub use anthropic::Anthropic;
pub use openai::OpenAi;
pub(crate) use script::Scripts;
pub use script::{Script, ToolCall};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Effect, Event, Target, World,
    exchange::{Outcome, Reply, deliver, header, reason},
    json::{flag, list as array, text},
    queue::{BYTES_PER_ITEM, weigh},
    seed::Seed,
    server::Shared,
};

pub const NAMES: [&str; 2] = ["scripted", "scripted-fallback"];

/// One message that the model was sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// `system`, `user`, `assistant` or `tool`.
    pub role: String,
    pub text: String,
}

/// What the model answers.
pub struct Answer {
    id: String,
    model: String,
    text: String,
    calls: Vec<ToolCall>,
    input_tokens: usize,
    output_tokens: usize,
}

impl Answer {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split_inclusive(' ')
    }

    /// The tool calls, each with an id.
    fn calls(&self) -> impl Iterator<Item = (String, &ToolCall)> {
        self.calls.iter().enumerate().map(|(index, call)| (format!("call_{}_{index}", self.id), call))
    }
}

/// A call's arguments as a stream brings them: in pieces that are no JSON by themselves.
fn argument_pieces(call: &ToolCall) -> Vec<String> {
    call.arguments.to_string().split_inclusive(':').map(str::to_owned).collect()
}

/// The tool calls that have no result yet. Both APIs want each answered once, before the conversation goes on.
#[derive(Default)]
struct OpenCalls<'a>(Vec<&'a str>);

impl<'a> OpenCalls<'a> {
    fn answer(&mut self, id: &str) -> Result<(), &'static str> {
        let index = self.0.iter().position(|open| *open == id).ok_or("a tool's result answers no call before it")?;
        self.0.remove(index);
        Ok(())
    }

    /// Goes on to a message that makes these calls.
    fn advance(&mut self, calls: impl IntoIterator<Item = &'a Value>) -> Result<(), &'static str> {
        let unanswered = std::mem::replace(&mut self.0, calls.into_iter().map(|call| text(call, "/id")).collect());
        if unanswered.is_empty() { Ok(()) } else { Err("a tool call is not followed by its result") }
    }
}

/// A provider's wire format.
pub trait Dialect {
    /// The conversation in a request, or what is wrong with the request.
    fn turns(request: &HttpRequest, body: &Value) -> Result<Vec<Turn>, &'static str>;
    fn whole(answer: &Answer) -> Value;
    /// The answer as server-sent events.
    fn events(answer: &Answer, body: &Value) -> Vec<String>;
}

/// An error in a shape that the clients of both APIs read.
fn refusal(status: u16, message: &str) -> Reply {
    let kind = match status {
        401 => "authentication_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    Reply::new(status, json!({"type": "error", "error": {"type": kind, "message": message}}))
}

/// The text of a `content` field: a string, or a list of parts.
fn content_text(content: Option<&Value>) -> String {
    match content {
        Some(Value::Array(parts)) => {
            parts.iter().filter_map(|part| part.get("text")?.as_str()).collect::<Vec<_>>().join("\n")
        }
        other => other.and_then(Value::as_str).unwrap_or_default().to_owned(),
    }
}

fn authenticate(shared: &Shared, request: &HttpRequest) -> Outcome<World> {
    let key = header(request, "Authorization").strip_prefix("Bearer ").unwrap_or(header(request, "x-api-key"));
    let seed = Seed::of_api_key(key).ok_or_else(|| refusal(401, "Incorrect API key provided"))?;
    shared.worlds.world(seed).map_err(|full| refusal(503, &full.to_string()))
}

pub async fn list(shared: web::Data<Shared>, request: HttpRequest) -> HttpResponse {
    let models = NAMES.map(|name| {
        json!({
            "id": name, "object": "model", "type": "model", "display_name": name, "owned_by": "sandbox",
            "created": 0, "created_at": "1970-01-01T00:00:00Z",
        })
    });
    let listed = |_| Reply::new(200, json!({"object": "list", "data": models, "has_more": false}));
    authenticate(&shared, &request).map_or_else(|refusal| refusal, listed).into()
}

pub async fn complete<D: Dialect>(shared: web::Data<Shared>, request: HttpRequest, body: web::Bytes) -> HttpResponse {
    respond::<D>(&shared, &request, &body).await.unwrap_or_else(HttpResponse::from)
}

async fn respond<D: Dialect>(shared: &Shared, request: &HttpRequest, body: &[u8]) -> Outcome<HttpResponse> {
    let world = authenticate(shared, request)?;
    let body: Value = serde_json::from_slice(body).map_err(|error| refusal(400, &error.to_string()))?;
    let turns = D::turns(request, &body).map_err(|problem| refusal(400, problem))?;
    let model = text(&body, "/model");
    let (script, effect, failure, mut released) = {
        let mut state = world.lock();
        let effect = state.faults.draw(&[Target::Model], None);
        let fault = failure(model, effect);
        let script = if fault.is_none() { state.scripts.take(model, &turns) } else { Script::default() };
        let failure = fault.or(script.status.map(|status| refusal(status, "The script made this request fail")));
        let name = |tool: &Value| text(tool.get("function").unwrap_or(tool), "/name").to_owned();
        let messages = newest_that_fit(&turns, state.keep);
        state.note(Event::Model {
            model: model.to_owned(),
            messages,
            tools: array(&body, "/tools").iter().map(name).collect(),
            status: failure.as_ref().map_or(200, |failure| failure.status),
        });
        (script, effect, failure, state.scripts.released.subscribe())
    };
    if script.hold {
        drop(released.changed().await);
    }
    tokio::time::sleep(Duration::from_millis(script.delay_ms)).await;
    failure.map_or(Ok(()), Err)?;

    let answer = answer(model, &turns, script);
    let response = if flag(&body, "/stream") == Some(true) {
        let events = D::events(&answer, &body).into_iter().map(|event| Ok::<_, Infallible>(web::Bytes::from(event)));
        HttpResponse::Ok().content_type("text/event-stream").streaming(futures_util::stream::iter(events))
    } else {
        HttpResponse::Ok().json(D::whole(&answer))
    };
    Ok(deliver(response, effect).await)
}

/// A request may be far larger than a world's whole record.
fn newest_that_fit(turns: &[Turn], keep: usize) -> Vec<Turn> {
    let mut room = Some(keep.saturating_mul(BYTES_PER_ITEM) / 2);
    let fitting = turns.iter().rev().take_while(|turn| {
        room = room.and_then(|room| room.checked_sub(weigh(turn)));
        room.is_some()
    });
    turns.iter().skip(turns.len() - fitting.count()).cloned().collect()
}

fn failure(model: &str, effect: Option<Effect>) -> Option<Reply> {
    match effect {
        _ if !NAMES.contains(&model) => Some(refusal(404, &format!("The model `{model}` does not exist"))),
        Some(Effect::Status(status)) => Some(refusal(status, reason(status))),
        Some(Effect::RateLimit { retry_after, scope }) => Some(refusal(429, reason(429)).limited(retry_after, scope)),
        Some(Effect::BanPage) => Some(Reply::ban_page()),
        _ => None,
    }
}

fn answer(model: &str, turns: &[Turn], script: Script) -> Answer {
    let tokens = |text: &str| text.len().div_ceil(4);
    let text = script.reply.or_else(|| script.tool_calls.is_empty().then(|| demo::reply(turns))).unwrap_or_default();
    Answer {
        id: hex::encode(rand::random::<[u8; 8]>()),
        model: model.to_owned(),
        input_tokens: turns.iter().map(|turn| tokens(&turn.text)).sum(),
        output_tokens: tokens(&text) + script.tool_calls.len(),
        text,
        calls: script.tool_calls,
    }
}
