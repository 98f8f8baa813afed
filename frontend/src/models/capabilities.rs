use leptos::prelude::*;
use postern_api::engine::{Capability, CapabilityPattern};

use crate::tenant::Tenant;
use crate::ui::{Select, TextArea};

/// The capabilities in what was typed, which spaces or commas part.
pub fn listed(typed: &str) -> Vec<String> {
    typed.replace(',', " ").split_whitespace().map(str::to_owned).collect()
}

/// An agent's capabilities, typed or picked from those that it lacks.
#[component]
pub fn CapabilitiesField(typed: RwSignal<String>) -> impl IntoView {
    let tenant = Tenant::current();
    let options = Signal::derive(move || {
        let held: Vec<_> = listed(&typed.read()).iter().map(|name| CapabilityPattern::from(name.as_str())).collect();
        let declared = tenant.outline.get().unwrap_or_default().capabilities.into_iter();
        let built_in = Capability::BUILT_IN.iter().map(|capability| (capability.name.to_owned(), capability.level));
        let lacking = declared.chain(built_in).filter(|(name, _)| !held.iter().any(|pattern| pattern.covers(name)));
        let lacking = lacking.map(|(name, level)| (name.clone(), format!("{name} ({level})")));
        [(String::new(), "Add a capability…".to_owned())].into_iter().chain(lacking).collect::<Vec<_>>()
    });
    let add = move |name: String| typed.update(|typed| *typed = listed(&format!("{typed} {name}")).join(", "));
    view! {
        <div class="stack tight">
            <TextArea label="Capabilities" value=typed />
            <p class="small">"It is offered only the tools of these. " <code>"family:*"</code> " is a whole family."</p>
            <Select label="Add a capability" compact=true options value=String::new() on_pick=add />
        </div>
    }
}
