use leptos::prelude::*;

use super::Track;
use crate::models::EndpointForm;
use crate::policy::{self, Publisher};
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Failure, Glyph, Icon, Outage, Select};
use crate::words;

const PROMPT: &str = "You are a helpful assistant in a chat. Keep your answers short.";
/// Those of the tools that the sandbox's chat suggests, and that show in it.
const DEMO_CAPABILITIES: [&str; 5] = ["polls:create", "reactions:add", "pins:edit", "messages:read", "messages:send"];

/// Saves an endpoint, and makes an agent of one of its models.
#[component]
pub fn ModelStep(track: Track) -> impl IntoView {
    let (tenant, publisher, task) = (Tenant::current(), Publisher::current(), Task::new());
    let add_agent = Callback::new(move |model: String| {
        let taken = |name: &str| tenant.outline.with(|outline| outline.agents.contains_key(name)) == Some(true);
        let name = untrack(|| words::free_name(if track == Track::Real { "assistant" } else { "demo" }, taken));
        let mut edits =
            vec![policy::set(&["agents", &name, "model"], model), policy::set(&["agents", &name, "prompt"], PROMPT)];
        if track != Track::Real {
            edits.push(policy::set(&["agents", &name, "capabilities"], DEMO_CAPABILITIES.to_vec()));
        }
        publisher.apply(task, format!("Add the agent {name}"), edits);
    });
    let add_scripted = move || {
        task.run(tenant.api.call(async |api| api.add_sandbox_model().await), move |added| add_agent.run(added.model));
    };
    let form = match track {
        Track::Real => view! { <Offer task on_pick=add_agent /> <EndpointForm needs_model=true on_saved=add_agent /> }.into_any(),
        Track::Sandbox(_) => view! {
            <p class="muted">"The sandbox's model is scripted, not an AI. It needs no key, and tells you what it was sent."</p>
            <div class="cluster"><Button label="Use the scripted model" look="primary" task on_press=add_scripted /></div>
        }
        .into_any(),
    };
    view! { {form} <Failure task /> }
}

/// The installation's own model, if staff offer one to this tenant.
#[component]
fn Offer(task: Task, on_pick: Callback<String>) -> impl IntoView {
    let tenant = Tenant::current();
    let offer = Remote::new(move || tenant.api.call(async |api| api.model_offer().await));
    let card = move || {
        let models = offer.get()??.models;
        let model = RwSignal::new(models.first()?.clone());
        let options: Vec<_> = models.into_iter().map(|model| (model.clone(), model)).collect();
        Some(view! {
            <div class="card row">
                <span class="tile accent"><Icon glyph=Glyph::MODEL /></span>
                <div class="grow"><strong>"No key needed"</strong><p class="small">"This installation's model counts against your quota of tokens."</p></div>
                {(options.len() > 1).then(|| view! {
                    <Select label="Hosted model" compact=true options value=model on_pick=move |name: String| model.set(name) />
                })}
                <Button label="Use the hosted model" look="primary" task on_press=move || on_pick.run(model.get()) />
            </div>
            <p class="divider">"or bring your own"</p>
        })
    };
    view! { <Outage progress=offer.progress() /> {card} }
}
