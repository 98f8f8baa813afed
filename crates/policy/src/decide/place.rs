//! Where an event happens, and the entries that cover it.

use crate::{
    Channel, Chat, Document, Event, Id, Platform, Target,
    document::{Bot, ChatEntry, Entries, EntryKey, Located, Settings, slug},
    rule::{Rule, Rung},
};

/// The topic of a Telegram message that has none.
pub(crate) const GENERAL_TOPIC: Id = Id::TelegramTopic(1);

/// The ids of a conversation; a DM has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub chat: Option<Id>,
    pub channel: Option<Id>,
    pub thread: Option<Id>,
}

impl Place {
    pub fn of(event: &Event) -> Self {
        match &event.chat {
            Some(chat) if !event.business => {
                Self::in_chat(chat.id, event.channel.as_ref(), event.thread.as_ref().map(|thread| thread.id))
            }
            _ => Self::default(),
        }
    }

    pub fn in_chat(chat: Id, channel: Option<&Channel>, thread: Option<Id>) -> Self {
        let implied = (chat.platform() == Platform::Telegram).then_some(GENERAL_TOPIC);
        Self { chat: Some(chat), channel: channel.map(|channel| channel.id).or(implied), thread }
    }

    /// The places that the conversation lies in.
    pub fn ids(self) -> impl Iterator<Item = Id> + Clone {
        [self.chat, self.channel, self.thread].into_iter().flatten()
    }

    /// The places that a target of this conversation lies in.
    pub fn ids_of(self, target: &Target) -> impl Iterator<Item = Id> + use<> {
        [Some(target.id), target.chat.or(self.chat), target.channel].into_iter().flatten()
    }

    /// Whether `target` lies in another chat than the conversation.
    pub fn is_foreign(self, target: &Target) -> bool {
        self.ids_of(target).any(|id| (id.is_chat() || Some(id) == target.chat) && Some(id) != self.chat)
    }
}

/// An entry of `chats` or `channels`, with its key.
pub(crate) type Entry<'p, T> = (&'p EntryKey, &'p Located<T>);

/// The entries that cover a place, and the rule that they give.
#[derive(Clone, Copy)]
pub(crate) struct Site<'p> {
    pub chat: Option<Entry<'p, ChatEntry>>,
    pub channel: Option<Entry<'p, Settings>>,
    pub rule: Rule<'p>,
}

impl<'p> Site<'p> {
    pub fn of(document: &'p Document, bot: &'p Bot, event: &Event, place: Place) -> Self {
        match &event.chat {
            Some(chat) if !event.business => Self::in_chat(document, bot, chat, event.channel.as_ref(), place),
            _ => Self { chat: None, channel: None, rule: Rule::new(document, bot, true, event.business) },
        }
    }

    pub fn in_chat(document: &'p Document, bot: &'p Bot, chat: &Chat, channel: Option<&Channel>, place: Place) -> Self {
        let chat = chat_entry(bot, chat);
        let name = channel.map_or("", |channel| &channel.name);
        let channel = chat.and_then(|(_, entry)| channel_entry(bot, entry, place, name));
        Self::with_entries(document, bot, chat, channel)
    }

    pub fn with_entries(
        document: &'p Document,
        bot: &'p Bot,
        chat: Option<Entry<'p, ChatEntry>>,
        channel: Option<Entry<'p, Settings>>,
    ) -> Self {
        let mut rule = Rule::new(document, bot, false, false);
        if let Some((_, entry)) = chat {
            rule = rule.with(Rung::Chat, &entry.settings).with_chat_budget(&entry.budget);
        }
        if let Some((_, entry)) = channel {
            rule = rule.with(Rung::Channel, entry);
        }
        Self { chat, channel, rule }
    }

    /// Whether the chat lists its channels, and this one is not among them.
    pub fn is_unlisted_channel(&self) -> bool {
        self.channel.is_none() && self.chat.is_some_and(|(_, entry)| !entry.channels.is_empty())
    }
}

/// The first of a bot's entries for the chat's id, its name and `"*"`, which leaves group DMs out.
pub(crate) fn chat_entry<'p>(bot: &'p Bot, chat: &Chat) -> Option<Entry<'p, ChatEntry>> {
    let any = || bot.chats.get_key_value(&EntryKey::Any).filter(|_| chat.id != Id::DiscordGroupDms);
    by_id(&bot.chats, Some(chat.id)).or_else(|| by_name(bot, &bot.chats, &chat.name)).or_else(any)
}

/// The first of a chat's entries for the thread's id, the channel's id, the channel's name and `"*"`.
pub(crate) fn channel_entry<'p>(
    bot: &Bot,
    chat: &'p ChatEntry,
    place: Place,
    name: &str,
) -> Option<Entry<'p, Settings>> {
    let channels = &chat.channels;
    by_id(channels, place.thread)
        .or_else(|| by_id(channels, place.channel))
        .or_else(|| by_name(bot, channels, name))
        .or_else(|| channels.get_key_value(&EntryKey::Any))
}

fn by_id<T>(entries: &Entries<T>, id: Option<Id>) -> Option<Entry<'_, T>> {
    entries.get_key_value(&EntryKey::Id(id?))
}

fn by_name<'p, T>(bot: &Bot, entries: &'p Entries<T>, name: &str) -> Option<Entry<'p, T>> {
    if bot.match_names { entries.get_key_value(&EntryKey::Name(slug(name))) } else { None }
}
