//! Asks a policy what a sender gets, one real decision at a time.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{Access, Admissions, Meter, decision_cost};
use crate::{Call, Event, Keyword, LookUp, Outcome, Policy, Ruling, Tier, Verdict, document::Command};

/// The most entries that an answer lists.
const MAX_ENTRIES: usize = 500;
/// The most plain decisions that go into an answer.
const MAX_DECISIONS: usize = 3_000_000;

/// One question to a policy, and the answer so far.
pub struct Inquiry<'p> {
    policy: &'p Policy,
    now: DateTime<Utc>,
    meter: Meter,
    /// The bot last asked about, and what a decision for it costs.
    cost: (String, usize),
    answer: Admissions,
}

impl<'p> Inquiry<'p> {
    pub fn new(policy: &'p Policy, now: DateTime<Utc>) -> Self {
        Self { policy, now, meter: Meter::new(MAX_DECISIONS), cost: (String::new(), 1), answer: Admissions::default() }
    }

    /// What the sender of `event` gets in its place, with `who` and `place` left blank; none if they get nothing.
    pub fn access(&mut self, mut event: Event) -> Option<Access> {
        self.answer.truncated |= self.meter.is_spent();
        if self.answer.truncated {
            return None;
        }
        event.mentions_bot = !event.is_dm();
        let ruling = self.decide(&mut event);
        if ruling.serving_agent.is_none() && ruling.tier != Tier::Owner {
            return None;
        }
        let mut commands = Vec::new();
        for name in Command::ALL.iter().map(|command| command.as_str()) {
            event.command = Some(name.to_owned());
            commands.extend((self.decide(&mut event).outcome == Outcome::Command).then(|| name.to_owned()));
        }
        event.command = None;
        let mut capabilities = BTreeMap::new();
        for capability in self.policy.document().all_capabilities().filter(|_| ruling.serving_agent.is_some()) {
            if self.meter.is_spent() {
                self.answer.truncated = true;
                return None;
            }
            event.call = Some(Call { capability: capability.name.to_owned(), ..Call::default() });
            let verdict = self.decide(&mut event).call.filter(|verdict| *verdict != Verdict::Deny);
            capabilities.extend(verdict.map(|verdict| (capability.name.to_owned(), verdict)));
        }
        event.call = None;
        (ruling.serving_agent.is_some() || !commands.is_empty()).then(|| Access {
            who: String::new(),
            place: String::new(),
            tier: ruling.tier,
            agent: ruling.agent.map(str::to_owned),
            commands,
            capabilities,
            example: event,
        })
    }

    pub fn list(&mut self, who: String, place: String, access: Access) {
        if self.answer.admitted.len() < MAX_ENTRIES {
            self.answer.admitted.push(Access { who, place, ..access });
        } else {
            self.answer.truncated = true;
        }
    }

    /// Whether the answer has reached a limit.
    pub fn is_cut(&self) -> bool {
        self.answer.truncated
    }

    pub fn finish(self) -> Admissions {
        self.answer
    }

    /// Decides with "no" for each look-up that comes up and that `event` has no answer to.
    fn decide(&mut self, event: &mut Event) -> Ruling<'p> {
        if self.cost.0 != event.bot {
            self.cost = (event.bot.clone(), decision_cost(self.policy.document(), &event.bot));
        }
        loop {
            self.meter.charge(self.cost.1);
            let (ruling, known) = (self.policy.decide(event, self.now), event.facts.len());
            for look_up in ruling.wants.iter().filter(|look_up| **look_up != LookUp::SenderStatus) {
                event.facts.entry(look_up.to_string()).or_insert(false);
            }
            if event.facts.len() == known || self.meter.is_spent() {
                return ruling;
            }
        }
    }
}

/// Whether both give the same, to whomever and wherever.
pub fn is_alike(one: Option<&Access>, other: Option<&Access>) -> bool {
    let [one, other] = [one, other].map(|access| access.map(|it| (it.tier, &it.agent, &it.commands, &it.capabilities)));
    one == other
}
