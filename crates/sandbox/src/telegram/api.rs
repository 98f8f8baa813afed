//! The way of a Bot API request: who asks, faults, then the method.

use std::sync::Arc;

use actix_web::{HttpMessage, HttpRequest, HttpResponse, web};
use serde_json::{Value, json};

use super::{chats, poll, refusal, send, webhook};
use crate::{
    Effect, Platform, Scope, Target,
    exchange::{Exchange, Outcome, Reply},
    json::{from_form, integer, merged},
    registry::Bearer,
    server::Shared,
    state::{State, User},
};

/// What a method is given.
pub struct Call<'a> {
    pub shared: &'a Shared,
    pub bearer: &'a Bearer,
    pub bot: &'a Arc<User>,
    pub parameters: &'a Value,
}

type Handler = fn(&mut State, &Call) -> Outcome;

/// It waits, so it can't run under the world's lock as the other methods do.
const GET_UPDATES: &str = "getUpdates";
const METHODS: [(&str, Handler); 10] = [
    ("getMe", chats::get_me),
    ("getChat", chats::get_chat),
    ("getChatMember", chats::get_member),
    ("getChatMemberCount", chats::count_members),
    ("leaveChat", chats::leave),
    ("sendMessage", send::message),
    ("sendChatAction", send::chat_action),
    ("setWebhook", webhook::set),
    ("deleteWebhook", webhook::delete),
    ("getWebhookInfo", webhook::info),
];

pub async fn serve(
    shared: web::Data<Shared>,
    path: web::Path<(String, String)>,
    request: HttpRequest,
    body: web::Bytes,
) -> HttpResponse {
    let (token, method) = path.into_inner();
    let bearer = match shared.worlds.bearer(Platform::Telegram, &token) {
        Ok(Some(bearer)) => bearer,
        Ok(None) => return refusal(if token.contains(':') { 401 } else { 404 }, "").into(),
        Err(full) => return refusal(503, &full.to_string()).into(),
    };
    let mut names = METHODS.iter().map(|(name, _)| *name).chain([GET_UPDATES]);
    let parameters = parameters(&request, &body);
    let mut exchange = Exchange {
        platform: Platform::Telegram,
        bearer,
        operation: names.find(|name| name.eq_ignore_ascii_case(&method)).map_or(method, str::to_owned),
        place: None,
        query: Value::Null,
        body: parameters.clone().unwrap_or_default(),
        effect: None,
    };
    let begun = exchange.begin(&shared);
    let outcome = match parameters {
        Some(_) => answer(&shared, &mut exchange).await,
        None => Err(refusal(400, "the body is neither a JSON object nor a URL-encoded form")),
    };
    let reply = outcome.map_or_else(|refusal| refusal, |result| Reply::new(200, json!({"ok": true, "result": result})));
    exchange.finish(&shared, begun, reply).await
}

fn parameters(request: &HttpRequest, body: &[u8]) -> Option<Value> {
    let form = |bytes| from_form(bytes, &["text", "secret_token"]);
    let from_body = match request.content_type() {
        _ if body.is_empty() => Value::Null,
        "application/json" => serde_json::from_slice(body).ok().filter(Value::is_object)?,
        "application/x-www-form-urlencoded" => form(body),
        _ => return None,
    };
    Some(merged(form(request.query_string().as_bytes()), from_body))
}

async fn answer(shared: &Shared, exchange: &mut Exchange) -> Outcome {
    let Exchange { bearer, operation, body: parameters, place, effect, .. } = exchange;
    {
        let state = &mut *bearer.world.lock();
        if bearer.is_revoked(state) {
            return Err(refusal(401, ""));
        }
        let call = Call { shared, bearer, bot: &bearer.user, parameters };
        *place = chats::room(state, &call).ok().map(|room| room.name);
        let target = match operation.as_str() {
            "sendMessage" => Target::Send,
            GET_UPDATES => Target::Poll,
            _ => Target::Request,
        };
        *effect = state.faults.draw(&[Target::Request, target], Some(&call.bot.name));
        obstruct(state, &call, *effect, target)?;
        if operation != GET_UPDATES {
            let (_, handler) = METHODS.iter().find(|(name, _)| name == operation).ok_or_else(|| refusal(404, ""))?;
            return handler(state, &call);
        }
    }
    poll::get_updates(bearer, parameters).await
}

/// Refuses a request for a fault that strikes now, or for an injected limit that still holds.
fn obstruct(state: &mut State, call: &Call, effect: Option<Effect>, target: Target) -> Outcome<()> {
    let chat = integer(call.parameters, "/chat_id");
    let limits = &mut state.telegram_account(call.bot).limits;
    match effect {
        Some(Effect::Status(status)) => Err(refusal(status, "")),
        Some(Effect::BanPage) => Err(Reply::ban_page()),
        Some(Effect::Conflict) => Err(refusal(409, poll::OTHER_POLLER)),
        Some(Effect::RateLimit { retry_after, scope }) => {
            Err(limits.impose(chat.filter(|_| scope != Scope::Global), retry_after))
        }
        // Flood control never keeps a bot from receiving.
        _ if target == Target::Poll => Ok(()),
        _ => limits.check_imposed(chat),
    }
}
