//! Discord's error answers.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::{
    exchange::{Outcome, Reply, reason},
    json::{integer, text},
};

/// A refusal with one of Discord's numbered codes.
#[derive(Clone, Copy)]
pub struct Refusal(u16, u32, &'static str);

pub const UNKNOWN_CHANNEL: Refusal = Refusal(404, 10003, "Unknown Channel");
pub const UNKNOWN_GUILD: Refusal = Refusal(404, 10004, "Unknown Guild");
pub const UNKNOWN_MEMBER: Refusal = Refusal(404, 10007, "Unknown Member");
pub const UNKNOWN_MESSAGE: Refusal = Refusal(404, 10008, "Unknown Message");
pub const UNKNOWN_ROLE: Refusal = Refusal(404, 10011, "Unknown Role");
pub const UNKNOWN_USER: Refusal = Refusal(404, 10013, "Unknown User");
pub const UNKNOWN_EMOJI: Refusal = Refusal(400, 10014, "Unknown Emoji");
pub const UNKNOWN_WEBHOOK: Refusal = Refusal(404, 10015, "Unknown Webhook");
pub const UNKNOWN_BAN: Refusal = Refusal(404, 10026, "Unknown Ban");
pub const UNKNOWN_INTERACTION: Refusal = Refusal(404, 10062, "Unknown interaction");
pub const UNKNOWN_VOICE_STATE: Refusal = Refusal(404, 10065, "Unknown Voice State");
pub const TOO_MANY_PINS: Refusal = Refusal(400, 30003, "Maximum number of pins reached (250)");
pub const TOO_MANY_ROLES: Refusal = Refusal(400, 30005, "Maximum number of guild roles reached (250)");
pub const TOO_MANY_EMOJIS: Refusal = Refusal(400, 30008, "Maximum number of emojis reached (50)");
pub const TOO_MANY_REACTIONS: Refusal = Refusal(403, 30010, "Maximum number of reactions reached (20)");
pub const TOO_MANY_CHANNELS: Refusal = Refusal(400, 30013, "Maximum number of guild channels reached (500)");
pub const TOO_MANY_CREATES: Refusal =
    Refusal(400, 30034, "Max number of daily application command creates has been reached (200)");
pub const TOO_MANY_EVENTS: Refusal =
    Refusal(400, 30038, "Maximum number of uncompleted guild scheduled events reached (100)");
pub const TOO_MANY_STICKERS: Refusal = Refusal(400, 30039, "Maximum number of stickers reached (5)");
pub const ALREADY_ACKNOWLEDGED: Refusal = Refusal(400, 40060, "Interaction has already been acknowledged.");
pub const BLOCKED_CLIENT: Refusal = Refusal(403, 40333, "internal network error");
pub const MISSING_ACCESS: Refusal = Refusal(403, 50001, "Missing Access");
pub const NOT_IN_DM: Refusal = Refusal(403, 50003, "Cannot execute action on a DM channel");
pub const NOT_THE_AUTHOR: Refusal = Refusal(403, 50005, "Cannot edit a message authored by another user");
pub const EMPTY_MESSAGE: Refusal = Refusal(400, 50006, "Cannot send an empty message");
pub const CANNOT_MESSAGE: Refusal = Refusal(403, 50007, "Cannot send messages to this user");
pub const NOT_A_TEXT_CHANNEL: Refusal = Refusal(400, 50008, "Cannot send messages in a non-text channel");
pub const MISSING_PERMISSIONS: Refusal = Refusal(403, 50013, "Missing Permissions");
pub const WRONG_CHANNEL_TYPE: Refusal = Refusal(400, 50024, "Cannot execute action on this channel type");
pub const INVALID_WEBHOOK_TOKEN: Refusal = Refusal(401, 50027, "Invalid Webhook Token");
pub const INVALID_ROLE: Refusal = Refusal(400, 50028, "Invalid Role");
pub const INVALID_RECIPIENT: Refusal = Refusal(400, 50033, "Invalid Recipient(s)");
pub const INVALID_STICKER: Refusal = Refusal(400, 50081, "Cannot use this sticker");
pub const THREAD_ARCHIVED: Refusal = Refusal(400, 50083, "Thread is archived");
pub const INVALID_JSON: Refusal = Refusal(400, 50109, "The request body contains invalid JSON.");
pub const NO_MUTUAL_GUILD: Refusal = Refusal(403, 50278, "Cannot send messages to this user: no mutual guilds");
pub const REPLY_NEEDS_HISTORY: Refusal = Refusal(403, 160002, "Cannot reply without permission to read history");
pub const THREAD_EXISTS: Refusal = Refusal(400, 160004, "A thread has already been created for this message");
pub const THREAD_LOCKED: Refusal = Refusal(403, 160005, "Thread is locked");
pub const POLL_IS_FIXED: Refusal = Refusal(400, 520003, "Cannot edit a poll message");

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

/// The text of a field, if its length is within `bounds`. A missing field is empty.
pub fn sized<'a>(object: &'a Value, field: &str, bounds: RangeInclusive<usize>) -> Outcome<&'a str> {
    let found = text(object, &format!("/{field}")).trim();
    let problem = || invalid(field, &format!("Must be between {} and {} in length.", bounds.start(), bounds.end()));
    if bounds.contains(&found.chars().count()) { Ok(found) } else { Err(problem()) }
}

/// A number in a query or a body, if it is within `bounds`.
pub fn bounded(object: &Value, field: &str, bounds: RangeInclusive<i64>, usual: i64) -> Outcome<i64> {
    let given = object.get(field).filter(|given| !given.is_null());
    let found = given.map_or(Some(usual), |given| integer(given, "")).filter(|found| bounds.contains(found));
    found.ok_or_else(|| invalid(field, &format!("Must be between {} and {}.", bounds.start(), bounds.end())))
}
