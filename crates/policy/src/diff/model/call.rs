//! The unknowns of a tool call.

use rustc_hash::FxHashSet;

use crate::{
    Call, Id, Platform, Target, TaskMode,
    diff::logic::{Bit, Circuit, Family, Solver},
    who::Census,
};

/// A call with at most one target: what several targets gain, one that lies where they all do gains too.
pub struct CallUnknowns<'a> {
    circuit: &'a Circuit,
    platform: Platform,
    /// Another agent has lent the capability.
    pub is_lent: Bit,
    pub in_ask_mode: Bit,
    /// The target lies in another chat than the conversation.
    pub is_foreign: Bit,
    has_target: Bit,
    /// The target names a chat, and not the conversation's.
    names_other_chat: Bit,
    id: Family<'a, Id>,
    chat: Family<'a, Id>,
    channel: Family<'a, Id>,
    /// The chats that it matters to aim at.
    guarded_chats: FxHashSet<Id>,
}

impl<'a> CallUnknowns<'a> {
    pub fn new(circuit: &'a Circuit, census: &Census<'_>, platform: Platform, chat_is: impl Fn(Id) -> Bit) -> Self {
        let has_target = circuit.unknown(Bit::TRUE);
        let names_other_chat = circuit.unknown(has_target);
        let (id, chat) = (Family::one_of(circuit), Family::one_of(circuit));
        let guarded = census.documents.iter().flat_map(|document| {
            document.overrides.iter().filter_map(|exception| exception.place).chain(document.protected.iter().copied())
        });
        let (mut guarded_chats, mut foreign) = (FxHashSet::default(), vec![names_other_chat]);
        for place in guarded.filter(|place| place.is_chat() && place.platform() == platform) {
            guarded_chats.insert(place);
            chat.is_given(place, || circuit.all([names_other_chat, !chat_is(place)]));
            foreign.push(circuit.all([id.is_given(place, || has_target), !chat_is(place)]));
        }
        Self {
            is_lent: circuit.unknown(Bit::TRUE),
            in_ask_mode: circuit.unknown(Bit::TRUE),
            is_foreign: circuit.any(foreign),
            channel: Family::one_of(circuit),
            circuit,
            platform,
            has_target,
            names_other_chat,
            id,
            chat,
            guarded_chats,
        }
    }

    pub fn is_unusual(&self) -> Bit {
        self.circuit.any([self.is_lent, self.in_ask_mode, self.has_target])
    }

    /// Whether the target is `id`, or in the channel `id`.
    pub fn touches(&self, id: Id) -> Bit {
        if id.platform() != self.platform || id.is_chat() && !self.guarded_chats.contains(&id) {
            return Bit::FALSE;
        }
        let within = if id.is_channel() { self.channel.is_given(id, || self.has_target) } else { Bit::FALSE };
        self.circuit.any([self.id.is_given(id, || self.has_target), within])
    }

    /// Whether the target itself names `place`.
    pub fn reaches(&self, place: Id) -> Bit {
        let as_chat = if self.guarded_chats.contains(&place) { self.chat.is(place) } else { Bit::FALSE };
        self.circuit.any([self.touches(place), as_chat])
    }

    /// Whether the call stays within `place`, given that the conversation lies there.
    pub fn stays_in(&self, place: Id) -> Bit {
        let may_leave = if place.is_chat() { self.names_other_chat } else { self.has_target };
        self.circuit.any([!may_leave, self.touches(place)])
    }

    /// The call in the solver's last solution, with no capability yet. A loan is written `*`.
    pub fn solved(&self, solver: &Solver<'_>, census: &Census<'_>) -> Call {
        let other_chat = || self.chat.solved(solver).pop().unwrap_or_else(|| census.far_chat(self.platform));
        let target = solver.holds(self.has_target).then(|| Target {
            id: self.id.solved(solver).pop().unwrap_or_else(|| census.nobody(self.platform)),
            chat: solver.holds(self.names_other_chat).then(other_chat),
            channel: self.channel.solved(solver).pop(),
        });
        Call {
            capability: String::new(),
            targets: target.into_iter().collect(),
            task_mode: if solver.holds(self.in_ask_mode) { TaskMode::Ask } else { TaskMode::Inherit },
            loans: solver.holds(self.is_lent).then(|| "*".to_owned()).into_iter().collect(),
        }
    }
}
