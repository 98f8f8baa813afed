//! Puts events to the two real policies.

use chrono::{DateTime, Utc};

use super::perk::{Extent, Perk};
use crate::{
    Event, Policy, Ruling, Tier,
    who::{Census, Mark, Meter, decision_cost},
};

/// What a plain decision costs, in the solver's steps.
const STEPS_PER_DECISION: usize = 8;

/// Which way an edit is read. What it closes is what its reverse would open.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Opens,
    Closes,
}

impl Direction {
    /// The side that has less, then the side that has more.
    pub fn order<T>(self, old: T, new: T) -> (T, T) {
        if self == Self::Opens { (old, new) } else { (new, old) }
    }

    pub fn pick<T>(self, opens: T, closes: T) -> T {
        self.order(opens, closes).0
    }
}

/// Both sides of an edit, for one bot.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    pub before: &'a Policy,
    pub after: &'a Policy,
    pub census: &'a Census<'a>,
    pub bot: &'a str,
    pub now: DateTime<Utc>,
    pub meter: &'a Meter,
    cost: usize,
}

impl<'a> Replay<'a> {
    pub fn new(
        (before, after): (&'a Policy, &'a Policy),
        census: &'a Census<'a>,
        bot: &'a str,
        now: DateTime<Utc>,
        meter: &'a Meter,
    ) -> Self {
        let cost = STEPS_PER_DECISION * (decision_cost(before.document(), bot) + decision_cost(after.document(), bot));
        Self { before, after, census, bot, now, meter, cost }
    }

    /// The same, charged to another meter.
    pub fn on(mut self, meter: &'a Meter) -> Self {
        self.meter = meter;
        self
    }

    pub fn decide(&self, event: &Event) -> (Ruling<'a>, Ruling<'a>) {
        self.meter.charge(self.cost + 4 * event.facts.len());
        (self.before.decide(event, self.now), self.after.decide(event, self.now))
    }

    /// How much of `perk` the sender of `situation` gains, if any.
    pub fn gain(&self, perk: Perk<'_>, situation: &Event) -> Option<Extent<'a>> {
        let event = perk.act(situation);
        let (before, after) = self.decide(&event);
        perk.is_gained(&event, &before, &after).then(|| perk.extent(&before, &after))
    }

    pub fn gains(&self, perk: Perk<'_>, situation: &Event) -> bool {
        self.gain(perk, situation).is_some()
    }

    /// Whether the sender is a member on both sides.
    pub fn stays_member(&self, situation: &Event) -> bool {
        let (before, after) = self.decide(&Perk::Turn.act(situation));
        [before.tier, after.tier] == [Tier::Member; 2]
    }

    /// What singles out the sender of `situation`.
    pub fn marks(&self, situation: &Event) -> Vec<Mark> {
        let sender = &situation.sender;
        let facts = situation.facts.iter().filter(|(_, holds)| **holds).filter_map(|(key, _)| Mark::of_quote(key));
        let id = (sender.id != self.census.nobody(sender.id.platform())).then_some(Mark::Sender(sender.id));
        let name = Some(Mark::Name(sender.name.clone())).filter(|name| self.census.marks.contains(name));
        let roles = sender.roles.iter().flatten().map(|role| Mark::Role(*role));
        let others = [name, sender.status.clone().map(Mark::Status), sender.bot.then_some(Mark::Bot)];
        id.into_iter().chain(roles).chain(facts).chain(others.into_iter().flatten()).collect()
    }

    /// `situation`, from a sender who lacks `mark`.
    pub fn without(&self, mark: &Mark, situation: &Event) -> Event {
        let mut plainer = situation.clone();
        mark.take_off(&mut plainer, self.census.nobody(situation.sender.id.platform()));
        plainer
    }
}
