//! Inline keyboards, and the presses on them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{api::Call, chats, events, objects, refusal};
use crate::{
    error::{Result, require},
    exchange::Outcome,
    json::{integer, list, text},
    state::{Button, Interaction, Keyboard, Message, Response, Room, State, Trigger, User},
};

const MAX_DATA_BYTES: usize = 64;
const MAX_PER_ROW: usize = 8;
const MAX_BUTTONS: usize = 100;
const MAX_ANSWER: usize = 200;
const QUERY_LIFE_MS: i64 = 150_000;

/// Reads a call's `reply_markup`. Other kinds than an inline keyboard leave nothing on the message.
pub fn read(parameters: &Value) -> Outcome<Keyboard> {
    let rows: Vec<_> = list(parameters, "/reply_markup/inline_keyboard").iter().map(|row| list(row, "")).collect();
    let buttons = rows.iter().copied().flatten().map(button).collect::<Outcome<Vec<_>>>()?;
    if buttons.len() > MAX_BUTTONS || rows.iter().any(|row| row.len() > MAX_PER_ROW) {
        return Err(refusal(400, "reply markup is too long"));
    }
    let markup = if buttons.is_empty() { Value::Null } else { json!({"inline_keyboard": rows}) };
    Ok(Keyboard { markup, buttons })
}

/// A Mini App's button works only in a person's own DM with the bot.
pub fn check_place(keyboard: &Keyboard, room: &Room) -> Outcome<()> {
    let mut buttons = list(&keyboard.markup, "/inline_keyboard").iter().flat_map(|row| list(row, ""));
    let fits =
        (room.kind == crate::PlaceKind::Dm && room.business.is_none()) || buttons.all(|it| it.get("web_app").is_none());
    if fits { Ok(()) } else { Err(refusal(400, "BUTTON_TYPE_INVALID")) }
}

fn button(button: &Value) -> Outcome<Button> {
    let (label, data) = (text(button, "/text"), button.get("callback_data").and_then(Value::as_str));
    let app = button.pointer("/web_app/url");
    let link = button.get("url").or(app).and_then(Value::as_str).map(str::to_owned);
    match data {
        _ if app.is_some() && !text(button, "/web_app/url").starts_with("https://") => {
            Err(refusal(400, "only HTTPS links are allowed"))
        }
        _ if label.is_empty() => Err(refusal(400, "can't parse inline keyboard button: Can't find field \"text\"")),
        Some(data) if !(1..=MAX_DATA_BYTES).contains(&data.len()) => Err(refusal(400, "BUTTON_DATA_INVALID")),
        None if link.is_none() => Err(refusal(400, "text buttons are unallowed in the inline keyboard")),
        _ => Ok(Button { label: label.to_owned(), data: data.map(str::to_owned), link }),
    }
}

pub fn press(state: &mut State, room: &Room, person: &Arc<User>, message: &Message, data: &str) -> Result<()> {
    require((1..=MAX_DATA_BYTES).contains(&data.len()), format!("a press carries 1 to {MAX_DATA_BYTES} bytes"))?;
    let query = Interaction::new(Trigger::Press, &message.author, person, room, Some(message.id));
    let payload = json!({
        "id": query.id.to_string(), "from": objects::user(person), "message": objects::message(state, room, message),
        "chat_instance": chats::id(state, room).to_string(), "data": data,
    });
    events::push(state, std::slice::from_ref(&query.bot), "callback_query", &payload);
    state.save_interaction(query);
    Ok(())
}

pub fn answer(state: &mut State, call: &Call) -> Outcome {
    let id = integer(call.parameters, "/callback_query_id");
    let query = state.interactions.iter().rfind(|query| Some(query.id) == id && query.bot.name == call.bot.name);
    let open = query.filter(|query| query.response.is_none() && !query.is_older_than(QUERY_LIFE_MS)).cloned();
    let query =
        open.ok_or_else(|| refusal(400, "query is too old and response timeout expired or query ID is invalid"))?;
    let notice = text(call.parameters, "/text");
    if notice.encode_utf16().count() > MAX_ANSWER {
        return Err(refusal(400, "MESSAGE_TOO_LONG"));
    } else if !notice.is_empty() {
        state.tell(&query.bot, &query.person, notice);
    }
    state.save_interaction(Interaction { response: Some(Response::Bare), ..query });
    Ok(true.into())
}
