//! Alerts, the shared bot's servers, and the tenant's data.

mod alerts;
mod deletion;
mod erasure;

use leptos::prelude::*;
use postern_api::Role;

use self::alerts::Alerts;
use self::deletion::Deletion;
use self::erasure::Erasure;
use crate::connect::SharedBot;
use crate::tenant::{Only, Tenant};
use crate::ui::{Card, FileLink, Notice, Page};

/// The tenant's settings.
#[component]
pub fn Settings() -> impl IntoView {
    let tenant = Tenant::current();
    let closed = || view! { <Notice>"Only this tenant's admins can see and change its settings."</Notice> };
    view! {
        <Page title="Settings" about="Alerts, and what becomes of this tenant's data.">
            <Show when=move || tenant.role() == Role::Admin fallback=closed>
                <Only role=Role::Admin><Alerts /><SharedBot /></Only>
                <Card
                    title="Export"
                    about="All that Postern holds for this tenant, as JSON lines. Tokens and keys are left out."
                    actions=move || view! { <FileLink label="Download everything" href=tenant.api.client().export_url() /> }
                />
                <Only role=Role::Admin><Erasure /><Deletion /></Only>
            </Show>
        </Page>
    }
}
