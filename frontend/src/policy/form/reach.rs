use leptos::prelude::*;
use serde_json::Value;

use super::{path, text, texts};
use crate::policy::Drafter;

/// What an agent can do and knows, shown wherever one is chosen.
#[component]
pub fn Reach(agent: String) -> impl IntoView {
    let (draft, agent) = (Drafter::current(), path(&[], &["agents", &agent]));
    move || {
        let agent = Some(draft.at(&agent)).filter(Value::is_object)?;
        let list = |pointer| agent.pointer(pointer).map(texts).unwrap_or_default().join(", ");
        let tools = match list("/capabilities") {
            none if none.is_empty() => "None: it only talks".to_owned(),
            all if all.split(", ").any(|one| one == "*") => "Every tool, destructive ones too".to_owned(),
            some => some,
        };
        let memory = [("Writes", "/memory/write"), ("Reads", "/memory/read"), ("Searches", "/memory/recall")];
        let memory = memory.into_iter().filter(|(_, pointer)| !list(pointer).is_empty());
        let memory: Vec<_> = memory.map(|(verb, pointer)| format!("{verb} {}.", list(pointer))).collect();
        Some(view! {
            <dl class="facts reach">
                <dt>"Model"</dt><dd>{text(&agent, "/model").to_owned()}</dd>
                <dt>"Tools"</dt><dd>{tools}</dd>
                <dt>"Memory"</dt><dd>{if memory.is_empty() { "None".to_owned() } else { memory.join(" ") }}</dd>
            </dl>
        })
    }
}
