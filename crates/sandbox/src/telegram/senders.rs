//! Messages in the name of a chat. Their `from` is a placeholder that everyone shares.

use serde_json::{Value, json};

use super::objects;
use crate::{
    clock,
    state::{Community, State, User},
};

fn channel(id: Option<i64>, title: String) -> Value {
    json!({"id": id, "type": "channel", "title": title})
}

pub fn anonymous(group: &Community) -> Value {
    let from = json!({"id": 1_087_968_824, "is_bot": true, "first_name": "Group", "username": "GroupAnonymousBot"});
    json!({"from": from, "sender_chat": objects::group(group)})
}

pub fn as_channel(state: &State, person: &User) -> Value {
    let from = json!({"id": 136_817_688, "is_bot": true, "first_name": "Channel", "username": "Channel_Bot"});
    json!({"from": from, "sender_chat": channel(Some(state.own_channel(person)), format!("{} Channel", person.label))})
}

pub fn linked(group: &Community) -> Value {
    let channel = channel(group.linked_channel(), format!("{} News", group.label));
    json!({
        "from": {"id": 777_000, "is_bot": false, "first_name": "Telegram"},
        "sender_chat": channel, "is_automatic_forward": true,
        "forward_origin": {"type": "channel", "chat": channel, "message_id": clock::tick(), "date": clock::now() / 1000},
    })
}
