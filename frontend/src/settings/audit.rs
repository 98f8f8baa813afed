use leptos::prelude::*;
use postern_api::{AuditEntry, Page};

use crate::remote::Remote;
use crate::ui::{Empty, Glyph, Loaded, PageTurner, Pager, Prose, Table, Time};

/// A page of changes, newest first.
#[component]
pub fn AuditLog(entries: Remote<Page<AuditEntry>>, pager: Pager) -> impl IntoView {
    let row = |AuditEntry { at, actor, action, subject, detail, .. }| {
        view! {
            <tr>
                <td class="muted"><Time at /></td>
                <td>{actor}</td>
                <td><code>{action}</code></td>
                <td class="roomy">{subject}<p class="small"><Prose text=detail /></p></td>
            </tr>
        }
    };
    let page = move |page: Page<AuditEntry>| {
        if page.items.is_empty() {
            return view! { <Empty glyph=Glyph::HISTORY title="Nothing yet" text="Changes are listed here as they are made." /> }.into_any();
        }
        view! {
            <Table columns=&["When", "Who", "Action", "Subject"]>{page.items.into_iter().map(row).collect_view()}</Table>
            <PageTurner pager next=page.next />
        }
        .into_any()
    };
    view! { <Loaded remote=entries children=page /> }
}
