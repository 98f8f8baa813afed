//! People and places in plain words.

use super::{Census, Mark, Room, Spot, Venue};
use crate::{Id, LookUp, document::EntryKey};

impl Census<'_> {
    /// Whoever bears all of `marks`, such as "anyone with the role …".
    pub fn name_bearer(&self, marks: &[Mark]) -> String {
        let sender = marks.iter().find_map(|mark| if let Mark::Sender(id) = mark { Some(*id) } else { None });
        match sender {
            Some(id) => with_traits(&self.name_person(id), marks),
            None if marks == [Mark::Bot] => "any other bot".to_owned(),
            None => with_traits("anyone", marks),
        }
    }

    /// The person's id, with their note if they have one.
    pub fn name_person(&self, id: Id) -> String {
        let note = self.documents.iter().find_map(|document| document.people.get(&id)?.note.as_ref());
        note.map_or_else(|| id.to_string(), |note| format!("{id} ({note:.60})"))
    }

    /// The place, fit to follow "in".
    pub fn name_spot(&self, Spot { venue, channel }: &Spot<'_>) -> String {
        let chat = match &venue.room {
            Room::Dms => return format!("DMs with {}", venue.bot),
            Room::Business => return format!("business chats of {}", venue.bot),
            Room::Chat(key) => self.name_chat(venue, key),
        };
        let is_named = |key| self.venues.get(venue).is_some_and(|channels| channels.contains(key));
        match channel {
            None => chat,
            // The policy does not say which guild such a channel is in.
            Some(key @ EntryKey::Id(id @ Id::DiscordChannel(_))) if !is_named(key) => id.to_string(),
            Some(EntryKey::Id(id)) => format!("{id} of {chat}"),
            Some(EntryKey::Name(slug)) => format!("#{slug} of {chat}"),
            Some(EntryKey::Any) => format!("the unlisted channels of {chat}"),
        }
    }

    fn name_chat(&self, venue: &Venue<'_>, key: &EntryKey) -> String {
        let entries = self.documents.iter().filter_map(|document| document.bots.get(venue.bot)?.chats.get(key));
        let chat = match (key, entries.filter_map(|entry| entry.settings.title.as_deref()).next()) {
            (EntryKey::Any, _) => "any unlisted chat".to_owned(),
            (EntryKey::Name(slug), _) => format!("any chat named \"{slug}\""),
            (EntryKey::Id(Id::DiscordGroupDms), _) => "group DMs".to_owned(),
            (EntryKey::Id(id), Some(title)) => format!("{title:.60} ({id})"),
            (EntryKey::Id(id), None) => id.to_string(),
        };
        let has_several_bots = self.documents.iter().any(|document| document.bots.len() > 1);
        if has_several_bots { format!("{chat} with {}", venue.bot) } else { chat }
    }
}

/// `subject`, narrowed to those who bear `marks`.
pub fn with_traits(subject: &str, marks: &[Mark]) -> String {
    let traits: Vec<String> = marks.iter().filter_map(name_trait).collect();
    if traits.is_empty() { subject.to_owned() } else { format!("{subject} {}", traits.join(" and ")) }
}

fn name_trait(mark: &Mark) -> Option<String> {
    match mark {
        Mark::Sender(_) | Mark::Fact(LookUp::SenderStatus) => None,
        Mark::Bot => Some("writing as a bot".to_owned()),
        Mark::Status(status) => Some(format!("whose status in the chat is \"{status}\"")),
        Mark::Role(role) => Some(format!("with the role {role}")),
        Mark::Name(slug) => Some(format!("named \"{slug}\"")),
        Mark::Fact(LookUp::MemberOf(chat)) => Some(format!("belonging to {chat}")),
        Mark::Fact(LookUp::CanView(channel)) => Some(format!("who can see {channel}")),
        Mark::Fact(LookUp::List(name)) => Some(format!("on the list \"{name}\"")),
    }
}

/// `text` with its first letter in upper case, unless it starts with an id.
pub fn sentence_case(text: &str) -> String {
    let starts_with_id = text.split([' ', ',']).next().is_some_and(|word| word.contains(':'));
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if !starts_with_id => first.to_uppercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}
