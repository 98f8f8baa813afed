//! The calls that put rendered text in a chat.

use postern_chat::{Address, Button, Tone};
use serde_json::{Value, json};

use crate::{api::Failure, method::Call, render::Rendered};

/// A row's buttons share a phone's width equally, and Telegram cuts off the labels that do not fit.
const ROW_CHARACTERS: usize = 33;

pub(crate) fn message(chat: i64, topic: Option<u64>, rendered: &Rendered, reply_to: Option<i32>) -> Call {
    let reply = reply_to.map(|message| json!({"message_id": message, "allow_sending_without_reply": true}));
    text("sendMessage", chat, rendered).with("message_thread_id", topic).with("reply_parameters", reply)
}

/// The message loses its buttons, unless the call is given some.
pub(crate) fn edit(chat: i64, message: i32, rendered: &Rendered) -> Call {
    text("editMessageText", chat, rendered).with("message_id", message)
}

pub(crate) fn draft(chat: i64, topic: Option<u64>, draft: u32, rendered: &Rendered) -> Call {
    text("sendMessageDraft", chat, rendered).with("message_thread_id", topic).with("draft_id", draft)
}

pub(crate) fn text(method: &'static str, chat: i64, rendered: &Rendered) -> Call {
    let entities = (!rendered.entities.is_empty()).then(|| json!(rendered.entities));
    Call::in_chat(method, chat).with("text", rendered.text.as_str()).with("entities", entities)
}

pub(crate) fn with_buttons(call: Call, buttons: &[Button]) -> Call {
    let Some(widest) = buttons.iter().map(|button| button.label.chars().count()).max() else { return call };
    let rows = buttons.chunks((ROW_CHARACTERS / widest.max(1)).clamp(1, 5));
    let rows: Vec<Vec<Value>> = rows.map(|row| row.iter().map(key).collect()).collect();
    call.with("reply_markup", json!({"inline_keyboard": rows}))
}

fn key(button: &Button) -> Value {
    let style = match button.tone {
        Tone::Yes => "success",
        Tone::No => "danger",
        Tone::Link => return json!({"text": button.label, "url": button.data}),
        Tone::App => return json!({"text": button.label, "web_app": {"url": button.data}}),
        Tone::Neutral => return json!({"text": button.label, "callback_data": button.data}),
    };
    json!({"text": button.label, "callback_data": button.data, "style": style})
}

pub(crate) fn topic(address: &Address) -> Option<u64> {
    address.topic.as_ref()?.parse().ok()
}

/// The id of the message that a call made, if Telegram named it.
pub(crate) fn message_id(sent: &Value) -> Option<String> {
    sent.get("message_id")?.as_i64().filter(|&id| id > 0).map(|id| id.to_string())
}

/// Telegram refuses an edit of a message or a topic that leaves it as it is.
pub(crate) fn changes_nothing(failure: &Failure) -> bool {
    failure.says(&["message is not modified", "topic_not_modified"])
}
