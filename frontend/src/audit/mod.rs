//! Who changed what.

mod wording;

use leptos::prelude::*;
use postern_api::AuditEntry;

use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Avatar, FileLink, Glyph, Page, PagedTable, Pager, Prose, Time, Verbatim};

/// The tenant's audit log.
#[component]
pub fn Audit() -> impl IntoView {
    let (tenant, pager) = (Tenant::current(), Pager::new(50));
    let entries = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.audit(&paging).await)
    });
    let actions = move || view! { <FileLink label="Download CSV" href=tenant.api.client().audit_csv_url() /> };
    view! {
        <Page title="Audit log" about="Every change to this tenant, and who made it." actions>
            <div class="card"><AuditLog entries pager /></div>
        </Page>
    }
}

/// A page of changes, newest first.
#[component]
pub fn AuditLog(entries: Remote<postern_api::Page<AuditEntry>>, pager: Pager) -> impl IntoView {
    let row = |AuditEntry { at, actor, action, subject, detail, .. }| {
        view! {
            <tr>
                <td><span class="person"><Avatar name=actor.clone() /><Verbatim text=actor /></span></td>
                <td><strong title=action.clone()>{wording::deed(&action)}</strong></td>
                <td class="roomy"><Verbatim text=subject /><p class="small"><Prose text=detail /></p></td>
                <td class="small"><Time at /></td>
            </tr>
        }
        .into_any()
    };
    let empty = (Glyph::RECORD, "Nothing yet", "Changes are listed here as they are made.");
    view! { <div class="audit"><PagedTable remote=entries pager columns=&["Who", "Action", "Subject", "When"] row empty /></div> }
}
