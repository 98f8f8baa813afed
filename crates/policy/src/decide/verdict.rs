//! The verdict on a tool call.

use super::{Case, Origin, Run, index::Holder};
use crate::{
    Call, Capability, CapabilityPattern, Id, Level, TaskMode, Tier, Verdict,
    document::{Effect, Located, Override, Subject},
};

impl<'p> Case<'p, '_> {
    /// The overrides of `holders` in exactly `place` that have `effect` on `capability`.
    fn overrides(
        &self,
        (capability, effect): (Capability<'p>, Effect),
        place: Option<Id>,
        holders: impl Iterator<Item = Holder> + Clone,
    ) -> impl Iterator<Item = &'p Located<Override>> {
        let filed = self.index.overrides.get(self.bot_position, place, holders.chain([Holder::Everyone]));
        let candidates = filed.flat_map(move |filed| filed.candidates(capability.name));
        let overrides = candidates.filter_map(|position| self.document.overrides.get(position));
        overrides.filter(move |exception| exception.effect == effect && exception.covers(capability))
    }

    /// A `deny` or `ask` whose place the conversation or any target lies in.
    fn restriction(&self, call: &Call, capability: Capability<'p>, effect: Effect) -> Option<&'p Located<Override>> {
        let (place, sender) = (self.place, &self.event.sender);
        let reached = |foreign| {
            let targets = call.targets.iter().filter(move |target| place.is_foreign(target) == foreign);
            targets.flat_map(move |target| place.ids_of(target))
        };
        let near = || place.ids().chain(reached(false));
        let search = |place, roles: Option<&[Id]>| {
            let known = std::iter::once(&sender.id).chain(roles.unwrap_or_default()).map(|id| Holder::Id(*id));
            self.overrides((capability, effect), place, known.chain(roles.is_none().then_some(Holder::AnyRole))).next()
        };
        let mut places = std::iter::once(None).chain(near().map(Some));
        places.find_map(|place| search(place, sender.roles.as_deref())).or_else(|| {
            // The event's roles say nothing about another chat.
            reached(true).find_map(|far| search(Some(far), None).filter(|_| near().all(|id| id != far)))
        })
    }

    /// Each `allow` whose place the conversation and every target lie in.
    fn allowances(&self, call: &Call, capability: Capability<'p>) -> impl Iterator<Item = &'p Located<Override>> {
        let places =
            std::iter::once(None).chain(self.place.ids().map(Some)).filter(|place| self.holds_targets(*place, call));
        places.flat_map(move |place| self.overrides((capability, Effect::Allow), place, self.holders()))
    }

    fn holds_targets(&self, place: Option<Id>, call: &Call) -> bool {
        place.is_none_or(|place| call.targets.iter().all(|target| self.place.ids_of(target).any(|id| id == place)))
    }
}

impl<'p> Run<'p, '_> {
    /// `agent` is absent if the sender is not admitted.
    pub(super) fn verdict(&mut self, call: &Call, agent: Option<&str>) -> Verdict {
        let (verdict, origin, why) = self.judge(call, agent);
        self.trace.note(origin, || format!("The call of `{}` gets `{verdict}`: {why}.", call.capability));
        verdict
    }

    fn judge(&self, call: &Call, agent: Option<&str>) -> (Verdict, Origin, &'static str) {
        let case = self.case;
        let Some(agent) = agent else {
            return (Verdict::Deny, Origin::ENGINE, "the sender is not admitted here with an agent");
        };
        let Some(capability) = case.document.capability(&call.capability) else {
            return (Verdict::Deny, Origin::part("capabilities", None), "the policy knows no such capability");
        };
        if let Some((origin, why)) = self.bar(call, capability, agent).or_else(|| self.bar_member(call, capability)) {
            return (Verdict::Deny, origin, why);
        }
        if capability.level == Level::Read {
            return (Verdict::Allow, Origin::ENGINE, "a read needs no approval");
        }
        let Some(standing) = self.best_standing(call, capability.level) else {
            let origin = Origin::of(self.site.rule.find(|level| &level.review_up_to));
            return (Verdict::Deny, origin, "neither a grant nor `review_up_to` reaches its level");
        };
        let names_exactly =
            |allow: &Located<Override>| matches!(allow.subject, Subject::Capability(CapabilityPattern::Exact(_)));
        let cap = if let Some(ask) = case.restriction(call, capability, Effect::Ask) {
            Some((Origin::part("overrides", Some(ask.line)), "an `ask` override matches"))
        } else if call.task_mode == TaskMode::Ask {
            Some((Origin::ENGINE, "the task is in ask mode"))
        } else if capability.name == Capability::WIDEN && !case.allowances(call, capability).any(names_exactly) {
            Some((Origin::ENGINE, "only an `allow` override that names it exactly spares the question"))
        } else {
            None
        };
        match cap {
            Some((origin, why)) if standing.0 >= Verdict::Ask => (Verdict::Ask, origin, why),
            Some(_) => standing,
            None => case.allowances(call, capability).next().map_or(standing, |allow| {
                (Verdict::Allow, Origin::part("overrides", Some(allow.line)), "an `allow` override matches")
            }),
        }
    }

    /// What forbids the call to owners and members alike.
    fn bar(&self, call: &Call, capability: Capability<'p>, agent: &str) -> Option<(Origin, &'static str)> {
        let Case { document, bot, .. } = self.case;
        if let Some(gate) = capability.gate.filter(|gate| !bot.gate_is_on(*gate)) {
            return Some((
                Origin::part("gates", bot.gates.get(&gate).map(|set| set.line)),
                "its gate is off for this bot",
            ));
        }
        let agent = document.agents.get(agent);
        let held = agent.is_some_and(|agent| agent.capabilities.iter().any(|pattern| pattern.covers(capability.name)));
        if !held && !call.loans.iter().any(|loan| CapabilityPattern::from(loan.as_str()).covers(capability.name)) {
            return Some((
                Origin::part("agents", agent.map(|agent| agent.line)),
                "neither the agent nor a loan holds it",
            ));
        }
        let mut touched = call.targets.iter().flat_map(|target| [Some(target.id), target.channel]).flatten();
        if capability.level == Level::Destructive && touched.any(|id| document.protected.contains(&id)) {
            return Some((Origin::part("protected", None), "it is destructive, and a target is protected"));
        }
        let deny = self.case.restriction(call, capability, Effect::Deny)?;
        Some((Origin::part("overrides", Some(deny.line)), "a `deny` override matches"))
    }

    fn bar_member(&self, call: &Call, capability: Capability<'_>) -> Option<(Origin, &'static str)> {
        let rule = &self.site.rule;
        if self.tier == Tier::Owner {
            None
        } else if capability.is_for_owners_only() {
            Some((Origin::ENGINE, "it is for owners only"))
        } else if !rule.in_ceiling(capability.name) {
            Some((Origin::of(rule.find(|level| &level.capabilities)), "the `capabilities` for members here lack it"))
        } else if capability.level != Level::Read
            && call.targets.iter().any(|target| self.case.place.is_foreign(target))
        {
            Some((Origin::ENGINE, "a member may change nothing in another chat"))
        } else {
            None
        }
    }

    /// The best that ownership, `review_up_to` and grants give at `level`.
    fn best_standing(&self, call: &Call, level: Level) -> Option<(Verdict, Origin, &'static str)> {
        let (case, rule) = (self.case, &self.site.rule);
        let owner =
            (self.tier == Tier::Owner).then_some((Verdict::Ask, Origin::ENGINE, "an owner confirms their own changes"));
        let review = (rule.review_up_to() >= level).then(|| {
            (Verdict::Review, Origin::of(rule.find(|level| &level.review_up_to)), "`review_up_to` reaches its level")
        });
        let grants =
            case.grants(case.holders()).filter(|grant| grant.level >= level && case.holds_targets(grant.place, call));
        let granted = grants
            .map(|grant| (grant.mode.verdict(), Origin::part("grants", Some(grant.line)), "a grant reaches its level"));
        owner.into_iter().chain(review).chain(granted).max_by_key(|(verdict, ..)| *verdict)
    }
}
