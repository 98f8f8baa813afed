//! Who said what, and where.

use postern_chat::{Address, Message, kit::Slash};
use postern_policy::{Channel, Chat, Event, Id, OnBehalfOf, Sender};

use crate::{account::Account, mentions, wire};

/// A forum's first topic, and the topic of a chat that has none.
const GENERAL: u64 = 1;

/// An animation is also a document and a venue also a location, so the first match counts.
const ATTACHMENTS: [&str; 16] = [
    "photo",
    "video",
    "animation",
    "audio",
    "voice",
    "video_note",
    "document",
    "sticker",
    "venue",
    "location",
    "contact",
    "poll",
    "dice",
    "story",
    "paid_media",
    "checklist",
];

/// Reads a message, unless it is the bot's own or a service message.
pub(crate) fn read(bot: &Account, update_id: i32, message: &wire::Message) -> Option<Message> {
    let (sender, display_name) = sender(message)?;
    let attachment = attachment(message);
    if sender.id == Id::TelegramUser(bot.id) || (message.text.is_none() && attachment.is_none()) {
        return None;
    }
    let text = message.text.as_deref().unwrap_or_default();
    let entities = message.entities.as_deref().unwrap_or_default();
    let mentions = mentions::read(bot, text, entities);

    // Words that are forwarded or shown as code are someone's example, not the sender's order.
    let is_shown = entities.iter().any(|entity| entity.offset == 0 && matches!(entity.kind.as_str(), "code" | "pre"));
    let slash = Slash::parse(text).filter(|_| !is_shown && message.forward_origin.is_none());
    let command = slash.and_then(|slash| Some((slash.command_for(&bot.username)?, slash.rest)));
    let body = match (command, attachment) {
        (Some((_, rest)), _) => rest.to_owned(),
        (None, Some(attachment)) => format!("{}\n{attachment}", mentions.body).trim_start().to_owned(),
        (None, None) => mentions.body,
    };

    // Plain reply chains have a thread id too.
    let topic = message.message_thread_id.filter(|&topic| message.is_topic_message && topic != GENERAL);
    // In a topic, a message that answers nothing appears to answer the topic's creation.
    let quoted = message.reply_to_message.as_ref();
    let created = quoted.and_then(|quoted| quoted.forum_topic_created.as_ref());
    let answered = quoted.filter(|_| created.is_none()).and_then(|quoted| quoted.from.as_ref());

    let mut event = Event {
        text: text.to_owned(),
        mentions_bot: mentions.bot,
        mentions_others: mentions.others,
        replies_to_bot: answered.is_some_and(|user| user.id == bot.id),
        command: command.map(|(name, _)| name.to_owned()),
        message_id: message.message_id.to_string(),
        ..Event::new("", sender.id)
    };
    event.sender = sender;
    if !message.chat.is_private() {
        event.chat = Some(Chat { name: message.chat.title.clone(), ..Chat::new(Id::TelegramChat(message.chat.id)) });
        let name = created.map(|topic| topic.name.clone()).unwrap_or_default();
        event.channel = Some(Channel { id: Id::TelegramTopic(topic.unwrap_or(GENERAL)), name });
    }
    Some(Message {
        reply_to: None,
        attachments: Vec::new(),
        key: format!("{}:{update_id}:{}:{}", bot.id, message.chat.id, message.message_id),
        event,
        display_name,
        body,
        address: Address { place: message.chat.id.to_string(), topic: topic.map(|topic| topic.to_string()) },
    })
}

/// The sender and the name that people see. Beside a `sender_chat`, `from` is a placeholder that everyone shares.
fn sender(message: &wire::Message) -> Option<(Sender, String)> {
    let channel = Some(&message.chat).filter(|chat| chat.kind == "channel");
    if let Some(chat) = message.sender_chat.as_ref().or(channel) {
        let on_behalf_of = match (chat.id == message.chat.id, message.is_automatic_forward) {
            (true, _) => OnBehalfOf::Itself,
            (false, true) => OnBehalfOf::Linked,
            (false, false) => OnBehalfOf::Other,
        };
        let name = chat.username.clone().unwrap_or_default();
        let sender = Sender { name, on_behalf_of: Some(on_behalf_of), ..Sender::new(Id::TelegramChat(chat.id)) };
        return Some((sender, chat.title.clone()));
    }
    let user = message.from.as_ref()?;
    let name = user.username.clone().unwrap_or_default();
    let shown = format!("{} {}", user.first_name, user.last_name.as_deref().unwrap_or_default());
    Some((Sender { name, bot: user.is_bot, ..Sender::new(Id::TelegramUser(user.id)) }, shown.trim().to_owned()))
}

fn attachment(message: &wire::Message) -> Option<String> {
    let (kind, fields) = ATTACHMENTS.into_iter().find_map(|kind| Some((kind, message.others.get(kind)?)))?;
    let kind = kind.replace('_', " ");
    let name = ["file_name", "emoji", "title", "question"].into_iter().find_map(|field| fields.get(field)?.as_str());
    Some(name.map_or_else(|| format!("[{kind}]"), |name| format!("[{kind}: {name}]")))
}
