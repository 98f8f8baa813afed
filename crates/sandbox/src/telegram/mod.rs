//! The stand-in for Telegram's Bot API.

mod account;
pub mod api;
pub mod business;
pub mod buttons;
mod chats;
mod edits;
mod ephemeral;
pub mod events;
pub mod files;
mod formatting;
mod html;
mod limits;
pub mod managed;
mod marks;
mod media;
mod members;
pub mod menus;
pub mod objects;
mod poll;
mod send;
pub mod senders;
mod topics;
mod webhook;

pub use account::Account;
use serde_json::json;

use crate::exchange::{Reply, reason};

/// The most UTF-16 code units in a message.
pub const MAX_TEXT: usize = 4096;
pub const MAX_CAPTION: usize = 1024;

/// An error in Telegram's form, such as `Bad Request: chat not found`.
fn refusal(status: u16, detail: &str) -> Reply {
    let description =
        if detail.is_empty() { reason(status).to_owned() } else { format!("{}: {detail}", reason(status)) };
    Reply::new(status, json!({"ok": false, "error_code": status, "description": description}))
}

/// A refusal with advice for the client.
fn refusal_with(status: u16, detail: &str, parameters: serde_json::Value) -> Reply {
    Reply::new(status, crate::json::merged(*refusal(status, detail).body, json!({"parameters": parameters})))
}
