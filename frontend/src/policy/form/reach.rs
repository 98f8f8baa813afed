use leptos::prelude::*;
use postern_api::engine::{Capability, CapabilityPattern, Level};
use serde_json::Value;

use super::{path, text, texts};
use crate::policy::Drafter;

/// What an agent can do and knows, shown wherever one is chosen.
#[component]
pub fn Reach(agent: String) -> impl IntoView {
    let draft = Drafter::current();
    move || {
        let agents = draft.at(&path(&[], &["agents"]));
        let own = agents.get(&agent)?;
        Some(view! {
            <dl class="facts reach">
                <dt>"Model"</dt><dd>{text(own, "/model").to_owned()}</dd>
                <dt>"Tools"</dt><dd>{tools(own, &draft.at(&path(&[], &["capabilities"])))}</dd>
                <dt>"Memory"</dt><dd>{memory(&agent, own, &agents)}</dd>
            </dl>
        })
    }
}

fn list(agent: &Value, pointer: &str) -> Vec<String> {
    agent.pointer(pointer).map(texts).unwrap_or_default()
}

fn tools(agent: &Value, declared: &Value) -> String {
    let patterns = list(agent, "/capabilities");
    if patterns.is_empty() {
        return "None: it only talks".into();
    }
    let built_in = Capability::BUILT_IN.iter().filter(|one| one.level == Level::Destructive).map(|one| one.name);
    let declared = declared.as_object().into_iter().flatten().filter(|(_, level)| *level == "destructive");
    let is_held = |name: &&str| patterns.iter().any(|pattern| CapabilityPattern::from(pattern.as_str()).covers(name));
    let destructive = built_in.chain(declared.map(|(name, _)| name.as_str())).filter(is_held).count();
    let held = if patterns.iter().any(|pattern| pattern == "*") { "Every tool".into() } else { patterns.join(", ") };
    if destructive == 0 { held } else { format!("{held} ({destructive} destructive)") }
}

fn memory(name: &str, own: &Value, agents: &Value) -> String {
    let knows = |reader: &Value, writer: &Value| {
        let known = [list(reader, "/memory/write"), list(reader, "/memory/read")].concat();
        list(writer, "/memory/write").iter().any(|line| known.contains(line))
    };
    let others = agents.as_object().into_iter().flatten().filter(|(other, _)| *other != name);
    let sharers = others.filter(|(_, other)| knows(own, other) || knows(other, own)).map(|(other, _)| other.clone());
    let parts = [
        ("Writes", list(own, "/memory/write")),
        ("Reads", list(own, "/memory/read")),
        ("Searches", list(own, "/memory/recall")),
        ("Shared with", sharers.collect()),
    ];
    let said = parts.into_iter().filter(|(_, names)| !names.is_empty());
    let said: Vec<_> = said.map(|(verb, names)| format!("{verb} {}.", names.join(", "))).collect();
    if said.is_empty() { "None".into() } else { said.join(" ") }
}
