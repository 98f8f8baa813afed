use leptos::prelude::*;
use postern_api::engine::Step;

use crate::policy::line_address;
use crate::tenant::Tenant;
use crate::ui::Prose;

/// The steps that led to a decision under `revision`.
#[component]
pub fn Trace(steps: Option<Vec<Step>>, revision: i64) -> impl IntoView {
    let tenant = Tenant::current();
    let line = move |line: u32| {
        // The editor shows the policy in force, whose lines may be others by now.
        let in_force = move || tenant.policy.with(|policy| policy.revision == revision) == Some(true);
        view! { " · " <a href=move || in_force().then(|| line_address(tenant, line))>"line " {line}</a> }
    };
    let step = move |step: Step| {
        view! { <li><p><Prose text=step.text /></p><p class="small">{step.level} {step.line.map(line)}</p></li> }
    };
    let steps = match steps {
        Some(steps) => view! { <ol class="trace">{steps.into_iter().map(step).collect_view()}</ol> }.into_any(),
        None => {
            view! { <p class="muted">"The steps cannot be replayed, as when a hook read a text that was not kept."</p> }
                .into_any()
        }
    };
    view! { <section class="stack tight"><h3>"How it was decided"</h3>{steps}</section> }
}
