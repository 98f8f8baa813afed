//! `sendMessage` and `sendChatAction`.

use super::{api::Call, business, buttons, chats, ephemeral, formatting, objects, refusal};
use crate::{
    PlaceKind, Platform,
    discord::mentions::Pings,
    exchange::Outcome,
    json::{flag, integer, text},
    state::{Message, Room, State},
    transcript::Styled,
};

const TYPING_MS: i64 = 5000;
const ACTIONS: &str = "typing upload_photo record_video upload_video record_voice upload_voice upload_document \
    choose_sticker find_location record_video_note upload_video_note";

pub fn writable_room(state: &State, call: &Call) -> Outcome<Room> {
    let room = chats::room(state, call)?;
    match room.kind {
        _ if room.business.is_some() => business::check_reply(state, &room).map(|()| room),
        _ if state.can_write(&room, call.bot) => Ok(room),
        PlaceKind::Dm => Err(refusal(403, "bot was blocked by the user")),
        _ if room.closed => Err(refusal(400, "TOPIC_CLOSED")),
        _ => Err(refusal(400, "not enough rights to send text messages to the chat")),
    }
}

pub fn message(state: &mut State, call: &Call) -> Outcome {
    let room = writable_room(state, call)?;
    let content = formatting::read(call.parameters)?;
    let pings = pings(state, &content);
    post(state, call, &room, Message { pings, ..Message::new(Platform::Telegram, call.bot, content, None) })
}

/// Sends a message of any kind, with the reply and the buttons that the call asks for.
pub fn post(state: &mut State, call: &Call, room: &Room, message: Message) -> Outcome {
    let keyboard = buttons::read(call.parameters)?;
    buttons::check_place(&keyboard, room)?;
    let asked = integer(call.parameters, "/reply_parameters/message_id");
    let reply_to = asked.filter(|&id| state.message(room, id).is_some());
    if reply_to != asked && flag(call.parameters, "/reply_parameters/allow_sending_without_reply") != Some(true) {
        return Err(refusal(400, "message to be replied not found"));
    }
    let receiver = ephemeral::receiver(state, call, room)?;
    count(state, call, room)?;
    let message = Message { reply_to, keyboard, ..message };
    if let Some(receiver) = receiver {
        return Ok(ephemeral::send(state, room, &receiver, message));
    }
    state.store(room, &message);
    Ok(objects::message(state, room, &message))
}

/// Counts a message or an edit against the flood limits.
pub fn count(state: &mut State, call: &Call, room: &Room) -> Outcome<()> {
    let chat_id = chats::id(state, room);
    state.telegram_account(call.bot).limits.take(chat_id)
}

/// Whom a message names: by `@username` outside code, by an entity, or by a link to their id.
pub fn pings(state: &State, content: &Styled) -> Pings {
    let spans = content.spans();
    let prose = spans.iter().filter(|span| !span.styles.iter().any(|style| style == "code" || style == "pre"));
    let words = prose.flat_map(|span| formatting::recognize(&span.text).spans());
    let named =
        words.filter_map(|word| state.user_by_username(Platform::Telegram, word.text.strip_prefix('@')?).cloned());
    let linked = content.entities.iter().filter_map(|entity| {
        let by_link = || entity.url.as_ref()?.strip_prefix("tg://user?id=")?.parse().ok();
        state.user_by_id(Platform::Telegram, entity.user.as_ref().and_then(|it| integer(it, "/id")).or_else(by_link)?)
    });
    let mut pings = Pings::default();
    named.chain(linked).for_each(|user| pings.add_user(&user));
    pings
}

pub fn chat_action(state: &mut State, call: &Call) -> Outcome {
    let room = writable_room(state, call)?;
    if !ACTIONS.split(' ').any(|action| action == text(call.parameters, "/action")) {
        return Err(refusal(400, "wrong parameter action in request"));
    }
    state.show_typing(&room, call.bot, TYPING_MS);
    Ok(true.into())
}
