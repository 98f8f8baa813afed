//! Who is admitted at one place.

use chrono::{DateTime, Utc};

use super::{
    Admissions, Census, Mark, Place, Room, Spot,
    inquiry::{Inquiry, is_alike},
    sentence_case,
};
use crate::{Channel, Chat, Event, Platform, Policy, Thread, Tier, document::EntryKey};

/// Who is admitted at `place`, and to what.
///
/// It lists "anyone" if strangers are admitted, and then each person, role, name or look-up that gets something else.
pub fn at_place(policy: &Policy, place: &Place, now: DateTime<Utc>) -> Admissions {
    let Some(platform) = policy.platform_of(&place.bot) else { return Admissions::default() };
    let census = Census::of(&[policy.document()]);
    let visit = visit(&census, place, platform);
    let mut spot = census.locate(&place.bot, &visit);
    if let Some(chat) = place.chat.filter(|_| !place.business) {
        spot.venue.room = Room::Chat(EntryKey::Id(chat));
        spot = Spot { channel: place.thread.or(place.channel).map(EntryKey::Id).or(spot.channel), ..spot };
    }
    let place = census.name_spot(&spot);
    let name = |marks: &[Mark]| sentence_case(&census.name_bearer(marks));

    let mut inquiry = Inquiry::new(policy, now);
    let anyone = inquiry.access(visit.clone());
    anyone.iter().for_each(|access| inquiry.list(name(&[]), place.clone(), access.clone()));
    let (mut members, mut shut_out) = (Vec::new(), Vec::new());
    for mark in census.marks.iter().chain([&Mark::Bot]).filter(|mark| mark.suits(platform)) {
        match inquiry.access(mark.on(&visit)) {
            None => shut_out.push(mark),
            Some(access) if is_alike(Some(&access), anyone.as_ref()) => {}
            Some(access) => {
                members.extend((access.tier == Tier::Member).then(|| (mark, access.clone())));
                inquiry.list(name(std::slice::from_ref(mark)), place.clone(), access);
            }
        }
    }
    // A role or a person that does not get in alone may still get more, or less, together with what does.
    let ways_in = [true, false].map(|by_id| members.iter().find(|(mark, _)| matches!(mark, Mark::Sender(_)) == by_id));
    for mark in shut_out.into_iter().filter(|mark| **mark != Mark::Bot) {
        let Some((way_in, plain)) = ways_in.iter().rev().flatten().find(|(other, _)| !other.excludes(mark)) else {
            continue;
        };
        let access = inquiry.access(mark.on(&way_in.on(&visit)));
        if let Some(access) = access.filter(|access| !is_alike(Some(access), Some(plain))) {
            inquiry.list(name(&[(*way_in).clone(), mark.clone()]), place.clone(), access);
        }
    }
    inquiry.finish()
}

/// A message at `place` from someone whom the policy does not name.
fn visit(census: &Census<'_>, place: &Place, platform: Platform) -> Event {
    let mut event = Event::new(&place.bot, census.nobody(platform));
    event.business = place.business;
    if let Some(chat) = place.chat.filter(|_| !place.business) {
        let channel = place.channel.unwrap_or_else(|| census.other_channel(platform));
        event.chat = Some(Chat { name: place.chat_name.clone(), ..Chat::new(chat) });
        event.channel = Some(Channel { id: channel, name: place.channel_name.clone() });
        event.thread = place.thread.map(|id| Thread { id, opened_by_bot: false });
    }
    event
}
