use leptos::prelude::*;
use postern_api::{ApiToken, NewApiToken, Role};

use super::roles::RoleChoice;
use crate::remote::{Remote, Task};
use crate::tenant::{Only, Tenant};
use crate::ui::{
    Badge, Button, Card, Confirmer, Dialog, Expiry, Failure, Field, Form, Glyph, PagedTable, Pager, Secret, Term,
    TermSelect,
};
use crate::words;

/// The tokens with which programs call the API.
#[component]
pub fn Tokens() -> impl IntoView {
    let (tenant, confirmer) = (Tenant::current(), expect_context::<Confirmer>());
    let pager = Pager::new(25);
    let tokens = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.tokens_page(&paging).await)
    });
    let (creating, secret) = (RwSignal::new(false), RwSignal::new(None));
    let issued = Callback::new(move |token| {
        creating.set(false);
        secret.set(Some(token));
    });
    let row = move |ApiToken { id, name, role, made_by, expires_at, .. }| {
        let subject = name.clone();
        let revoke = move || {
            let id = id.clone();
            confirmer.ask("Revoke", &subject, "Any program that uses it is refused from now on.", move || {
                let id = id.clone();
                tenant.api.call(async move |api| api.revoke_token(&id).await)
            });
        };
        view! {
            <tr>
                <td><strong>{name}</strong></td>
                <td><Badge text=words::role(role) /></td>
                <td>{made_by}</td>
                <td><Expiry at=expires_at /></td>
                <td class="actions"><Button label="Revoke" look="quiet" on_press=revoke /></td>
            </tr>
        }
        .into_any()
    };
    let empty = (Glyph::KEY, "No tokens", "Make one for a script, or to push the policy from git.");
    let actions = move || {
        view! {
            <Only role=Role::Viewer><Button label="Create a token" glyph=Glyph::PLUS on_press=move || creating.set(true) /></Only>
        }
    };
    view! {
        <Card title="API tokens" about=format!("For calls under /api/v1/tenants/{}", tenant.api.client().id()) actions>
            <PagedTable remote=tokens pager columns=&["Name", "Scope", "Made by", "Expires"] actions=true row empty />
        </Card>
        <Show when=move || creating.get()>
            <Dialog title="Create a token" on_close=move || creating.set(false)><TokenForm issued /></Dialog>
        </Show>
        <Secret title="Your API token" about="A program sends it as a bearer token." secret />
    }
}

#[component]
fn TokenForm(issued: Callback<String>) -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let (name, role, term) = (RwSignal::new(String::new()), RwSignal::new(Role::Viewer), Term::default());
    let create = move || {
        let token = NewApiToken { name: name.read().trim().to_owned(), role: role.get(), expires_at: term.end() };
        task.change(tenant.api.call(async move |api| api.create_token(&token).await), move |new| issued.run(new.token));
    };
    view! {
        <Form on_submit=create>
            <Field label="Name" value=name placeholder="What it is for" />
            <RoleChoice label="Scope" most=untrack(|| tenant.role()) value=role />
            <TermSelect term />
            <Failure task />
            <div class="cluster end"><Button label="Create" look="primary" task /></div>
        </Form>
    }
}
