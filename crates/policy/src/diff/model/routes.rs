//! Which agent answers.

use super::{Unknowns, ladder::Ladder, senders::Senders};
use crate::{
    Id, Tier,
    diff::logic::{Bit, Circuit},
    document::{Bot, Route, RouteChat},
    who::Set,
};

/// The chosen agent, as the binary digits of its number, so that many agents take few formulas. 0 is none.
pub struct ChosenAgent<'a> {
    circuit: &'a Circuit,
    /// The agents of both policies, numbered from 1.
    names: Set<&'a str>,
    digits: Vec<Bit>,
}

impl<'a> ChosenAgent<'a> {
    pub fn new(event: &Unknowns<'a>, bot: &'a Bot, ladder: &Ladder<'a>, senders: &Senders<'a>) -> Self {
        let circuit = event.circuit;
        let names: Set<&str> =
            event.census.documents.iter().flat_map(|it| it.agents.keys()).map(String::as_str).collect();
        circuit.charge(names.len());
        let plain_dm = circuit.all([!event.in_chat, !event.business]);
        let owners_dm = circuit.all([plain_dm, senders.is_listed_as(Tier::Owner)]);
        let pinned = circuit.all([ladder.pins_agent, !event.business]);

        // Each step: when it comes up, when it then gives its agent, and which.
        let mut steps = vec![(owners_dm, Bit::TRUE, bot.agent.as_ref().and_then(|agent| agent.value.name()))];
        let mut add_routes = |names_place: &dyn Fn(Option<Id>) -> Bit| {
            for route in &bot.routes {
                let Route { agent, chat, channel, senders: wanted } = &route.value;
                let in_chat = match chat {
                    None => event.in_chat,
                    Some(RouteChat::Id(id)) => event.chat_is(*id),
                    Some(RouteChat::Dm) => plain_dm,
                    Some(RouteChat::Business) => event.business,
                };
                let here = circuit.all([in_chat, names_place(*channel)]);
                if here != Bit::FALSE {
                    let found = wanted.as_ref().map(|wanted| senders.matches(wanted));
                    let (yes, might) = found.map_or((Bit::TRUE, Bit::FALSE), |found| (found.yes, found.might));
                    let gives = if might == Bit::FALSE { Bit::TRUE } else { yes };
                    steps.push((circuit.all([here, circuit.any([yes, might])]), gives, agent.name()));
                }
            }
        };
        add_routes(&|channel| channel.map_or(Bit::FALSE, |id| event.thread_is(id)));
        add_routes(&|channel| channel.map_or(Bit::FALSE, |id| event.channel_is(id)));
        add_routes(&|channel| if channel.is_none() { !pinned } else { Bit::FALSE });

        let of_rule = ladder.agent();
        let digits = (0..usize::BITS - names.len().leading_zeros()).map(|digit| {
            let is_set = |agent| number(&names, agent) >> digit & 1 == 1;
            let cases = steps
                .iter()
                .map(|(comes_up, gives, agent)| (*comes_up, if is_set(*agent) { *gives } else { Bit::FALSE }));
            circuit.first(cases, circuit.all([of_rule.is(circuit, is_set), !event.business]))
        });
        Self { circuit, digits: digits.collect(), names }
    }

    pub fn exists(&self) -> Bit {
        self.circuit.any(self.digits.iter().copied())
    }

    pub fn is(&self, name: &str) -> Bit {
        let number = number(&self.names, Some(name));
        self.circuit
            .all(self.digits.iter().enumerate().map(|(digit, bit)| if number >> digit & 1 == 1 { *bit } else { !*bit }))
    }

    pub fn differs_from(&self, other: &Self) -> Bit {
        let differs = |(one, other): (&Bit, &Bit)| self.circuit.choose(*one, !*other, *other);
        self.circuit.any(self.digits.iter().zip(&other.digits).filter(|(one, other)| one != other).map(differs))
    }
}

fn number(names: &Set<&str>, agent: Option<&str>) -> usize {
    agent.and_then(|name| names.get_index_of(name)).map_or(0, |position| position + 1)
}
