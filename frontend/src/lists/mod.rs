//! Lists of people that are kept outside the policy.

mod add;
mod entries;
mod import;

use leptos::prelude::*;
use postern_api::{ListInfo, Role};

use self::add::AddEntry;
use self::entries::Entries;
use self::import::ImportCsv;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Card, Empty, Glyph, Loaded, Page, PageTurner, Pager};

/// The tenant's lists, and the entries of the one that the address names.
#[component]
pub fn Lists() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let pager = Pager::new(50);
    let lists = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.lists_page(&paging).await)
    });
    let open = Memo::new(move |_| {
        let page = lists.get()?;
        let is_partial = page.next.is_some() || pager.paging().cursor.is_some();
        let may_exist = |name: &String| is_partial || page.items.iter().any(|list| list.name == *name);
        query.get("list").filter(may_exist).or_else(|| Some(page.items.first()?.name.clone()))
    });
    let row = move |ListInfo { name, entries }| {
        let own = StoredValue::new(name.clone());
        view! {
            <li>
                <button
                    class="row"
                    aria-current=move || (open.get() == own.try_get_value()).then_some("true")
                    on:click=move |_| query.set("list", own.get_value())
                >
                    <strong class="grow">{name}</strong><Badge text=entries.to_string() />
                </button>
            </li>
        }
    };
    view! {
        <Page
            title="Lists"
            about="People such as paying subscribers, to pick under a rule's “Who may talk”. A change counts at once, with no new revision."
            actions=move || view! { <Only role=Role::Admin><ImportCsv open /><AddEntry open /></Only> }
        >
            <div class="split lead" class:alone=move || open.read().is_none()>
                <Card title="Your lists">
                    <Loaded remote=lists let:lists>
                        {lists.items.is_empty().then(|| view! {
                            <Empty glyph=Glyph::LIST title="No lists yet" text="A list begins with the first person whom you put on it, here or through the API." />
                        })}
                        <ul class="rows">{lists.items.into_iter().map(row).collect_view()}</ul>
                        <PageTurner pager next=lists.next />
                    </Loaded>
                </Card>
                {move || open.get().map(|list| view! { <Entries list /> })}
            </div>
        </Page>
    }
}
