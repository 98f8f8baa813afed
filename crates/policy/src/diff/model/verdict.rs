//! The verdict on a tool call.

use super::{
    Unknowns,
    hooks::View,
    routes::ChosenAgent,
    senders::{Senders, holds},
};
use crate::{
    Capability, CapabilityPattern, Document, Id, Level, Rule, Tier, Verdict,
    diff::logic::{Bit, Choice},
    document::{Bot, Effect, GrantMode, Map, Override, Subject, Whom},
    who::Mark,
};

/// All that one policy's verdicts depend on, but the capability.
pub struct Verdicts<'a> {
    event: &'a Unknowns<'a>,
    document: &'a Document,
    bot: &'a Bot,
    is_served: Bit,
    is_owner: Bit,
    /// What the chosen agent holds.
    held: Choice<&'a [CapabilityPattern]>,
    ceiling: Choice<&'a [CapabilityPattern]>,
    review_up_to: Choice<Level>,
    hits_protected: Bit,
    /// When a grant of each kind applies to the call.
    grants: Vec<(Level, GrantMode, Bit)>,
    /// One override of each kind, and when any of that kind applies to the call.
    overrides: Vec<(&'a Override, Bit)>,
}

impl<'a> Verdicts<'a> {
    pub fn new(
        view: &View<'_, 'a>,
        (document, bot): (&'a Document, &'a Bot),
        senders: &Senders<'a>,
        agent: &ChosenAgent<'a>,
        is_served: Bit,
    ) -> Self {
        let (event, ladder) = (senders.event, view.ladder);
        let circuit = event.circuit;
        let mut grants = Map::<(Level, GrantMode), Vec<Bit>>::default();
        for (applies, grant) in &senders.grants {
            let stays = grant.place.map_or(Bit::TRUE, |place| event.call.stays_in(place));
            grants.entry((grant.level, grant.mode)).or_default().push(circuit.all([*applies, stays]));
        }
        let mut overrides = Map::<(Effect, &Subject), (&Override, Vec<Bit>)>::default();
        for exception in document.overrides.iter().filter(|it| it.bot.as_ref().is_none_or(|bot| bot == event.bot)) {
            let (_, bits) = overrides.entry((exception.effect, &exception.subject)).or_insert((exception, Vec::new()));
            bits.push(applies(event, exception));
        }
        let held = document.agents.iter().map(|(name, it)| (agent.is(name), it.value.capabilities.as_slice()));
        let replaced = view.sender_hooks.iter().filter_map(|(bit, hook)| Some((*bit, hook.capabilities.as_deref()?)));
        Self {
            is_owner: senders.is_listed_as(Tier::Owner),
            held: Choice::fixed(&[][..]).unless(circuit, held),
            ceiling: ladder
                .field(&[][..], |level| level.capabilities.as_deref().map(Vec::as_slice))
                .unless(circuit, replaced),
            review_up_to: ladder.field(Rule::default().review_up_to(), |level| level.review_up_to.as_deref().copied()),
            hits_protected: circuit.any(document.protected.iter().map(|id| event.call.touches(*id))),
            grants: grants.into_iter().map(|((level, mode), bits)| (level, mode, circuit.any(bits))).collect(),
            overrides: overrides.into_values().map(|(exception, bits)| (exception, circuit.any(bits))).collect(),
            event,
            document,
            bot,
            is_served,
        }
    }

    /// Whether a call of the capability `name` gets at least `review`, at least `ask`, and `allow`.
    pub fn at_least(&self, name: &str) -> [Bit; 3] {
        let (circuit, call) = (self.event.circuit, &self.event.call);
        let Some(capability) = self.document.capability(name) else { return [Bit::FALSE; 3] };
        let passes = self.passes(capability);
        if capability.level == Level::Read {
            return [passes; 3];
        }
        let granted = |verdict| {
            let grants =
                self.grants.iter().filter(|(level, mode, _)| *level >= capability.level && mode.verdict() >= verdict);
            circuit.any(grants.map(|(.., bit)| *bit))
        };
        let for_review = self.review_up_to.is(circuit, |level| level >= capability.level);
        let review = circuit.any([self.is_owner, for_review, granted(Verdict::Review)]);
        let ask = circuit.any([self.is_owner, granted(Verdict::Ask)]);
        let is_spared = |allow: &Override| {
            name != Capability::WIDEN || matches!(allow.subject, Subject::Capability(CapabilityPattern::Exact(_)))
        };
        let allowed = self.overridden(capability, |it| it.effect == Effect::Allow && is_spared(it));
        let must_ask = circuit.any([
            self.overridden(capability, |it| it.effect == Effect::Ask),
            call.in_ask_mode,
            if name == Capability::WIDEN { !allowed } else { Bit::FALSE },
        ]);
        let allow = circuit.all([review, !must_ask, circuit.any([allowed, granted(Verdict::Allow)])]);
        [review, circuit.any([ask, allow]), allow].map(|reached| circuit.all([passes, reached]))
    }

    /// Whether nothing forbids the call outright.
    fn passes(&self, capability: Capability<'_>) -> Bit {
        let (circuit, call) = (self.event.circuit, &self.event.call);
        let covers = |patterns: &[CapabilityPattern]| {
            circuit.charge(patterns.len());
            patterns.iter().any(|pattern| pattern.covers(capability.name))
        };
        let for_member = circuit.all([
            (!capability.is_for_owners_only()).into(),
            self.ceiling.is(circuit, covers),
            if capability.level == Level::Read { Bit::TRUE } else { !call.is_foreign },
        ]);
        circuit.all([
            self.is_served,
            capability.gate.is_none_or(|gate| self.bot.gate_is_on(gate)).into(),
            circuit.any([self.held.is(circuit, covers), call.is_lent]),
            if capability.level == Level::Destructive { !self.hits_protected } else { Bit::TRUE },
            !self.overridden(capability, |it| it.effect == Effect::Deny),
            circuit.any([self.is_owner, for_member]),
        ])
    }

    fn overridden(&self, capability: Capability<'_>, counts: impl Fn(&Override) -> bool) -> Bit {
        let bit = |(it, bit): &(&Override, Bit)| if counts(it) && it.covers(capability) { *bit } else { Bit::FALSE };
        self.event.circuit.any(self.overrides.iter().map(bit))
    }
}

/// Whether `exception` concerns this sender and what the call touches.
fn applies(event: &Unknowns<'_>, exception: &Override) -> Bit {
    let (circuit, call) = (event.circuit, &event.call);
    let is_theirs = match exception.to {
        Whom::Everyone => Bit::TRUE,
        Whom::Id(id) => holds(event, id),
    };
    let Some(place) = exception.place else { return is_theirs };
    let (here, reached) = (event.lies_in(place), call.reaches(place));
    match exception.to {
        _ if exception.effect == Effect::Allow => circuit.all([is_theirs, here, call.stays_in(place)]),
        Whom::Id(role @ Id::DiscordRole(_)) => {
            let may_hold = circuit.any([event.bears(&Mark::Role(role)), event.roles_unknown]);
            // The event's roles say nothing about another chat.
            circuit.choose(here, may_hold, circuit.all([reached, circuit.any([may_hold, call.is_foreign])]))
        }
        _ => circuit.all([is_theirs, circuit.any([here, reached])]),
    }
}
