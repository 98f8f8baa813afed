//! What is open to people who are no owners.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Findings, Patient,
    audience::Audience,
    routes,
    spot::{Kind, Spot},
};
use crate::{CapabilityPattern, Document};

pub(super) fn examine(patient: &Patient<'_>, findings: &mut Findings) {
    for spot in patient.spots.iter().filter(|spot| spot.is_served && spot.audience == Audience::Everyone) {
        examine_public(spot, findings);
    }
    let private_lines = owners_memory(patient.document);
    for (name, (line, place)) in open_agents(patient) {
        let Some(agent) = patient.document.agents.get(name) else { continue };
        if agent.capabilities.contains(&CapabilityPattern::All) {
            let message =
                format!("The agent `{name}` holds every capability (`\"*\"`), and answers non-owners {place}.");
            let fix = "Give them an agent that lists only the capabilities that they need.";
            findings.warn("powerful_agent_open", line, message, fix);
        }
        if let Some(memory) =
            agent.memory.write.iter().chain(&agent.memory.read).find(|line| private_lines.contains(line))
        {
            let message = format!(
                "The agent `{name}` knows the memory `{memory}` of owners' DMs, and answers non-owners {place}."
            );
            findings.warn("owners_memory_open", line, message, "Give them an agent with a `memory` of its own.");
        }
    }
}

fn examine_public(spot: &Spot<'_>, findings: &mut Findings) {
    if spot.kind == Kind::Dms {
        let message = format!("Everyone who finds `{}` is answered in a DM.", spot.bot_name);
        let fix = "Name who may write under the `members` of `dm`, or use `members: listed` with `pairing: true`.";
        findings.warn("dms_open", spot.members_line(), message, fix);
    }
    if spot.rule.budgets().next().is_none() {
        let message = format!("Everyone is admitted in {spot}, and no `budget` caps what they can spend.");
        let fix = "Add `budget: { tokens_per_day: N }` to the policy, the bot or the chat's entry.";
        findings.warn("no_budget", spot.members_line(), message, fix);
    }
}

/// The lines of memory that are written in owners' own DMs.
fn owners_memory(document: &Document) -> FxHashSet<&String> {
    let agents = document.bots.values().filter_map(|bot| document.agents.get(bot.agent.as_ref()?.name()?));
    agents.filter_map(|agent| agent.memory.write.as_ref()).collect()
}

/// Each agent that answers a non-owner, with the line and description of the first place where it does.
fn open_agents<'p>(patient: &Patient<'p>) -> impl Iterator<Item = (&'p str, (u32, String))> {
    let mut open = FxHashMap::default();
    let is_open = |spot: &&Spot<'_>| spot.is_served && spot.audience > Audience::Owners && spot.kind != Kind::Business;
    for spot in patient.spots.iter().filter(is_open) {
        if let Some((name, (_, set))) = spot.rule.agent().zip(spot.rule.find(|level| &level.agent)) {
            open.entry(name).or_insert_with(|| (set.line, format!("in {spot}")));
        }
    }
    for (position, (bot_name, bot)) in patient.document.bots.iter().enumerate() {
        for route in &bot.routes {
            let senders = route.senders.as_ref().map_or(Audience::Everyone, |list| patient.audiences.of(list));
            let audience = senders.min(routes::reach(patient, position, route).audience);
            if let Some(name) = route.agent.name().filter(|_| audience > Audience::Owners) {
                open.entry(name).or_insert_with(|| (route.line, format!("through a route of `{bot_name}`")));
            }
        }
    }
    let agents = patient.document.agents.keys();
    agents.filter_map(move |name| open.remove_entry(name.as_str()))
}
