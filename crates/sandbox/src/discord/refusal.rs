//! Discord's error answers.

use serde_json::json;

use crate::exchange::{Reply, reason};

/// A refusal with one of Discord's numbered codes.
#[derive(Clone, Copy)]
pub struct Refusal(u16, u32, &'static str);

pub const UNKNOWN_CHANNEL: Refusal = Refusal(404, 10003, "Unknown Channel");
pub const UNKNOWN_GUILD: Refusal = Refusal(404, 10004, "Unknown Guild");
pub const UNKNOWN_MEMBER: Refusal = Refusal(404, 10007, "Unknown Member");
pub const UNKNOWN_MESSAGE: Refusal = Refusal(404, 10008, "Unknown Message");
pub const BLOCKED_CLIENT: Refusal = Refusal(403, 40333, "internal network error");
pub const MISSING_ACCESS: Refusal = Refusal(403, 50001, "Missing Access");
pub const EMPTY_MESSAGE: Refusal = Refusal(400, 50006, "Cannot send an empty message");
pub const CANNOT_MESSAGE: Refusal = Refusal(403, 50007, "Cannot send messages to this user");
pub const MISSING_PERMISSIONS: Refusal = Refusal(403, 50013, "Missing Permissions");
pub const WRONG_CHANNEL_TYPE: Refusal = Refusal(400, 50024, "Cannot execute action on this channel type");
pub const INVALID_RECIPIENT: Refusal = Refusal(400, 50033, "Invalid Recipient(s)");
pub const INVALID_JSON: Refusal = Refusal(400, 50109, "The request body contains invalid JSON.");
pub const NO_MUTUAL_GUILD: Refusal = Refusal(403, 50278, "Cannot send messages to this user: no mutual guilds");
pub const REPLY_NEEDS_HISTORY: Refusal = Refusal(403, 160002, "Cannot reply without permission to read history");
pub const THREAD_EXISTS: Refusal = Refusal(400, 160004, "A thread has already been created for this message");
pub const THREAD_LOCKED: Refusal = Refusal(403, 160005, "Thread is locked");

impl From<Refusal> for Reply {
    fn from(Refusal(status, code, message): Refusal) -> Self {
        Self::new(status, json!({"message": message, "code": code}))
    }
}

/// A refusal that says no more than its status.
pub fn plain(status: u16) -> Reply {
    Reply::new(status, json!({"message": format!("{status}: {}", reason(status)), "code": 0}))
}

/// A refusal of one field.
pub fn invalid(field: &str, problem: &str) -> Reply {
    let errors = json!({field: {"_errors": [{"code": 50035, "message": problem}]}});
    Reply::new(400, json!({"message": "Invalid Form Body", "code": 50035, "errors": errors}))
}
