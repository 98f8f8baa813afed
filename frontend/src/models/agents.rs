use leptos::prelude::*;
use postern_api::{ProviderTest, Role};

use super::capabilities::{CapabilitiesField, listed};
use crate::policy::{self, Publisher};
use crate::remote::Task;
use crate::tenant::{Agent, Only, Tenant};
use crate::ui::{Avatar, Button, Card, Dialog, Empty, Failure, Field, Form, Glyph, Loaded, TextArea};

/// The policy's agents, each with its model.
#[component]
pub fn Agents() -> impl IntoView {
    let tenant = Tenant::current();
    // A new agent is one with no name yet.
    let editing = RwSignal::new(None::<(String, Agent)>);
    let close = Callback::new(move |()| editing.set(None));
    let actions = move || {
        view! {
            <Only role=Role::Editor><Button label="Add an agent" glyph=Glyph::PLUS on_press=move || editing.set(Some(Default::default())) /></Only>
        }
    };
    let row = move |entry: (String, Agent)| {
        let (name, Agent { model, capabilities, .. }) = entry.clone();
        let edit = Callback::new(move |()| editing.set(Some(entry.clone())));
        view! {
            <li class="row">
                <Avatar name=name.clone() />
                <div class="grow"><strong>{name}</strong><p class="small">{model} {(!capabilities.is_empty()).then(|| format!(" · holds {}", capabilities.join(", ")))}</p></div>
                <Only role=Role::Editor><Button label="Edit" on_press=edit /></Only>
            </li>
        }
    };
    view! {
        <Card title="Agents" actions>
            <Loaded remote=tenant.outline let:outline>
                {outline.agents.is_empty().then(|| view! {
                    <Empty glyph=Glyph::CHAT title="No agents yet" text="A bot needs an agent before it can answer anyone." />
                })}
                <ul class="rows">{outline.agents.into_iter().map(row).collect_view()}</ul>
            </Loaded>
        </Card>
        {move || editing.get().map(|(name, agent)| view! {
            <Dialog title=if name.is_empty() { "Add an agent".into() } else { format!("Edit {name}") } on_close=close>
                <AgentForm name agent close />
            </Dialog>
        })}
    }
}

#[component]
fn AgentForm(name: String, agent: Agent, close: Callback<()>) -> impl IntoView {
    let (tenant, publisher, task) = (Tenant::current(), Publisher::current(), Task::new());
    let (is_new, name) = (name.is_empty(), RwSignal::new(name));
    let saved_prompt = agent.prompt.unwrap_or_default();
    let (model, prompt) = (RwSignal::new(agent.model.unwrap_or_default()), RwSignal::new(saved_prompt.clone()));
    let (saved_capabilities, capabilities) = (agent.capabilities.clone(), RwSignal::new(agent.capabilities.join(", ")));

    // These only help with typing, so an endpoint that does not answer is passed over.
    let models = RwSignal::new(Vec::new());
    for provider in untrack(|| tenant.providers.get()).into_iter().flatten() {
        let name = provider.name.clone();
        let list = tenant.api.call(async move |api| api.test_provider(&name, &ProviderTest::default()).await);
        Task::new().run(list, move |listed| {
            models.write().extend(listed.models.iter().map(|model| format!("{}/{model}", provider.name)))
        });
    }

    let review = move || {
        let name = name.read().trim().to_owned();
        if is_new && tenant.outline.with(|outline| outline.agents.contains_key(&name)) == Some(true) {
            return task.fail(format!("you already have an agent named `{name}`"));
        }
        let mut edits = vec![policy::set(&["agents", &name, "model"], model.read().trim())];
        edits.extend((prompt.get() != saved_prompt).then(|| policy::set(&["agents", &name, "prompt"], prompt.get())));
        let held = listed(&capabilities.read());
        edits.extend((held != saved_capabilities).then(|| policy::set(&["agents", &name, "capabilities"], held)));
        publisher.review(format!("Save the agent {name}"), edits);
        close.run(());
    };
    view! {
        <Form on_submit=review>
            {is_new.then(|| view! { <Field label="Name" value=name placeholder="support" /> })}
            <Field label="Model" value=model placeholder="endpoint/model" suggestions=models />
            <TextArea label="Instructions" value=prompt />
            <CapabilitiesField typed=capabilities />
            <Failure task />
            <div class="cluster end"><Button label="Review" look="primary" /></div>
        </Form>
    }
}
