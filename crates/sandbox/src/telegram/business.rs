//! A bot that reads and answers a person's own private chats.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{api::Call, events, objects, refusal};
use crate::{
    clock,
    exchange::Outcome,
    json::{integer, merged, text},
    state::{Message, Room, State, User},
};

const REPLY_WINDOW_MS: i64 = 86_400_000;

#[derive(Clone)]
pub struct Connection {
    id: String,
    bot: Arc<User>,
    owner: Arc<User>,
    at: i64,
    enabled: bool,
}

impl Connection {
    fn object(&self) -> Value {
        json!({
            "id": self.id, "user": objects::user(&self.owner), "user_chat_id": self.owner.telegram,
            "date": self.at / 1000, "rights": {"can_reply": true}, "is_enabled": self.enabled,
        })
    }

    fn announce(&self, state: &mut State) {
        events::push(state, std::slice::from_ref(&self.bot), "business_connection", &self.object());
    }
}

/// Gives the connection's id. An account has one bot, so another that it had is disconnected.
pub fn connect(state: &mut State, bot: Arc<User>, owner: Arc<User>, enabled: bool) -> String {
    let id = format!("bc{:x}", state.seed.snowflake("business", &format!("{} {}", bot.name, owner.name)));
    let connection = Connection { id, bot, owner, at: clock::now(), enabled };
    let earlier = state.businesses.insert(connection.owner.name.clone(), connection.clone());
    if let Some(earlier) = earlier.filter(|earlier| earlier.enabled && earlier.id != connection.id) {
        Connection { enabled: false, ..earlier }.announce(state);
    }
    connection.announce(state);
    connection.id
}

fn of_room<'a>(state: &'a State, room: &Room) -> Option<&'a Connection> {
    state.businesses.get(&room.business.as_ref()?.name)
}

fn cited<'a>(state: &'a State, call: &Call) -> Outcome<&'a Connection> {
    let id = text(call.parameters, "/business_connection_id");
    let found = state.businesses.values().find(|it| it.id == id && it.bot.name == call.bot.name);
    found.ok_or_else(|| refusal(400, "business connection not found"))
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    cited(state, call).map(Connection::object)
}

/// The bot that hears a business chat now.
pub fn listener(state: &State, room: &Room) -> Option<Arc<User>> {
    of_room(state, room).filter(|connection| connection.enabled).map(|connection| connection.bot.clone())
}

/// The chat that `business_connection_id` and `chat_id` name.
pub fn room(state: &State, call: &Call) -> Outcome<Room> {
    let connection = cited(state, call)?;
    if !connection.enabled {
        return Err(refusal(400, "BUSINESS_CONNECTION_INVALID"));
    }
    let mut theirs = state.rooms.values().filter(|room| of_room(state, room).is_some_and(|it| it.id == connection.id));
    let found = theirs.find(|room| Some(room.id) == integer(call.parameters, "/chat_id"));
    found.cloned().ok_or_else(|| refusal(400, "BUSINESS_PEER_INVALID"))
}

/// A bot may write only to a counterpart who wrote in the last day.
pub fn check_reply(state: &State, room: &Room) -> Outcome<()> {
    let last = state.messages(room).rfind(|message| message.is_by(&room.owner));
    let is_open = !room.closed && last.is_some_and(|message| clock::now() < message.at + REPLY_WINDOW_MS);
    if is_open { Ok(()) } else { Err(refusal(400, "BUSINESS_PEER_USAGE_MISSING")) }
}

/// What a business chat adds to a message. The bot writes in the owner's name.
pub fn fields(state: &State, room: &Room, message: &Message) -> Option<Value> {
    let Connection { id, owner, .. } = of_room(state, room)?;
    let by_bot = message
        .author
        .is_bot()
        .then(|| json!({"from": objects::user(owner), "sender_business_bot": objects::user(&message.author)}));
    Some(merged(json!({"business_connection_id": id}), by_bot.into()))
}
