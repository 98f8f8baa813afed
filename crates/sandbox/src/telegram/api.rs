//! The way of a Bot API request: who asks, faults, then the method.

use std::sync::Arc;

use actix_web::{HttpMessage, HttpRequest, HttpResponse, web};
use serde_json::{Value, json};

use super::{
    business, buttons, chats, edits, ephemeral, files, managed, marks, media, members, menus, poll, refusal, send,
    topics, webhook,
};
use crate::{
    Effect, Platform, Scope, Target,
    exchange::{Exchange, Outcome, Reply},
    json::{from_form, integer, merged},
    registry::Bearer,
    server::Shared,
    state::{Room, State, User},
};

/// What a method is given.
pub struct Call<'a> {
    pub shared: &'a Shared,
    pub bearer: &'a Bearer,
    pub bot: &'a Arc<User>,
    pub method: &'a str,
    pub parameters: &'a Value,
}

impl Call<'_> {
    /// Records that the call took effect, and gives the usual answer.
    pub fn acted(&self, state: &mut State, room: &Room, detail: &str) -> Value {
        state.note_act(self.bot, self.method, Some(room), detail);
        true.into()
    }
}

type Handler = fn(&mut State, &Call) -> Outcome;

/// It waits, so it can't run under the world's lock as the other methods do.
const GET_UPDATES: &str = "getUpdates";
const PLAIN: &[Target] = &[Target::Request];
const POLL: &[Target] = &[Target::Request, Target::Poll];
const SEND: &[Target] = &[Target::Request, Target::Send];
const EDIT: &[Target] = &[Target::Request, Target::Edit];
const ACTION: &[Target] = &[Target::Request, Target::Action];
const MEDIA: &[Target] = &[Target::Request, Target::Send, Target::Action];
/// Each with the faults that can strike it.
const METHODS: &[(&str, &[Target], Handler)] = &[
    ("getMe", PLAIN, chats::get_me),
    ("getChat", PLAIN, chats::get_chat),
    ("getChatMember", PLAIN, chats::get_member),
    ("getChatMemberCount", PLAIN, chats::count_members),
    ("getChatAdministrators", PLAIN, members::administrators),
    ("restrictChatMember", ACTION, members::restrict),
    ("banChatMember", ACTION, members::ban),
    ("unbanChatMember", ACTION, members::unban),
    ("leaveChat", PLAIN, chats::leave),
    ("sendMessage", SEND, send::message),
    ("sendChatAction", PLAIN, send::chat_action),
    ("sendMessageDraft", EDIT, edits::draft),
    ("editMessageText", EDIT, edits::edit_text),
    ("editMessageReplyMarkup", EDIT, edits::edit_markup),
    ("deleteMessage", ACTION, edits::delete),
    ("editEphemeralMessageText", EDIT, ephemeral::edit_text),
    ("editEphemeralMessageReplyMarkup", EDIT, ephemeral::edit_markup),
    ("deleteEphemeralMessage", PLAIN, ephemeral::delete),
    ("setMyCommands", PLAIN, menus::set),
    ("getMyCommands", PLAIN, menus::get),
    ("deleteMyCommands", PLAIN, menus::delete),
    ("getBusinessConnection", PLAIN, business::get),
    ("getManagedBotToken", PLAIN, managed::token),
    ("answerCallbackQuery", PLAIN, buttons::answer),
    ("setMessageReaction", ACTION, marks::react),
    ("pinChatMessage", ACTION, marks::pin),
    ("unpinChatMessage", ACTION, marks::unpin),
    ("sendPoll", MEDIA, media::send_poll),
    ("sendSticker", MEDIA, media::send_sticker),
    ("sendDocument", MEDIA, media::send_document),
    ("getStickerSet", PLAIN, media::sticker_set),
    ("getUserProfilePhotos", PLAIN, files::profile_photos),
    ("getFile", PLAIN, files::get),
    ("createForumTopic", ACTION, topics::create),
    ("editForumTopic", ACTION, topics::edit),
    ("deleteForumTopic", ACTION, topics::delete),
    ("setWebhook", PLAIN, webhook::set),
    ("deleteWebhook", PLAIN, webhook::delete),
    ("getWebhookInfo", PLAIN, webhook::info),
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
    let mut names = METHODS.iter().map(|(name, ..)| *name).chain([GET_UPDATES]);
    let parameters = match request.content_type() {
        "multipart/form-data" => uploaded(&request, body).await,
        _ => parameters(&request, &body),
    };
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

/// A form's parts are all text, so what reads as JSON is taken for it.
async fn uploaded(request: &HttpRequest, body: web::Bytes) -> Option<Value> {
    let typed = |part: Value| part.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(part);
    Some(crate::upload::form(request, body).await?.into_iter().map(|(name, part)| (name, typed(part))).collect())
}

fn parameters(request: &HttpRequest, body: &[u8]) -> Option<Value> {
    let form = |bytes| {
        from_form(
            bytes,
            &["text", "secret_token", "callback_query_id", "file_id", "name", "question", "business_connection_id"],
        )
    };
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
        let call = Call { shared, bearer, bot: &bearer.user, method: operation, parameters };
        let room = chats::message(state, &call).map(|(room, _)| room).or_else(|_| chats::room(state, &call));
        *place = room.ok().map(|room| room.name);
        let method = METHODS.iter().find(|(name, ..)| name == operation);
        let targets = if operation == GET_UPDATES { POLL } else { method.map_or(PLAIN, |(_, targets, _)| targets) };
        *effect = state.faults.draw(targets, Some(&call.bot.name));
        obstruct(state, &call, *effect)?;
        if operation != GET_UPDATES {
            let (.., handler) = method.ok_or_else(|| refusal(404, ""))?;
            return handler(state, &call);
        }
    }
    poll::get_updates(bearer, parameters).await
}

/// Refuses a request for a fault that strikes now, or for an injected limit that still holds.
fn obstruct(state: &mut State, call: &Call, effect: Option<Effect>) -> Outcome<()> {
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
        _ if call.method == GET_UPDATES => Ok(()),
        _ => limits.check_imposed(chat),
    }
}
