//! Everything about an event that a policy can look at. Both sides of an edit share these.

use chrono::{DateTime, Utc};
use rustc_hash::FxHashSet;

use super::{call::CallUnknowns, riddle::Riddles};
use crate::{
    Id, LookUp, Platform,
    diff::logic::{Bit, Circuit, Family, Scale},
    document::EntryKey,
    who::{Census, Mark, Room, Spot, Venue},
};

/// The unknowns of an event for one bot. With all of them false it is a plain DM, now, from someone unnamed.
pub struct Unknowns<'a> {
    pub circuit: &'a Circuit,
    pub census: &'a Census<'a>,
    pub bot: &'a str,
    pub platform: Platform,
    pub now: DateTime<Utc>,
    pub in_chat: Bit,
    pub business: Bit,
    pub added_by_owner: Bit,
    pub in_own_thread: Bit,
    pub is_bot: Bit,
    pub posts_as_chat: Bit,
    pub roles_unknown: Bit,
    pub mentions_bot: Bit,
    pub replies_to_bot: Bit,
    pub mentions_others: Bit,
    pub(super) chat: Family<'a, Id>,
    pub(super) chat_name: Family<'a, String>,
    pub(super) channel: Family<'a, Id>,
    pub(super) channel_name: Family<'a, String>,
    pub(super) thread: Family<'a, Id>,
    pub(super) sender: Family<'a, Id>,
    pub(super) sender_name: Family<'a, String>,
    pub(super) status: Family<'a, String>,
    pub(super) roles: Family<'a, Id>,
    pub(super) facts: Family<'a, LookUp>,
    pub(super) failed: Family<'a, LookUp>,
    /// The mention patterns that the text matches.
    pub(super) patterns: Family<'a, String>,
    /// The grants' expiry times.
    pub(super) time: Scale<DateTime<Utc>>,
    pub(super) call: CallUnknowns<'a>,
    pub(super) riddles: Riddles,
    /// The event is in none of these, since the edit does not reach them.
    spared_chats: FxHashSet<Id>,
}

impl<'a> Unknowns<'a> {
    pub fn new(
        circuit: &'a Circuit,
        census: &'a Census<'a>,
        (bot, platform): (&'a str, Platform),
        spared_chats: FxHashSet<Id>,
        now: DateTime<Utc>,
    ) -> Self {
        let flag = || circuit.unknown(Bit::TRUE);
        let (in_chat, is_discord) = (flag(), Bit::from(platform == Platform::Discord));
        let (chat, sender) = (Family::one_of(circuit), Family::one_of(circuit));
        circuit.charge(census.marks.len() + census.venues.len());
        let posting_chats = census.marks.iter().filter_map(|mark| match mark {
            Mark::Sender(id) if id.is_chat() && mark.suits(platform) => Some(sender.is(*id)),
            _ => None,
        });
        let expiries = census.documents.iter().flat_map(|document| &document.grants).filter_map(|grant| grant.expires);
        Self {
            business: circuit.unknown(circuit.all([!in_chat, !is_discord])),
            added_by_owner: circuit.unknown(in_chat),
            in_own_thread: circuit.unknown(circuit.all([in_chat, is_discord])),
            is_bot: flag(),
            posts_as_chat: circuit.any(posting_chats),
            roles_unknown: circuit.unknown(is_discord),
            mentions_bot: flag(),
            replies_to_bot: flag(),
            mentions_others: flag(),
            chat_name: Family::one_of(circuit),
            channel: Family::one_of(circuit),
            channel_name: Family::one_of(circuit),
            thread: Family::one_of(circuit),
            sender_name: Family::one_of(circuit),
            status: Family::one_of(circuit),
            roles: Family::any_of(circuit),
            facts: Family::any_of(circuit),
            failed: Family::any_of(circuit),
            patterns: Family::any_of(circuit),
            time: Scale::new(circuit, expiries.filter(|expires| *expires > now)),
            call: CallUnknowns::new(circuit, census, platform, |id| {
                if spared_chats.contains(&id) { Bit::FALSE } else { chat.is_given(id, || in_chat) }
            }),
            riddles: Riddles::default(),
            circuit,
            census,
            bot,
            platform,
            now,
            in_chat,
            chat,
            sender,
            spared_chats,
        }
    }

    pub fn chat_is(&self, id: Id) -> Bit {
        self.place(&self.chat, id, id.is_chat() && !self.spared_chats.contains(&id))
    }

    pub fn channel_is(&self, id: Id) -> Bit {
        self.place(&self.channel, id, id.is_channel())
    }

    pub fn thread_is(&self, id: Id) -> Bit {
        self.place(&self.thread, id, matches!(id, Id::DiscordChannel(_)))
    }

    pub fn chat_is_named(&self, slug: &str) -> Bit {
        self.chat_name.is_given(slug.to_owned(), || self.in_chat)
    }

    pub fn channel_is_named(&self, slug: &str) -> Bit {
        self.channel_name.is_given(slug.to_owned(), || self.in_chat)
    }

    /// Whether the conversation lies in the chat, channel or thread `id`.
    pub fn lies_in(&self, id: Id) -> Bit {
        if id.is_chat() { self.chat_is(id) } else { self.circuit.any([self.channel_is(id), self.thread_is(id)]) }
    }

    /// Whether the event says that the sender bears `mark`.
    pub fn bears(&self, mark: &Mark) -> Bit {
        match mark {
            _ if !mark.suits(self.platform) => Bit::FALSE,
            Mark::Sender(id) => self.sender.is(*id),
            Mark::Role(id) => self.roles.is_given(*id, || !self.roles_unknown),
            Mark::Name(slug) => self.sender_name.is(slug.clone()),
            Mark::Fact(look_up) => self.facts.is_given(look_up.clone(), || !self.failed.is(look_up.clone())),
            Mark::Status(status) => self.status.is(status.clone()),
            Mark::Bot => self.is_bot,
        }
    }

    /// Whether the event lies in any of `spots`.
    pub fn is_at(&self, spots: &[Spot<'a>]) -> Bit {
        self.circuit.any(spots.iter().map(|Spot { venue, channel }| match channel {
            None => self.is_in(venue),
            // A Discord channel is in one guild only, so it says all.
            Some(EntryKey::Id(id @ Id::DiscordChannel(_))) => self.lies_in(*id),
            Some(EntryKey::Any) => {
                let named = self.census.venues.get(venue).into_iter().flatten();
                self.circuit.all(named.map(|key| !self.is_in_channel(key)).chain([self.is_in(venue)]))
            }
            Some(key) => self.circuit.all([self.is_in(venue), self.is_in_channel(key)]),
        }))
    }

    /// Whether nothing singles the sender out.
    pub fn is_nobody(&self) -> Bit {
        let marked = [&self.sender, &self.roles].map(Family::is_named);
        let described = [&self.sender_name, &self.status].map(Family::is_named);
        !self.circuit.any(marked.into_iter().chain(described).chain([self.facts.is_named()]))
    }

    /// Whether it is an everyday event: from a person, with nothing failed, lent, aimed elsewhere or out of place.
    pub fn is_ordinary(&self) -> Bit {
        let listed = self.census.venues_of(self.bot, self.platform).flat_map(|(venue, channels)| {
            channels.iter().filter_map(move |key| match (&venue.room, key) {
                (Room::Chat(EntryKey::Id(chat)), EntryKey::Id(id @ Id::DiscordChannel(_))) => Some((*chat, *id)),
                _ => None,
            })
        });
        let misplaced =
            self.circuit.any(listed.map(|(chat, id)| self.circuit.all([self.channel_is(id), !self.chat_is(chat)])));
        let of_place = [misplaced, self.thread.is_named(), self.in_own_thread];
        let of_sender = [self.is_bot, self.roles_unknown, self.failed.is_named()];
        let of_act = [
            self.mentions_others,
            self.patterns.is_named(),
            self.call.is_unusual(),
            self.riddles.any_fails(self.circuit),
        ];
        !self.circuit.any(of_place.into_iter().chain(of_sender).chain(of_act))
    }

    /// What holds among the unknowns whatever the event.
    pub fn laws(&self) -> Bit {
        self.riddles.laws(self.circuit)
    }

    fn place(&self, family: &Family<'a, Id>, id: Id, fits: bool) -> Bit {
        if fits && id.platform() == self.platform { family.is_given(id, || self.in_chat) } else { Bit::FALSE }
    }

    fn is_in(&self, venue: &Venue<'a>) -> Bit {
        let named = |room: &Room| match room {
            Room::Chat(EntryKey::Id(id)) => self.chat_is(*id),
            Room::Chat(EntryKey::Name(slug)) => self.chat_is_named(slug),
            _ => Bit::FALSE,
        };
        match &venue.room {
            Room::Dms => self.circuit.all([!self.in_chat, !self.business]),
            Room::Business => self.business,
            Room::Chat(EntryKey::Any) => {
                let others = self.census.venues_of(self.bot, self.platform).map(|(other, _)| !named(&other.room));
                self.circuit.all(others.chain([self.in_chat]))
            }
            room => named(room),
        }
    }

    fn is_in_channel(&self, key: &EntryKey) -> Bit {
        match key {
            EntryKey::Id(id) => self.lies_in(*id),
            EntryKey::Name(slug) => self.channel_is_named(slug),
            EntryKey::Any => Bit::TRUE,
        }
    }
}
