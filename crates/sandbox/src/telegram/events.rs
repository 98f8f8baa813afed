//! Which bots get which updates.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{business, formatting, objects};
use crate::{
    ChatKind, Standing, clock,
    json::merged,
    state::{Community, Message, Room, State, User},
};

pub fn push(state: &mut State, bots: &[Arc<User>], kind: &str, payload: &Value) {
    let keep = state.keep;
    bots.iter().for_each(|bot| state.telegram_account(bot).push(kind, payload, keep));
}

/// Posts what a person typed. Each file after the first is a message of its own.
pub fn say(state: &mut State, room: &Room, mut first: Message, typed: &str) -> Message {
    let more = first.files.split_off(first.files.len().min(1));
    first.extra =
        merged(first.extra, (!more.is_empty()).then(|| json!({"media_group_id": first.id.to_string()})).into());
    let more: Vec<_> =
        more.into_iter().map(|file| Message { id: clock::tick(), files: vec![file], ..first.clone() }).collect();
    first.content = formatting::recognize(typed.trim());
    for message in [&first].into_iter().chain(&more) {
        state.store(room, message);
        announce(state, room, message, "");
    }
    first
}

/// Changes a person's message to what they typed.
pub fn retype(state: &mut State, room: &Room, mut message: Message, typed: &str) -> Message {
    message.content = formatting::recognize(typed.trim());
    state.store_edit(room, &mut message);
    announce(state, room, &message, "edited_");
    message
}

fn announce(state: &mut State, room: &Room, message: &Message, prefix: &str) {
    let (kind, mut bots) = match state.chat_of(room).map(|chat| chat.kind) {
        Some(ChatKind::Channel) => ("channel_post", state.bots_near(room)),
        None if room.business.is_some() => ("business_message", business::listener(state, room).into_iter().collect()),
        _ => ("message", state.bots_near(room)),
    };
    bots.retain(|bot| {
        !state.telegram_account(bot).is_private_in(room.chat.as_ref()) || passes_privacy_mode(state, room, message, bot)
    });
    let payload = objects::message(state, room, message);
    push(state, &bots, &format!("{prefix}{kind}"), &payload);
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

fn member_update(chat: Value, by: &User, [before, after]: [Value; 2]) -> Value {
    json!({
        "chat": chat, "from": objects::user(by), "date": clock::now() / 1000,
        "old_chat_member": before, "new_chat_member": after,
    })
}

pub fn member_changed(state: &mut State, earlier: &Community, chat: &Community, who: &Arc<User>, by: &User) {
    let (before, after) = (earlier.standing(who), chat.standing(who));
    let update = member_update(objects::group(chat), by, [earlier, chat].map(|chat| objects::member_of(chat, who)));
    if who.is_bot() {
        state.telegram_account(who).still_private.retain(|name| after.is_in() || *name != chat.name);
        push(state, std::slice::from_ref(who), "my_chat_member", &update);
    }
    let mut admins = chat.bots();
    admins.retain(|bot| bot.name != who.name && chat.standing(bot) == Standing::Admin);
    push(state, &admins, "chat_member", &update);
    let what = match (before.is_in(), after.is_in()) {
        _ if chat.kind == ChatKind::Channel => return,
        (false, true) => json!({"new_chat_members": [objects::user(who)]}),
        (true, false) => json!({"left_chat_member": objects::user(who)}),
        _ => return,
    };
    push(state, &chat.bots(), "message", &objects::service_message(objects::group(chat), by, what));
}

pub fn block_changed(state: &mut State, dm: &Room) {
    let change = if dm.closed { [Standing::Member, Standing::Kicked] } else { [Standing::Kicked, Standing::Member] };
    for bot in state.bots_near(dm) {
        let update =
            member_update(objects::chat(state, dm), &dm.owner, change.map(|standing| objects::member(&bot, standing)));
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
