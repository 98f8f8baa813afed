//! Where one person is admitted.

use chrono::{DateTime, Utc};

use super::{
    Admissions, Census, Person, Room, Set, Venue,
    inquiry::{Inquiry, is_alike},
    sentence_case,
};
use crate::{
    Document, Event, Id, Policy,
    document::{EntryKey, Whom},
};

/// Where `person` is admitted, and to what. A chat is listed whole unless its channels differ.
pub fn for_person(policy: &Policy, person: &Person, now: DateTime<Utc>) -> Admissions {
    let (document, platform) = (policy.document(), person.id.platform());
    let census = Census::of(&[document]);
    let who = sentence_case(&census.name_person(person.id));
    let mut message = Event::new("", person.id);
    message.sender.name.clone_from(&person.name);
    message.facts.clone_from(&person.facts);
    let (own_chats, own_channels): (Vec<Id>, Vec<Id>) =
        own_places(document, person).iter().partition(|id| id.is_chat());

    let mut venues: Set<Venue<'_>> = census.venues.keys().filter(|venue| venue.platform == platform).cloned().collect();
    let unlisted: Vec<_> = venues.iter().filter(|venue| venue.room == Room::Chat(EntryKey::Any)).cloned().collect();
    for venue in unlisted {
        venues.extend(own_chats.iter().map(|id| Venue { room: Room::Chat(EntryKey::Id(*id)), ..venue.clone() }));
    }
    let listed: Set<&EntryKey> = census.venues.values().flatten().collect();
    let mut inquiry = Inquiry::new(policy, now);
    for venue in &venues {
        let is_chat = matches!(venue.room, Room::Chat(_));
        message.sender.roles = Some(if is_chat { person.roles.clone() } else { Vec::new() });
        let named = census
            .venues
            .get(venue)
            .or_else(|| census.venues.get(&Venue { room: Room::Chat(EntryKey::Any), ..venue.clone() }));
        // A Discord channel that some chat lists is in no other. Any other may be anywhere.
        let loose = own_channels.iter().filter(|_| is_chat).map(|id| (*id, EntryKey::Id(*id)));
        let loose = loose.filter(|(id, key)| matches!(id, Id::TelegramTopic(_)) || !listed.contains(key));
        let channels: Set<EntryKey> = named.into_iter().flatten().cloned().chain(loose.map(|(_, key)| key)).collect();

        let rest = inquiry.access(census.moved(&message, &venue.spot(None)));
        let mut is_uniform = true;
        for channel in channels {
            let spot = venue.spot(Some(channel));
            let access = inquiry.access(census.moved(&message, &spot));
            if !is_alike(access.as_ref(), rest.as_ref()) {
                is_uniform = false;
                access.into_iter().for_each(|access| inquiry.list(who.clone(), census.name_spot(&spot), access));
            }
        }
        if let Some(access) = rest {
            let whole = census.name_spot(&venue.spot(None));
            inquiry.list(who.clone(), if is_uniform { whole } else { format!("the rest of {whole}") }, access);
        }
        if inquiry.is_cut() {
            break;
        }
    }
    inquiry.finish()
}

/// The places that routes name, and those where a grant or an override concerns `person`.
fn own_places(document: &Document, person: &Person) -> Set<Id> {
    let is_theirs = |id: Id| id == person.id || person.roles.contains(&id);
    let grants = document.grants.iter().filter(|grant| is_theirs(grant.to)).map(|grant| grant.place);
    let overrides = document.overrides.iter().filter(|exception| match exception.to {
        Whom::Everyone => true,
        Whom::Id(id) => is_theirs(id),
    });
    let routes = document.bots.values().flat_map(|bot| &bot.routes).filter(|route| route.chat.is_none());
    let places = grants.chain(overrides.map(|exception| exception.place)).chain(routes.map(|route| route.channel));
    places.flatten().filter(|place| place.platform() == person.id.platform()).collect()
}
