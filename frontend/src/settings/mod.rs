//! Alerts, API tokens and the audit log.

mod alerts;
mod audit;
mod tokens;

pub use audit::AuditLog;
use leptos::prelude::*;
use postern_api::Role;

use self::alerts::Alerts;
use self::tokens::Tokens;
use crate::remote::Remote;
use crate::tenant::{Only, Tenant};
use crate::ui::{Card, Page, Pager};

/// The tenant's settings.
#[component]
pub fn Settings() -> impl IntoView {
    let (tenant, pager) = (Tenant::current(), Pager::new(15));
    let entries = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.audit(&paging).await)
    });
    view! {
        <Page title="Settings">
            <Only role=Role::Admin><Alerts /></Only>
            <Tokens />
            <Card title="Audit log" about="Every change to this tenant, and who made it."><AuditLog entries pager /></Card>
        </Page>
    }
}
