//! The scripted model, behind OpenAI's and Anthropic's APIs.

mod anthropic;
mod conversation;
mod demo;
mod openai;
mod script;

use std::{convert::Infallible, time::Duration};

use actix_web::{HttpRequest, HttpResponse, web};
pub use anthropic::Anthropic;
use conversation::OpenCalls;
pub use conversation::Turn;
use futures_util::{StreamExt, stream};
pub use openai::OpenAi;
pub(crate) use script::Scripts;
pub use script::{Script, ToolCall};
use serde_json::{Value, json};

use crate::{
    Effect, Event, Target, World,
    exchange::{Outcome, Reply, deliver, header, reason},
    json::{flag, list as array, text},
    queue::{BYTES_PER_ITEM, weigh},
    seed::Seed,
    server::Shared,
};

const TEXT_ONLY: &str = "scripted-fallback";
pub const NAMES: [&str; 2] = ["scripted", TEXT_ONLY];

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
    let images = turns.iter().map(|turn| turn.images).sum();
    let (script, effect, failure, mut released) = {
        let mut state = world.lock();
        let effect = state.faults.draw(&[Target::Model], None);
        let fault = failure(model, images, effect);
        let script = if fault.is_none() { state.scripts.take(model, &turns) } else { Script::default() };
        let failure = fault.or(script.status.map(|status| refusal(status, "The script made this request fail")));
        let name = |tool: &Value| text(tool.get("function").unwrap_or(tool), "/name").to_owned();
        let messages = newest_that_fit(&turns, state.keep);
        state.note(Event::Model {
            model: model.to_owned(),
            messages,
            tools: array(&body, "/tools").iter().map(name).collect(),
            images,
            status: failure.as_ref().map_or(200, |failure| failure.status),
        });
        (script, effect, failure, state.scripts.released.subscribe())
    };
    if script.hold {
        drop(released.changed().await);
    }
    tokio::time::sleep(Duration::from_millis(script.delay_ms)).await;
    failure.map_or(Ok(()), Err)?;

    let pause = Duration::from_millis(script.chunk_delay_ms);
    let answer = answer(model, &turns, script);
    let response = if flag(&body, "/stream") == Some(true) {
        let events = stream::iter(D::events(&answer, &body)).enumerate().then(move |(index, event)| async move {
            if index > 0 && !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
            Ok::<_, Infallible>(web::Bytes::from(event))
        });
        HttpResponse::Ok().content_type("text/event-stream").streaming(events)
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

fn failure(model: &str, images: usize, effect: Option<Effect>) -> Option<Reply> {
    match effect {
        _ if !NAMES.contains(&model) => Some(refusal(404, &format!("The model `{model}` does not exist"))),
        Some(Effect::Status(status)) => Some(refusal(status, reason(status))),
        Some(Effect::RateLimit { retry_after, scope }) => Some(refusal(429, reason(429)).limited(retry_after, scope)),
        Some(Effect::BanPage) => Some(Reply::ban_page()),
        _ if model == TEXT_ONLY && images > 0 => Some(refusal(400, &format!("`{model}` does not support image input"))),
        _ => None,
    }
}

fn answer(model: &str, turns: &[Turn], script: Script) -> Answer {
    let tokens = |text: &str| text.len().div_ceil(4);
    let is_usual = script.reply.is_none() && script.tool_calls.is_empty();
    let calls = if is_usual { demo::calls(turns) } else { script.tool_calls };
    let text = script.reply.or_else(|| calls.is_empty().then(|| demo::reply(turns))).unwrap_or_default();
    Answer {
        id: hex::encode(rand::random::<[u8; 8]>()),
        model: model.to_owned(),
        input_tokens: turns.iter().map(|turn| tokens(&turn.text)).sum(),
        output_tokens: tokens(&text) + calls.len(),
        text,
        calls,
    }
}
