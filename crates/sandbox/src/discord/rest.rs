//! The way of a REST request: who asks, faults, limits, then the route's handler.

use std::sync::Arc;

use actix_web::{HttpRequest, HttpResponse, web};
use serde_json::{Value, json};

use super::{
    account::HEARTBEAT_MS,
    gateway, objects, refusal,
    request::{self, Path},
    resources, routes,
};
use crate::{
    Effect, Platform, Scope,
    exchange::{Exchange, Outcome, Reply, header, host},
    registry::Bearer,
    server::Shared,
    state::{Room, State, User},
};

const INVALID_REQUESTS_BEFORE_BAN: usize = 10_000;
const INVALID_REQUESTS_WINDOW_MS: i64 = 600_000;

/// What a handler is given.
pub struct Call<'a> {
    pub bot: &'a Arc<User>,
    pub operation: &'static str,
    pub host: String,
    /// The first id in the path.
    pub resource: i64,
    /// The second.
    pub item: i64,
    /// The third.
    pub subitem: i64,
    /// The emoji or the interaction's token in the path.
    pub word: &'a str,
    pub query: &'a Value,
    pub body: &'a Value,
}

impl Call<'_> {
    /// Records that the call took effect.
    pub fn acted(&self, state: &mut State, room: Option<&Room>, detail: &str) {
        state.note_act(self.bot, self.operation, room, detail);
    }
}

pub async fn serve(
    shared: web::Data<Shared>,
    path: web::Path<String>,
    request: HttpRequest,
    body: web::Bytes,
) -> HttpResponse {
    let Path { shape, ids, word } = Path::read(&path);
    let found = routes::route(request.method().as_str(), &shape);
    let operation = found.map_or_else(|| format!("{} /{path}", request.method()), |(name, ..)| name.to_owned());

    let bearer = match authenticate(&shared, &request, &operation, word) {
        Ok(bearer) => bearer,
        Err(answer) => return answer.into(),
    };
    let parsed = request::body(&request, &operation, body).await;
    let mut exchange = Exchange {
        platform: Platform::Discord,
        bearer: bearer.clone(),
        query: request::query(&request, &operation),
        operation,
        place: None,
        body: parsed.clone().unwrap_or_default(),
        effect: None,
    };
    let begun = exchange.begin(&shared);
    let reply = {
        let state = &mut *bearer.world.lock();
        let interaction = state.interaction(word).map(|it| (it.id, it.place.clone()));
        let (top, place) = interaction.unzip();
        let top = top.or(ids.first().copied());
        exchange.place = place.or_else(|| Some(resources::room(state, top?)?.name.clone()));
        state.discord_account(&bearer.user).host = host(&request);
        let outcome = screen(state, &exchange, &request).and_then(|()| {
            let (operation, status, handler) = found.ok_or_else(|| refusal::plain(404))?;
            let targets = routes::targets(request.method().as_str(), operation, &exchange.body);
            exchange.effect = state.faults.draw(targets, Some(&bearer.user.name));
            let imposed = match exchange.effect {
                Some(Effect::Status(status)) => return Err(refusal::plain(status)),
                Some(Effect::BanPage) => return Err(Reply::ban_page()),
                Some(Effect::RateLimit { retry_after, scope }) => Some((retry_after, scope)),
                _ => None,
            };
            let bucket = state.discord_account(&bearer.user).limits.take((operation, top), imposed)?;
            let [resource, item, subitem] = [0, 1, 2].map(|index| ids.get(index).copied().unwrap_or_default());
            let Exchange { query, body, .. } = &exchange;
            let call =
                Call { bot: &bearer.user, operation, host: host(&request), resource, item, subitem, word, query, body };
            let result = parsed.ok_or(refusal::INVALID_JSON.into()).and_then(|_| handler(state, &call));
            // An interaction's callback has a body only when it is asked for one.
            let success = |body: Value| Reply::new(if status == 204 && !body.is_null() { 200 } else { status }, body);
            Ok(bucket.stamp(result.map_or_else(|refusal| refusal, success)))
        });
        let reply = outcome.unwrap_or_else(|refusal| refusal);
        let is_excused = reply.body.is_string() || reply.limit.is_some_and(|(_, scope)| scope == Scope::Shared);
        if matches!(reply.status, 401 | 403 | 429) && !is_excused {
            state.invalid_requests.count();
        }
        reply
    };
    exchange.finish(&shared, begun, reply).await
}

/// The bot behind a request, or else the whole answer to it.
fn authenticate(shared: &Shared, request: &HttpRequest, operation: &str, word: &str) -> Outcome<Bearer> {
    if routes::answers_interaction(operation) {
        let is_callback = operation == "create_interaction_response";
        let unknown = if is_callback { refusal::UNKNOWN_INTERACTION } else { refusal::INVALID_WEBHOOK_TOKEN };
        return Ok(shared.worlds.responder(word).ok_or(unknown)?);
    }
    let (scheme, token) = header(request, "Authorization").split_once(' ').unwrap_or_default();
    match shared.worlds.bearer(Platform::Discord, token).map_err(|_| refusal::plain(503))? {
        Some(bearer) if scheme == "Bot" && bearer.user.is_bot() => Ok(bearer),
        Some(bearer) if scheme == "Bearer" && !bearer.user.is_bot() && operation == "get_my_user" => {
            check_client(request)?;
            Err(Reply::new(200, objects::own_user(&bearer.user)))
        }
        _ if operation == "get_gateway" => {
            Err(Reply::new(200, json!({"url": gateway::url(&host(request), "gateway", HEARTBEAT_MS)})))
        }
        _ => Err(refusal::plain(401)),
    }
}

/// What Discord checks before it looks at the route.
fn screen(state: &mut State, exchange: &Exchange, request: &HttpRequest) -> Outcome<()> {
    if state.invalid_requests.wait(INVALID_REQUESTS_BEFORE_BAN, INVALID_REQUESTS_WINDOW_MS) > 0 {
        return Err(Reply::ban_page());
    }
    check_client(request)?;
    if exchange.bearer.is_revoked(state) { Err(refusal::plain(401)) } else { Ok(()) }
}

pub fn check_client(request: &HttpRequest) -> Outcome<()> {
    if header(request, "User-Agent").starts_with("DiscordBot (") { Ok(()) } else { Err(refusal::BLOCKED_CLIENT.into()) }
}
