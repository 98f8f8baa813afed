//! Changes that no decision shows: agents' memory and providers, budgets, approvals and tests.

use serde_json::json;

use super::{phrases::changed_cap, replay::Direction};
use crate::{
    Document, Id,
    document::{Agent, Bot, Budget, Map, Test},
    who::Set,
};

/// A sentence for each such thing that `after` has and `before` lacks.
pub fn changes((before, after): (&Document, &Document), direction: Direction) -> Vec<String> {
    let mut found = budget("All bots together", before.budget, after.budget, direction);
    for (name, new) in &after.agents {
        let Some(old) = before.agents.get(name) else { continue };
        found.extend(memory(name, old, new, direction));
        found.extend(provider(name, old, new).filter(|_| direction == Direction::Opens));
    }
    for (name, new) in &after.bots {
        let Some(old) = before.bots.get(name) else { continue };
        found.extend(budget(&format!("The bot {name}"), old.budget, new.budget, direction));
        if direction == Direction::Closes {
            continue;
        }
        if old.platform != new.platform {
            found.push(format!("The bot {name} moves from {} to {}.", old.platform.as_str(), new.platform.as_str()));
        }
        match (approvals(before, old), approvals(after, new)) {
            (Some(from), Some(to)) if from != to => {
                found.push(format!("Requests for approval from {name} now go to {to} instead of {from}."));
            }
            (None, Some(to)) if new.approvals_chat.is_some() => {
                found.push(format!("Requests for approval from {name} now go to {to}."));
            }
            _ => {}
        }
    }
    if direction == Direction::Opens {
        found.extend(dropped_tests(before, after));
    }
    found
}

/// What each new agent among those that `serve` someone remembers, and any provider that it brings in.
pub fn new_agents((old, new): (&Document, &Document), serve: &Set<String>) -> Vec<String> {
    let providers = |agent: &Agent| [&agent.model, &agent.fallback].map(|model| Some(model.as_ref()?.provider.clone()));
    let known: Set<String> = old.agents.values().flat_map(|agent| providers(agent)).flatten().collect();
    let mut found = Vec::new();
    for (name, agent) in new.agents.iter().filter(|(name, _)| serve.contains(*name) && !old.agents.contains_key(*name))
    {
        found.extend(memory(name, &Agent::default(), agent, Direction::Opens));
        // The first provider of all is no change of provider.
        let added: Set<_> =
            providers(agent).into_iter().flatten().filter(|it| !known.is_empty() && !known.contains(it)).collect();
        found.extend(added.iter().map(|it| {
            format!("What people tell the agent `{name}` can go to the provider `{it}`, which no agent used before.")
        }));
    }
    found
}

fn budget(spender: &str, before: Budget, after: Budget, direction: Direction) -> Vec<String> {
    let periods = [
        ("tokens a day", before.tokens_per_day, after.tokens_per_day),
        ("tokens a month", before.tokens_per_month, after.tokens_per_month),
    ];
    let raised = periods.into_iter().filter_map(|(unit, lower, higher)| {
        let [lower, higher] = [lower, higher].map(|cap| cap.unwrap_or(u64::MAX));
        let (old, new) = direction.order(lower, higher);
        (higher > lower)
            .then(|| format!("{spender} can now {}spend {}.", direction.pick("", "only "), changed_cap(old, new, unit)))
    });
    raised.collect()
}

fn memory(name: &str, before: &Agent, after: &Agent, direction: Direction) -> Vec<String> {
    let [had, has] = [before, after].map(|agent| {
        let memory = &agent.memory;
        let writes = memory.write.iter().map(|line| ("write to the memory", line));
        let reads = memory.write.iter().chain(&memory.read).map(|line| ("read the memory", line));
        writes.chain(reads).chain(memory.recall.iter().map(|it| ("search the documents in", it))).collect::<Set<_>>()
    });
    let can = direction.pick("can now", "can no longer");
    has.difference(&had).map(|(verb, what)| format!("The agent `{name}` {can} {verb} `{what}`.")).collect()
}

fn provider(name: &str, before: &Agent, after: &Agent) -> Option<String> {
    let [[was, was_fallback], [is, is_fallback]] =
        [before, after].map(|agent| [&agent.model, &agent.fallback].map(|it| it.as_ref().map(|model| &model.provider)));
    if let Some(provider) = is.filter(|_| is != was) {
        return Some(format!("What people tell the agent `{name}` now goes to the provider `{provider}`."));
    }
    let provider = is_fallback.filter(|_| is_fallback != was && is_fallback != was_fallback)?;
    Some(format!("What people tell the agent `{name}` can now also go to the provider `{provider}`, as a fallback."))
}

/// Where `bot` sends requests for approval.
fn approvals(document: &Document, bot: &Bot) -> Option<Id> {
    bot.approvals_chat.or_else(|| document.owners().filter(|id| id.is_user() && id.platform() == bot.platform).min())
}

/// The tests whose demands the new tests do not all make. A name is only a label.
fn dropped_tests(before: &Document, after: &Document) -> Vec<String> {
    let key = |test: &Test| json!(test.event).to_string();
    let mut demands = Map::<String, Set<_>>::default();
    after.tests.iter().for_each(|test| demands.entry(key(test)).or_default().extend(&test.expect));
    let is_kept =
        |test: &Test| demands.get(&key(test)).is_some_and(|made| test.expect.iter().all(|it| made.contains(&it)));
    let dropped = before.tests.iter().filter(|test| !is_kept(test));
    dropped
        .map(|test| {
            format!("The test \"{:.100}\" is removed or changed, so it no longer guards the policy.", test.name)
        })
        .collect()
}
