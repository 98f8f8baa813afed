//! The way of a REST request: who asks, faults, limits, then the route's handler.

use std::sync::Arc;

use actix_web::{HttpMessage, HttpRequest, HttpResponse, web};
use serde_json::{Value, json};

use super::{account::HEARTBEAT_MS, gateway, messages, objects, refusal, resources};
use crate::{
    Effect, Platform, Scope, Target,
    exchange::{Exchange, Outcome, Reply, header, host},
    json::from_form,
    server::Shared,
    state::{State, User},
};

const INVALID_REQUESTS_BEFORE_BAN: usize = 10_000;
const INVALID_REQUESTS_WINDOW_MS: i64 = 600_000;

/// What a handler is given.
pub struct Call<'a> {
    pub bot: &'a Arc<User>,
    pub host: String,
    /// The first id in the path.
    pub resource: i64,
    /// The second.
    pub item: i64,
    pub query: &'a Value,
    pub body: &'a Value,
}

type Handler = fn(&mut State, &Call) -> Outcome;

/// The operation's name in Discord's OpenAPI document, its status on success, and its handler.
fn route(method: &str, path: &str) -> Option<(&'static str, u16, Handler)> {
    Some(match (method, path) {
        ("GET", "gateway") => ("get_gateway", 200, resources::gateway),
        ("GET", "gateway/bot") => ("get_bot_gateway", 200, resources::bot_gateway),
        ("GET", "applications/@me") => ("get_my_application", 200, resources::application),
        ("GET", "oauth2/applications/@me") => ("get_my_oauth2_application", 200, resources::application),
        ("GET", "users/@me") => ("get_my_user", 200, |_, call| Ok(objects::own_user(call.bot))),
        ("GET", "users/@me/guilds") => ("list_my_guilds", 200, resources::own_guilds),
        ("POST", "users/@me/channels") => ("create_dm", 200, resources::open_dm),
        ("GET", "channels/#") => ("get_channel", 200, resources::channel),
        ("GET", "channels/#/messages") => ("list_messages", 200, messages::list),
        ("POST", "channels/#/messages") => ("create_message", 200, messages::create),
        ("GET", "channels/#/messages/#") => ("get_message", 200, messages::get),
        ("POST", "channels/#/messages/#/threads") => ("create_thread_from_message", 201, messages::open_thread),
        ("POST", "channels/#/typing") => ("trigger_typing_indicator", 204, messages::typing),
        ("GET", "channels/#/thread-members") => ("list_thread_members", 200, resources::thread_members),
        ("GET", "channels/#/thread-members/#") => ("get_thread_member", 200, resources::thread_member),
        ("GET", "guilds/#") => ("get_guild", 200, resources::guild),
        ("GET", "guilds/#/channels") => ("list_guild_channels", 200, resources::channels),
        ("GET", "guilds/#/threads/active") => ("get_active_guild_threads", 200, resources::threads),
        ("GET", "guilds/#/roles") => ("list_guild_roles", 200, resources::roles),
        ("GET", "guilds/#/members") => ("list_guild_members", 200, resources::members),
        ("GET", "guilds/#/members/#") => ("get_guild_member", 200, resources::member),
        _ => return None,
    })
}

pub async fn serve(
    shared: web::Data<Shared>,
    path: web::Path<String>,
    request: HttpRequest,
    body: web::Bytes,
) -> HttpResponse {
    let ids: Vec<i64> = path.split('/').filter_map(|segment| segment.parse().ok()).collect();
    let shape: Vec<&str> = path.split('/').map(|segment| segment.parse::<i64>().map_or(segment, |_| "#")).collect();
    let found = route(request.method().as_str(), &shape.join("/"));
    let operation = found.map_or_else(|| format!("{} /{path}", request.method()), |(name, ..)| name.to_owned());

    let (scheme, token) = header(&request, "Authorization").split_once(' ').unwrap_or_default();
    let Ok(bearer) = shared.worlds.bearer(Platform::Discord, token) else { return refusal::plain(503).into() };
    let bearer = match bearer {
        Some(bearer) if scheme == "Bot" && bearer.user.is_bot() => bearer,
        Some(bearer) if scheme == "Bearer" && !bearer.user.is_bot() && operation == "get_my_user" => {
            return HttpResponse::Ok().json(objects::own_user(&bearer.user));
        }
        _ if operation == "get_gateway" => {
            return HttpResponse::Ok().json(json!({"url": gateway::url(&host(&request), "gateway", HEARTBEAT_MS)}));
        }
        _ => return refusal::plain(401).into(),
    };
    let parsed = match request.content_type() {
        _ if body.is_empty() => Some(Value::Null),
        "application/json" => serde_json::from_slice(&body).ok(),
        _ => None,
    };
    // Discord describes the ids in a query as strings, but for the one that pages through members.
    let snowflakes: &[&str] = if operation == "list_guild_members" { &[] } else { &["before", "after", "around"] };
    let mut exchange = Exchange {
        platform: Platform::Discord,
        bearer: bearer.clone(),
        operation,
        place: None,
        query: from_form(request.query_string().as_bytes(), snowflakes),
        body: parsed.clone().unwrap_or_default(),
        effect: None,
    };
    let begun = exchange.begin(&shared);
    let reply = {
        let state = &mut *bearer.world.lock();
        let room = ids.first().and_then(|&id| resources::room(state, id));
        exchange.place = room.map(|room| room.name.clone());
        let outcome = screen(state, &exchange, &request).and_then(|()| {
            let (operation, status, handler) = found.ok_or_else(|| refusal::plain(404))?;
            let sending = if operation == "create_message" { Target::Send } else { Target::Request };
            exchange.effect = state.faults.draw(&[Target::Request, sending], Some(&bearer.user.name));
            let imposed = match exchange.effect {
                Some(Effect::Status(status)) => return Err(refusal::plain(status)),
                Some(Effect::BanPage) => return Err(Reply::ban_page()),
                Some(Effect::RateLimit { retry_after, scope }) => Some((retry_after, scope)),
                _ => None,
            };
            let bucket = state.discord_account(&bearer.user).limits.take((operation, ids.first().copied()), imposed)?;
            let [resource, item] = [0, 1].map(|index| ids.get(index).copied().unwrap_or_default());
            let Exchange { query, body, .. } = &exchange;
            let call = Call { bot: &bearer.user, host: host(&request), resource, item, query, body };
            let result = parsed.ok_or(refusal::INVALID_JSON.into()).and_then(|_| handler(state, &call));
            Ok(bucket.stamp(result.map_or_else(|refusal| refusal, |body| Reply::new(status, body))))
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

/// What Discord checks before it looks at the route.
fn screen(state: &mut State, exchange: &Exchange, request: &HttpRequest) -> Outcome<()> {
    if state.invalid_requests.wait(INVALID_REQUESTS_BEFORE_BAN, INVALID_REQUESTS_WINDOW_MS) > 0 {
        Err(Reply::ban_page())
    } else if !header(request, "User-Agent").starts_with("DiscordBot (") {
        Err(refusal::BLOCKED_CLIENT.into())
    } else if exchange.bearer.is_revoked(state) {
        Err(refusal::plain(401))
    } else {
        Ok(())
    }
}
