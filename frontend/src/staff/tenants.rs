use leptos::prelude::*;
use postern_api::{StaffFilter, TenantOverview};

use super::Staff;
use super::tenant_quotas::TenantQuotas;
use super::trace::Trace;
use crate::remote::Remote;
use crate::ui::{Badge, Button, Card, Confirmer, Page, Pager, SearchTable, Time, Tone};

/// Every tenant of the installation.
#[component]
pub fn Tenants() -> impl IntoView {
    let (staff, confirmer) = (expect_context::<Staff>(), expect_context::<Confirmer>());
    let (pager, wanted) = (Pager::new(50), RwSignal::new(None));
    let tenants = Remote::new(move || {
        let (filter, paging) = (StaffFilter { q: wanted.get() }, pager.paging());
        staff.call(async move |api| api.find_tenants(&filter, &paging).await)
    });
    let rationed = RwSignal::new(None::<(String, String)>);
    let close = Callback::new(move |()| rationed.set(None));
    let row = move |TenantOverview { id, name, created_at, suspended, bots, revision }| {
        let (text, tone, verb, consequence) = match suspended {
            true => ("Suspended", Tone::Bad, "Resume", "Its bots connect again, and its people can make changes."),
            false => (
                "Active",
                Tone::Good,
                "Suspend",
                "Its bots stop at once, and its people can only read. Nothing is erased.",
            ),
        };
        let (target, subject) = (id.clone(), name.clone());
        let own = (id.clone(), name.clone());
        let toggle = move || {
            let id = target.clone();
            confirmer.ask(verb, &subject, consequence, move || {
                let id = id.clone();
                staff.call(
                    async move |api| {
                        if suspended { api.resume_tenant(&id).await } else { api.suspend_tenant(&id).await }
                    },
                )
            });
        };
        view! {
            <tr>
                <td class="roomy"><strong>{name}</strong><p class="small"><code>{id}</code></p></td>
                <td><Badge text tone /></td>
                <td>{bots}</td>
                <td>{revision}</td>
                <td><Time at=created_at /></td>
                <td class="actions">
                    <Button label="Quotas" look="quiet" on_press=move || rationed.set(Some(own.clone())) />
                    <Button label=verb on_press=toggle />
                </td>
            </tr>
        }
        .into_any()
    };
    view! {
        <Page title="Tenants" about="Staff see that a tenant exists and how it runs, but never its messages, prompts or secrets.">
            <Card title="All tenants">
                <SearchTable
                    remote=tenants
                    columns=&["Tenant", "State", "Bots", "Revision", "Created"]
                    pager
                    wanted
                    row
                    hint="Find by name or id"
                />
            </Card>
            <Trace />
        </Page>
        {move || rationed.get().map(|(id, name)| view! { <TenantQuotas id name close /> })}
    }
}
