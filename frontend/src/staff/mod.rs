//! The console of the people who run the installation. It shows no tenant's content.

mod budgets;
mod cluster;
mod hosted_model;
mod slot_dialog;
mod slots;
mod tenant_quotas;
mod tenants;
mod terms;
mod trace;
mod workers;

use std::time::Duration;

pub use budgets::Budgets;
pub use cluster::Cluster;
use leptos::prelude::*;
use leptos_router::components::Outlet;
use postern_api::StaffClient;
pub use tenants::Tenants;
pub use terms::Terms;

use crate::audit::AuditLog;
use crate::remote::{Api, Remote};
use crate::session::Session;
use crate::shell::{NavLink, Shell};
use crate::ui::{Glyph, NotFound, Page, Pager};

/// How often the console loads its figures again.
const PULSE: Duration = Duration::from_secs(3);

type Staff = Api<StaffClient>;

/// The console's pages, for staff alone.
#[component]
pub fn StaffArea() -> impl IntoView {
    let session: Session = expect_context();
    provide_context(Staff::new(expect_context::<Api>().client().staff()));
    let nav = || {
        view! {
            <NavLink label="Cluster" href="/staff" glyph=Glyph::SERVERS exact=true />
            <NavLink label="Tenants" href="/staff/tenants" glyph=Glyph::PEOPLE />
            <NavLink label="Hosting" href="/staff/hosting" glyph=Glyph::SETTINGS />
            <NavLink label="Budgets" href="/staff/budgets" glyph=Glyph::ACTIVITY />
            <NavLink label="Audit log" href="/staff/audit" glyph=Glyph::RECORD />
        }
    };
    view! {
        <Show when=move || session.has(|me| me.staff) fallback=NotFound>
            <Shell home="/staff".into() nav><Outlet /></Shell>
        </Show>
    }
}

/// What staff did.
#[component]
pub fn StaffAudit() -> impl IntoView {
    let (staff, pager) = (expect_context::<Staff>(), Pager::new(50));
    let entries = Remote::new(move || {
        let paging = pager.paging();
        staff.call(async move |api| api.audit(&paging).await)
    });
    view! {
        <Page title="Audit log" about="Everything that staff did, here and with postern admin.">
            <div class="card"><AuditLog entries pager /></div>
        </Page>
    }
}
