use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::remote::{Api, Task};
use crate::session::Session;
use crate::ui::{Button, Failure, Field, Form, Lobby, Notice, Tone};

/// Creates a tenant, and opens it.
#[component]
pub fn NewTenant() -> impl IntoView {
    let api: Api = expect_context();
    let session: Session = expect_context();
    let (name, task) = (RwSignal::new(String::new()), Task::new());

    let created = RwSignal::new(None::<String>);
    let create = move || {
        let name = name.get();
        let call = api.call(async move |api| api.create_tenant(name.trim()).await);
        task.change(call, move |tenant| created.set(Some(tenant.id)));
    };
    // Its pages open only once the session lists it.
    let navigate = use_navigate();
    Effect::new(move || {
        if let Some(id) = created.get().filter(|id| session.has(|me| me.tenants.iter().any(|own| own.id == *id))) {
            navigate(&format!("/t/{id}"), Default::default());
        }
    });

    let by_invitation = || {
        view! {
            <Notice tone=Tone::Accent>
                "New tenants are by invitation here. Ask the people who run this installation for a link, or a tenant's admin to invite you to theirs."
            </Notice>
        }
    };
    view! {
        <Lobby title="Create a tenant" about="A tenant holds your bots, your models and the policy that says who may talk to them.">
            <Show when=move || session.has(|me| me.may_create_tenant) fallback=by_invitation>
                <Form on_submit=create>
                    <Field label="Name" value=name placeholder="Your team or community" />
                    <Failure task />
                    <Button label="Create tenant" look="primary" task disabled=Signal::derive(move || created.read().is_some()) />
                </Form>
            </Show>
            <Show when=move || session.has(|me| !me.tenants.is_empty())><a href="/">"Back to the dashboard"</a></Show>
            <Show when=move || session.has(|me| me.staff && me.tenants.is_empty())>
                <p class="small">"Only here to run the installation? " <a href="/staff">"Open the staff console"</a></p>
            </Show>
            <p class="small">"Signed in as " <a href="/account">{move || session.me.with(|me| me.name.clone())}</a></p>
        </Lobby>
    }
}
