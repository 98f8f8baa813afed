//! Which entries cover the place, and the rule that they give.

use std::hash::Hash;

use super::Unknowns;
use crate::{
    Document, Id,
    diff::logic::{Bit, Choice, Circuit},
    document::{Bot, Budget, ChatEntry, Entries, EntryKey, Located, Settings},
};

/// Levels of which at most one applies, each with when it does.
type Rung<'a> = Vec<(Bit, &'a Settings)>;

/// The levels that can apply to a bot's events.
pub struct Ladder<'a> {
    circuit: &'a Circuit,
    /// From first to last.
    rungs: Vec<Rung<'a>>,
    chats: Vec<(Bit, &'a ChatEntry)>,
    /// The chat lists its channels, and this one is not among them.
    pub is_unlisted_channel: Bit,
    /// The chat has an entry, or a hook stands in for one.
    pub has_entry: Bit,
    /// A channel's entry or a hook sets the agent, which then outranks most routes.
    pub pins_agent: Bit,
}

impl<'a> Ladder<'a> {
    /// The ladder up to the channel's entry.
    pub fn new(event: &Unknowns<'a>, document: &'a Document, bot: &'a Bot) -> Self {
        let circuit = event.circuit;
        let any_chat = circuit.all([event.in_chat, !event.chat_is(Id::DiscordGroupDms)]);
        let chats =
            first_match(circuit, &bot.chats, &[&|id| event.chat_is(id)], |slug| event.chat_is_named(slug), any_chat);
        let (mut channels, mut unlisted) = (Rung::new(), Vec::new());
        for (in_chat, chat) in chats.iter().filter(|(_, chat)| !chat.channels.is_empty()) {
            let by_id: [&dyn Fn(Id) -> Bit; 2] = [&|id| event.thread_is(id), &|id| event.channel_is(id)];
            let entries = first_match(circuit, &chat.channels, &by_id, |slug| event.channel_is_named(slug), Bit::TRUE);
            if !chat.channels.contains_key(&EntryKey::Any) {
                let keys = chat.channels.keys().map(|key| match key {
                    EntryKey::Id(id) => !event.lies_in(*id),
                    EntryKey::Name(slug) => !event.channel_is_named(slug),
                    EntryKey::Any => Bit::FALSE,
                });
                unlisted.push(circuit.all(keys.chain([*in_chat])));
            }
            channels.extend(entries.into_iter().map(|(bit, entry)| (circuit.all([*in_chat, bit]), entry)));
        }
        let shared = [(Bit::TRUE, &document.default), (Bit::TRUE, &bot.default)];
        let of_dms = [(!event.in_chat, &document.dm), (!event.in_chat, &bot.dm)];
        let mut rungs: Vec<Rung<'a>> = shared.into_iter().chain(of_dms).map(|level| vec![level]).collect();
        rungs.push(chats.iter().map(|(bit, chat)| (*bit, &chat.settings)).collect());
        let pins_agent = sets_agent(circuit, &channels);
        rungs.push(channels);
        let has_entry = circuit.any(chats.iter().map(|(bit, _)| *bit));
        Self { circuit, rungs, chats, is_unlisted_channel: circuit.any(unlisted), has_entry, pins_agent }
    }

    /// Adds the chat hooks as the last rung.
    pub fn add_hooks(&mut self, hooks: Rung<'a>) {
        self.has_entry = self.circuit.any(hooks.iter().map(|(bit, _)| *bit).chain([self.has_entry]));
        self.pins_agent = self.circuit.any([self.pins_agent, sets_agent(self.circuit, &hooks)]);
        self.rungs.push(hooks);
    }

    /// Folds one field: the last level for which `read` has a value wins.
    pub fn field<T: Copy + Eq + Hash>(&self, engine: T, read: impl Fn(&'a Settings) -> Option<T>) -> Choice<T> {
        self.field_over(Choice::fixed(engine), read)
    }

    /// Folds a field whose engine default depends on the event.
    pub fn field_over<T: Copy + Eq + Hash>(
        &self,
        engine: Choice<T>,
        read: impl Fn(&'a Settings) -> Option<T>,
    ) -> Choice<T> {
        self.rungs.iter().fold(engine, |below, rung| {
            below.unless(self.circuit, rung.iter().filter_map(|(bit, level)| Some((*bit, read(level)?))))
        })
    }

    /// Whether a field that is off by default is on.
    pub fn is_on(&self, field: impl Fn(&Settings) -> Option<Located<bool>>) -> Bit {
        self.field(false, |level| field(level).map(|on| on.value)).is(self.circuit, |on| on)
    }

    pub fn is_enabled(&self) -> Bit {
        let closing = self.levels().filter(|(_, level)| level.enabled.is_some_and(|enabled| !enabled.value));
        !self.circuit.any(closing.map(|(bit, _)| bit))
    }

    pub fn agent(&self) -> Choice<Option<&'a str>> {
        self.field(None, |level| level.agent.as_ref().map(|agent| agent.value.name()))
    }

    /// One cap of the chat's own budget, where no cap is the highest number.
    pub fn budget(&self, cap: impl Fn(&Budget) -> Option<u64>) -> Choice<u64> {
        Choice::fixed(u64::MAX)
            .unless(self.circuit, self.chats.iter().filter_map(|(bit, chat)| Some((*bit, cap(&chat.budget)?))))
    }

    /// Every level, with when it applies.
    pub fn levels(&self) -> impl Iterator<Item = (Bit, &'a Settings)> {
        self.rungs.iter().flatten().copied()
    }
}

fn sets_agent(circuit: &Circuit, rung: &Rung<'_>) -> Bit {
    circuit.any(rung.iter().filter(|(_, level)| level.agent.is_some()).map(|(bit, _)| *bit))
}

/// When each entry is the one that counts: by each kind of id in turn, then by name, then `"*"`.
fn first_match<'a, T>(
    circuit: &Circuit,
    entries: &'a Entries<T>,
    by_id: &[&dyn Fn(Id) -> Bit],
    by_name: impl Fn(&str) -> Bit,
    by_any: Bit,
) -> Vec<(Bit, &'a T)> {
    let (mut found, mut taken) = (vec![Bit::FALSE; entries.len()], Bit::FALSE);
    for round in 0..by_id.len() + 2 {
        let mut matched = vec![taken];
        for (key, found) in entries.keys().zip(&mut found) {
            let bit = match (key, by_id.get(round)) {
                (EntryKey::Id(id), Some(matches)) => matches(*id),
                (EntryKey::Name(slug), None) if round == by_id.len() => by_name(slug),
                (EntryKey::Any, None) if round > by_id.len() => by_any,
                _ => continue,
            };
            matched.push(bit);
            *found = circuit.any([*found, circuit.all([bit, !taken])]);
        }
        taken = circuit.any(matched);
    }
    found.into_iter().zip(entries.values().map(|entry| &entry.value)).filter(|(bit, _)| *bit != Bit::FALSE).collect()
}
