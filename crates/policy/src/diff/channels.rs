//! The first entry in a chat's `channels`, which closes every other channel.

use serde_json::json;

use super::{Change, Fix};
use crate::{
    Document, Event, Platform,
    document::EntryKey,
    edit::Edit,
    who::{Census, Room, Spot, Venue},
};

/// The chats of `bot` that now list their channels, without `"*"`, and were served whole before.
pub fn newly_restricted<'a>(old: &Document, new: &'a Document, bot: &'a str, platform: Platform) -> Vec<Spot<'a>> {
    let had_every_channel = |key| {
        let entry = old.bots.get(bot).and_then(|it| it.chats.get(key).or_else(|| it.chats.get(&EntryKey::Any)));
        entry.is_some_and(|entry| entry.channels.is_empty())
    };
    let chats = new.bots.get(bot).filter(|it| it.platform == platform).map(|it| &it.chats);
    let restricted = chats.into_iter().flatten().filter(|(key, chat)| {
        !chat.channels.is_empty() && !chat.channels.contains_key(&EntryKey::Any) && had_every_channel(*key)
    });
    restricted.map(|(key, _)| Venue { bot, platform, room: Room::Chat(key.clone()) }.spot(None)).collect()
}

/// Says so for `chat`, and offers the `"*"` entry.
pub fn closure(census: &Census<'_>, chat: &Spot<'_>, example: Option<Event>) -> Option<Change> {
    let Room::Chat(key) = &chat.venue.room else { return None };
    let path = ["bots", chat.venue.bot, "chats", &key.to_string(), "channels", "*"].map(str::to_owned).to_vec();
    let summary = format!(
        "Listing the first channel of {} closes every other channel there, for owners too. \
         To keep them open, add `\"*\": {{}}` to its `channels`.",
        census.name_spot(chat)
    );
    let fix =
        Fix { label: "Keep the other channels open".to_owned(), edits: vec![Edit::Set { path, value: json!({}) }] };
    Some(Change { example, fix: Some(fix), ..Change::certain(summary) })
}
