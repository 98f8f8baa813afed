use leptos::prelude::*;
use postern_api::{ListEntry, Role};

use crate::policy::Names;
use crate::remote::Remote;
use crate::tenant::{Only, Tenant};
use crate::ui::{Avatar, Button, Card, Confirmer, Expiry, Loaded, PageTurner, Pager, Table};

/// The people on one list.
#[component]
pub fn Entries(list: String) -> impl IntoView {
    let (tenant, confirmer, pager) = (Tenant::current(), expect_context::<Confirmer>(), Pager::new(50));
    let (title, list) = (format!("list:{list}"), StoredValue::new(list));
    let entries = Remote::new(move || {
        let (list, paging) = (list.get_value(), pager.paging());
        tenant.api.call(async move |api| api.list_entries(&list, &paging).await)
    });
    let names = Names::current();
    let row = move |ListEntry { id, expires_at }| {
        let remove = move || {
            let list = list.get_value();
            confirmer.ask(
                "Remove",
                &id.to_string(),
                "From their next message on, this list no longer admits them.",
                move || {
                    let list = list.clone();
                    tenant.api.call(async move |api| api.delete_list_entry(&list, id).await)
                },
            );
        };
        let person = move || {
            let picture = tenant.picture(id);
            let (id, name) = (id.to_string(), names.of(&id.to_string()));
            let named = (name != id).then(|| view! { <Avatar name=name.clone() picture /><bdi>{name}</bdi> });
            view! { <span class="cluster">{named}<code class="small">{id}</code></span> }
        };
        view! {
            <tr>
                <td>{person}</td>
                <td><Expiry at=expires_at /></td>
                <td class="actions"><Only role=Role::Editor><Button label="Remove" look="quiet" on_press=remove /></Only></td>
            </tr>
        }
    };
    view! {
        <Card title>
            <Loaded remote=entries let:page>
                <Table columns=&["Person", "Expires"] actions=true>{page.items.into_iter().map(row).collect_view()}</Table>
                <PageTurner pager next=page.next />
            </Loaded>
        </Card>
    }
}
