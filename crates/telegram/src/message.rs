//! Who said what, and where.

use std::collections::BTreeSet;

use postern_chat::{Address, Extras, Message, kit::Slash};
use postern_policy::{Channel, Chat, Event, Id, OnBehalfOf, Sender};

use crate::{
    account::Account,
    business, ephemeral, media, mentions,
    wire::{self, GENERAL},
};

/// Reads a message, unless it is the bot's own or a service message.
pub(crate) fn read(bot: &Account, update_id: i32, message: &wire::Message) -> Option<Message> {
    let (sender, display_name) = sender(message)?;
    let media = media::read(message);
    if sender.id == Id::TelegramUser(bot.id) || (message.text.is_none() && media.is_none()) {
        return None;
    }
    // The account's own side of a business chat is its owner's words, or the bot's in their name.
    let is_business = message.business_connection_id.is_some();
    if is_business && u64::try_from(message.chat.id).map(Id::TelegramUser) != Ok(sender.id) {
        return None;
    }
    let text = message.text.as_deref().unwrap_or_default();
    let entities = message.entities.as_deref().unwrap_or_default();
    let mentions = mentions::read(bot, text, entities);

    // Words that are forwarded or shown as code are someone's example, not the sender's order.
    let is_shown = entities.iter().any(|entity| entity.offset == 0 && matches!(entity.kind.as_str(), "code" | "pre"));
    let slash = Slash::parse(text).filter(|_| !is_shown && !is_business && message.forward_origin.is_none());
    let command = slash.and_then(|slash| Some((slash.command_for(&bot.username)?, slash.rest)));
    let body = match (command, &media) {
        (Some((_, rest)), _) => rest.to_owned(),
        (None, Some(media)) => format!("{}\n{}", mentions.body, media.label).trim_start().to_owned(),
        (None, None) => mentions.body,
    };

    // In a topic, a message that answers nothing appears to answer the topic's creation.
    let answered = message.reply_to_message.as_ref().filter(|quoted| quoted.forum_topic_created.is_none());

    let author = answered.and_then(author);
    let replies_to_bot = author == Some(Id::TelegramUser(bot.id));
    let mentions_others = !mentions.others.is_empty();
    let others = mentions.others.into_iter().chain(author.filter(|_| !replies_to_bot).map(|id| id.to_string()));
    let aimed_at = others.collect::<BTreeSet<_>>().into_iter().collect();

    let mut event = Event {
        text: text.to_owned(),
        mentions_bot: mentions.bot,
        mentions_others,
        replies_to_bot,
        command: command.map(|(name, _)| name.to_owned()),
        ..Event::new("", sender.id)
    };
    event.sender = sender;
    let address = locate(message, &mut event);
    Some(Message {
        key: format!("{}:{update_id}:{}:{}", bot.id, message.chat.id, message.message_id),
        event,
        display_name,
        body,
        address,
        reply_to: answered.and_then(|quoted| quoted.message_id).filter(|&id| id > 0).map(|id| id.to_string()),
        attachments: media.and_then(|media| media.file).into_iter().collect(),
        extras: Extras { aimed_at, album: message.media_group_id.clone(), ..Extras::default() },
    })
}

/// Gives `event` the message's id, chat and topic, and says where an answer goes.
pub(crate) fn locate(message: &wire::Message, event: &mut Event) -> Address {
    event.message_id = message.ephemeral_message_id.map_or_else(|| message.message_id.to_string(), ephemeral::name);
    if let Some(connection) = &message.business_connection_id {
        event.business = true;
        return business::address(message.chat.id, connection);
    }
    if !message.chat.is_private() {
        event.chat = Some(Chat { name: message.chat.title.clone(), ..Chat::new(Id::TelegramChat(message.chat.id)) });
        let created = message.reply_to_message.as_ref().and_then(|quoted| quoted.forum_topic_created.as_ref());
        let name = created.map(|topic| topic.name.clone()).unwrap_or_default();
        event.channel = Some(Channel { id: Id::TelegramTopic(message.topic().unwrap_or(GENERAL)), name });
    }
    Address { place: message.chat.id.to_string(), topic: message.topic().map(|topic| topic.to_string()) }
}

/// The sender and the name that people see. Beside a `sender_chat`, `from` is a placeholder that everyone shares.
pub(crate) fn sender(message: &wire::Message) -> Option<(Sender, String)> {
    let channel = Some(&message.chat).filter(|chat| chat.is_channel());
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
    message.from.as_ref().filter(|user| !user.is_placeholder()).map(person)
}

fn author(quoted: &wire::Quoted) -> Option<Id> {
    let user = quoted.from.as_ref().filter(|user| !user.is_placeholder()).map(|user| Id::TelegramUser(user.id));
    quoted.sender_chat.as_ref().map(|chat| Id::TelegramChat(chat.id)).or(user)
}

/// A user as a sender, and the name that people see.
pub(crate) fn person(user: &wire::User) -> (Sender, String) {
    let name = user.username.clone().unwrap_or_default();
    (Sender { name, bot: user.is_bot, ..Sender::new(Id::TelegramUser(user.id)) }, user.full_name())
}
