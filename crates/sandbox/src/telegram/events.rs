//! Which bots get which updates.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{formatting, objects};
use crate::{
    Platform, Standing, clock,
    state::{Community, Message, Room, State, User},
};

fn push(state: &mut State, bots: &[Arc<User>], kind: &str, payload: &Value) {
    let keep = state.keep;
    bots.iter().for_each(|bot| state.telegram_account(bot).push(kind, payload, keep));
}

/// Posts what a person typed.
pub fn say(
    state: &mut State,
    room: &Room,
    person: &Arc<User>,
    typed: &str,
    reply_to: Option<i64>,
    anonymous: bool,
) -> Message {
    let content = formatting::recognize(typed.trim());
    let message = Message { anonymous, ..Message::new(Platform::Telegram, person, content, reply_to) };
    let mut bots = state.bots_near(room);
    bots.retain(|bot| {
        !state.telegram_account(bot).is_private_in(room.chat.as_ref())
            || passes_privacy_mode(state, room, &message, bot)
    });
    state.store(room, &message);
    let payload = objects::message(state, room, &message);
    push(state, &bots, "message", &payload);
    message
}

/// A plain mention does not.
fn passes_privacy_mode(state: &State, room: &Room, message: &Message, bot: &User) -> bool {
    let is_by_bot = |message: Option<&Message>| message.is_some_and(|message| message.author.name == bot.name);
    let command = message.content.text.strip_prefix('/').and_then(|text| text.split_whitespace().next());
    let is_commanded = command.is_some_and(|command| match command.split_once('@') {
        Some((_, username)) => username.eq_ignore_ascii_case(&bot.username),
        None => is_by_bot(state.messages(room).rfind(|earlier| earlier.author.is_bot())),
    });
    is_commanded
        || is_by_bot(message.reply_to.and_then(|id| state.message(room, id)))
        || state.chat_of(room).is_some_and(|chat| chat.standing(bot) == Standing::Admin)
}

fn member_update(chat: Value, by: &User, who: &User, (before, after): (Standing, Standing)) -> Value {
    json!({
        "chat": chat, "from": objects::user(by), "date": clock::now() / 1000,
        "old_chat_member": objects::member(who, before, false), "new_chat_member": objects::member(who, after, false),
    })
}

pub fn member_changed(state: &mut State, chat: &Community, who: &Arc<User>, before: Standing, by: &User) {
    let after = chat.standing(who);
    let update = member_update(objects::group(chat), by, who, (before, after));
    if who.is_bot() {
        state.telegram_account(who).still_private.retain(|name| after.is_in() || *name != chat.name);
        push(state, std::slice::from_ref(who), "my_chat_member", &update);
    }
    let mut admins = chat.bots();
    admins.retain(|bot| bot.name != who.name && chat.standing(bot) == Standing::Admin);
    push(state, &admins, "chat_member", &update);
    let what = match (before.is_in(), after.is_in()) {
        (false, true) => json!({"new_chat_members": [objects::user(who)]}),
        (true, false) => json!({"left_chat_member": objects::user(who)}),
        _ => return,
    };
    push(state, &chat.bots(), "message", &objects::service_message(objects::group(chat), by, what));
}

pub fn block_changed(state: &mut State, dm: &Room) {
    let change = if dm.closed { (Standing::Member, Standing::Kicked) } else { (Standing::Kicked, Standing::Member) };
    for bot in state.bots_near(dm) {
        let update = member_update(objects::chat(state, dm), &dm.owner, &bot, change);
        push(state, &[bot], "my_chat_member", &update);
    }
}

pub fn topic_created(state: &mut State, topic: &Room) {
    let (bots, opening) = (state.bots_near(topic), objects::topic_opening(state, topic));
    push(state, &bots, "message", &opening);
}

pub fn migrated(state: &mut State, before: &Community, after: &Community) {
    let notices =
        [(before, json!({"migrate_to_chat_id": after.id})), (after, json!({"migrate_from_chat_id": before.id}))];
    for (chat, what) in notices {
        push(state, &chat.bots(), "message", &objects::service_message(objects::group(chat), &chat.owner, what));
    }
}
