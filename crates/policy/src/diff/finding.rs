//! From one event that gains something, to everyone and everywhere that gains the same.

use super::{
    perk::{Extent, Perk},
    replay::Replay,
};
use crate::{
    Event, Id, Tier,
    document::{EntryKey, Map, Selector},
    who::{Mark, Room, Set, Spot},
};

/// Up to this many members are named rather than called "members".
const FEW: usize = 3;
/// How many of a place's selectors are tried before all its members are taken to gain.
const SAMPLES: usize = 8;

/// Some senders gain some perks in some places.
pub struct Finding<'a> {
    pub crowd: Crowd,
    /// What each of the crowd must also bear.
    pub marks: Vec<Mark>,
    pub spots: Vec<Spot<'a>>,
    /// The first is the one that the example shows.
    pub perks: Vec<Perk<'a>>,
    /// One of the senders, in one of the places.
    pub situation: Event,
    /// What else it depends on, in words.
    pub circumstances: Vec<String>,
    /// How much of each perk is gained.
    extents: Vec<(Perk<'a>, Option<Extent<'a>>)>,
}

impl Finding<'_> {
    /// Whether the two differ only in who gains, or only in where.
    pub fn can_absorb(&self, other: &Self) -> bool {
        let are_named = matches!((&self.crowd, &other.crowd), (Crowd::Bearers(_), Crowd::Bearers(_)));
        (self.crowd == other.crowd || are_named && self.spots == other.spots)
            && (&self.marks, &self.perks) == (&other.marks, &other.perks)
            && (&self.extents, &self.circumstances) == (&other.extents, &other.circumstances)
    }

    /// Adds the people and places of `other`.
    pub fn absorb(&mut self, other: Self) {
        if let (Crowd::Bearers(own), Crowd::Bearers(more)) = (&mut self.crowd, other.crowd) {
            *own = own.drain(..).chain(more).collect::<Set<_>>().into_iter().collect();
        }
        let spots: Set<_> = self.spots.drain(..).chain(other.spots).collect();
        let is_part = |spot: &Spot<'_>| spot.channel.is_some() && spots.contains(&spot.venue.spot(None));
        self.spots = spots.iter().filter(|spot| !is_part(spot)).cloned().collect();
    }
}

/// Who gains.
#[derive(PartialEq)]
pub enum Crowd {
    Anyone,
    /// Those who are members before and after.
    Members,
    /// The bearers of any of these.
    Bearers(Vec<Mark>),
}

impl<'a> Replay<'a> {
    /// `probes` are those of `perks` that are not bound to come and go together.
    pub fn generalise(
        &self,
        situation: Event,
        circumstances: Vec<String>,
        perks: Vec<Perk<'a>>,
        probes: &[Perk<'a>],
    ) -> Finding<'a> {
        let extents: Vec<_> = probes.iter().map(|perk| (*perk, self.gain(*perk, &situation))).collect();
        let end = perks.first().and_then(|perk| Some((*perk, self.end_of(*perk, &situation)?)));
        let gains = |event: &Event| {
            !self.meter.is_spent()
                && extents.iter().all(|(perk, extent)| self.gain(*perk, event) == *extent)
                && end.is_none_or(|(perk, end)| !self.gains(perk, &Event { at: Some(end), ..event.clone() }))
        };
        let mut marks = self.marks(&situation);
        let spots = self.spots(&self.spot_of(&situation), |spot| gains(&self.census.moved(&situation, spot)));
        let (crowd, spots) = match self.way_in(&marks, &situation) {
            None => (Crowd::Anyone, spots),
            Some(key) => {
                marks.retain(|mark| *mark != key);
                self.crowd(&situation, (key, &marks), spots, gains)
            }
        };
        Finding { crowd, marks, spots, perks, situation, circumstances, extents }
    }

    /// Who else gains with the same `marks` and something in place of `key`, and where.
    fn crowd(
        &self,
        situation: &Event,
        (key, marks): (Mark, &[Mark]),
        spots: Vec<Spot<'a>>,
        gains: impl Fn(&Event) -> bool,
    ) -> (Crowd, Vec<Spot<'a>>) {
        let (home, base) = (self.spot_of(situation), self.without(&key, situation));
        let (mut peers, mut members_gain) = (Vec::new(), self.stays_member(situation));
        let fits = |mark: &&Mark| {
            mark.suits(home.venue.platform) && **mark != key && !marks.iter().any(|it| it == *mark || it.excludes(mark))
        };
        for mark in self.census.marks.iter().filter(fits).take_while(|_| !self.meter.is_spent()) {
            let event = mark.on(&base);
            if gains(&event) {
                peers.push(mark);
            } else {
                members_gain = members_gain && !self.stays_member(&event);
            }
        }
        if members_gain && !self.meter.is_spent() {
            let samples = Samples::new(self, &base);
            let for_members = self.spots(&home, |spot| {
                let visit = self.census.moved(&base, spot);
                let members = samples.at(&visit).into_iter().map(|mark| mark.on(&visit)).chain([visit.clone()]);
                let mut members = members.filter(|event| self.stays_member(event)).peekable();
                members.peek().is_some() && members.all(|event| gains(&event))
            });
            if peers.len() >= FEW || for_members.len() > spots.len() {
                return (Crowd::Members, for_members);
            }
        }
        let others: Vec<_> =
            spots.iter().filter(|spot| **spot != home).map(|spot| self.census.moved(&base, spot)).collect();
        let peers = peers.into_iter().filter(|mark| others.iter().all(|visit| gains(&mark.on(visit))));
        let mut bearers: Vec<_> = peers.cloned().chain([key]).collect();
        bearers.sort_by_cached_key(|mark| self.census.marks.get_index_of(mark));
        (Crowd::Bearers(bearers), spots)
    }

    /// The spot of a simplified situation. An id that is left in it matters, even if no entry names it.
    pub fn spot_of(&self, situation: &Event) -> Spot<'a> {
        let mut spot = self.census.locate(self.bot, situation);
        let is_named = |id: &Id| self.census.names(*id) || *id == Id::DiscordGroupDms;
        if let Some(chat) = situation.chat.as_ref().map(|chat| chat.id).filter(is_named) {
            spot.venue.room = Room::Chat(EntryKey::Id(chat));
        }
        let channels = situation.thread.iter().map(|it| it.id).chain(situation.channel.iter().map(|it| it.id));
        spot.channel = channels.into_iter().find(is_named).map(EntryKey::Id).or(spot.channel);
        spot
    }

    /// The mark that gets the sender in, or else any but being a bot.
    fn way_in(&self, marks: &[Mark], situation: &Event) -> Option<Mark> {
        let shuts_out =
            |mark: &&Mark| self.decide(&Perk::Turn.act(&self.without(mark, situation))).1.tier < Tier::Member;
        let mut marks = marks.iter().filter(|mark| **mark != Mark::Bot);
        marks.clone().find(shuts_out).or_else(|| marks.next()).cloned()
    }

    /// `home` and each other spot of the bot that passes `test`. A venue whose channels all do is one spot.
    fn spots(&self, home: &Spot<'a>, test: impl Fn(&Spot<'a>) -> bool) -> Vec<Spot<'a>> {
        let mut spots = Vec::new();
        for (venue, named) in
            self.census.venues_of(self.bot, home.venue.platform).take_while(|_| !self.meter.is_spent())
        {
            let rest = (!named.is_empty()).then_some(EntryKey::Any);
            let parts = named.iter().cloned().map(Some).chain([rest]).map(|channel| venue.spot(channel));
            let passed: Vec<_> = parts.filter(|spot| spot == home || test(spot)).collect();
            if passed.len() > named.len() { spots.push(venue.spot(None)) } else { spots.extend(passed) }
        }
        if !spots.iter().any(|spot| spot.contains(home)) {
            spots.insert(0, home.clone());
        }
        spots
    }
}

/// Picks a few members of any place.
struct Samples<'r, 'a> {
    replay: &'r Replay<'a>,
    listed: Option<Id>,
    /// The holder of the first grant in each place.
    holders: Map<Option<Id>, Id>,
}

impl<'r, 'a> Samples<'r, 'a> {
    fn new(replay: &'r Replay<'a>, visit: &Event) -> Self {
        let (document, platform) = (replay.after.document(), visit.sender.id.platform());
        let mut listed = document.people.iter().filter(|(id, it)| it.tier == Tier::Member && id.platform() == platform);
        let grants = document.grants.iter().rev().filter(|grant| grant.to.platform() == platform);
        Self { replay, listed: listed.next().map(|(id, _)| *id), holders: grants.map(|it| (it.place, it.to)).collect() }
    }

    /// A mark for each of the first selectors that admit members to the place of `visit`.
    fn at(&self, visit: &Event) -> Vec<Mark> {
        let (document, platform) = (self.replay.after.document(), visit.sender.id.platform());
        let members = self.replay.decide(&Perk::Turn.act(visit)).1.rule.members();
        let selectors = members.list().iter().take(SAMPLES).flat_map(|selector| match selector {
            Selector::Group(name) => document.groups.get(name).map_or(&[][..], |group| group.list()).iter().take(2),
            other => std::slice::from_ref(other).iter().take(1),
        });
        let marks = selectors.flat_map(|selector| match selector {
            Selector::Listed => {
                let holder = self.holders.get(&visit.chat.as_ref().map(|chat| chat.id)).or(self.holders.get(&None));
                [self.listed, holder.copied()].map(|id| id.map(Mark::of_id))
            }
            other => [Mark::of_selector(other), None],
        });
        marks.flatten().filter(|mark| mark.suits(platform)).collect()
    }
}
