//! From Telegram's updates to Postern's.

use postern_chat::{ChatInfo, ChatKind, Update};
use postern_policy::Id;
use serde::Deserialize;
use serde_json::Value;

use crate::{account::Account, business, message, press, wire};

/// Telegram remembers the last list that anyone gave it, so every request names ours.
pub(crate) const WANTED: &[&str] = &[
    "message",
    "channel_post",
    "edited_message",
    "edited_channel_post",
    "callback_query",
    "my_chat_member",
    "business_message",
    "edited_business_message",
    "deleted_business_messages",
    "managed_bot",
];

/// Past this, chats are reported afresh.
const MOST_CHATS_REMEMBERED: usize = 10_000;

/// Reads one update.
pub(crate) fn read(bot: &Account, raw: &Value) -> Vec<Update> {
    match wire::Update::deserialize(raw) {
        Ok(wire::Update { update_id, message: Some(message), .. }) => read_message(bot, update_id, &message),
        Ok(wire::Update { update_id, edited_message: Some(message), .. }) => message::read(bot, update_id, &message)
            .map(|message| Update::Edited(Box::new(message)))
            .into_iter()
            .collect(),
        Ok(wire::Update { callback_query: Some(query), .. }) => vec![Update::Press(Box::new(press::read(query)))],
        Ok(wire::Update { my_chat_member: Some(change), .. }) if !change.chat.is_private() => {
            vec![read_membership(bot, &change)]
        }
        Ok(wire::Update { deleted_business_messages: Some(gone), .. }) => vec![Update::Deleted {
            chat: None,
            address: business::address(gone.chat.id, &gone.business_connection_id),
            messages: gone.message_ids.iter().map(i64::to_string).collect(),
        }],
        Ok(wire::Update { managed_bot: Some(change), .. }) => {
            vec![Update::Managed { by: Id::TelegramUser(change.user.id), bot: Id::TelegramUser(change.bot.id) }]
        }
        Ok(_) => Vec::new(),
        Err(_) => {
            let kind = raw.as_object().and_then(|fields| fields.keys().find(|&name| name != "update_id"));
            vec![Update::Unreadable(kind.map_or("update", String::as_str).to_owned())]
        }
    }
}

fn read_message(bot: &Account, update_id: i32, message: &wire::Message) -> Vec<Update> {
    let here = Id::TelegramChat(message.chat.id);
    if let Some(to) = message.migrate_to_chat_id {
        return vec![Update::Moved { from: here, to: Id::TelegramChat(to) }];
    }
    if message.left_chat_member.as_ref().is_some_and(|user| user.id == bot.id) {
        return vec![left(bot, &message.chat)];
    }
    let moved = message.migrate_from_chat_id.map(|from| Update::Moved { from: Id::TelegramChat(from), to: here });
    let joined = message.group_chat_created || message.new_chat_members.iter().any(|user| user.id == bot.id);
    let added_by = inviter(message.from.as_ref()).filter(|_| joined);
    let chat = (!message.chat.is_private() && is_news(bot, &message.chat))
        .then(|| Update::Chat(ChatInfo { added_by, ..info(&message.chat) }));
    let said = message::read(bot, update_id, message).map(|message| Update::Message(Box::new(message)));
    [moved, chat, said].into_iter().flatten().collect()
}

fn read_membership(bot: &Account, change: &wire::MemberChange) -> Update {
    if !change.new_chat_member.is_in() {
        return left(bot, &change.chat);
    }
    let joined = change.old_chat_member.as_ref().is_none_or(|before| !before.is_in());
    let added_by = inviter(change.from.as_ref()).filter(|_| joined);
    Update::Chat(ChatInfo { added_by, bot_is_admin: Some(change.new_chat_member.is_admin()), ..info(&change.chat) })
}

fn inviter(user: Option<&wire::User>) -> Option<Id> {
    user.filter(|user| !user.is_bot && !user.is_placeholder()).map(|user| Id::TelegramUser(user.id))
}

fn left(bot: &Account, chat: &wire::Chat) -> Update {
    bot.chats.lock().remove(&chat.id);
    Update::Left(Id::TelegramChat(chat.id))
}

/// Remembers the chat, and says whether it is new or has changed.
fn is_news(bot: &Account, chat: &wire::Chat) -> bool {
    let mut chats = bot.chats.lock();
    if chats.get(&chat.id).is_some_and(|(name, known)| *name == chat.title && *known == kind(chat)) {
        return false;
    }
    if chats.len() >= MOST_CHATS_REMEMBERED {
        chats.clear();
    }
    chats.insert(chat.id, (chat.title.clone(), kind(chat)));
    true
}

pub(crate) fn kind(chat: &wire::Chat) -> ChatKind {
    match chat.kind.as_str() {
        "channel" => ChatKind::Channel,
        _ if chat.is_forum => ChatKind::Forum,
        _ => ChatKind::Group,
    }
}

fn info(chat: &wire::Chat) -> ChatInfo {
    ChatInfo {
        id: Id::TelegramChat(chat.id),
        name: chat.title.clone(),
        kind: kind(chat),
        added_by: None,
        bot_is_admin: None,
        size: None,
        channels: None,
    }
}
