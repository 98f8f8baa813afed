//! Each message's decision, and why.

mod detail;
mod filters;
mod remedies;
mod row;
mod trace;
mod turn;
mod wording;

pub use detail::DecisionDrawer;
use leptos::prelude::*;
use postern_api::{DecisionFilter, DecisionSearch};
pub use row::DecisionRow;
pub use wording::why;

use self::filters::Filters;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Badge, Empty, FileLink, Glyph, Loaded, Page, PageTurner, Pager, Tone};

/// The decision log, live.
#[component]
pub fn Activity() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let filter = Memo::new(move |_| DecisionFilter {
        bot: query.get("bot"),
        outcome: query.get("outcome"),
        reason: query.get("reason"),
        sender: query.get("sender"),
        chat: query.get("chat"),
    });
    let search = Memo::new(move |_| DecisionSearch { channel: query.get("channel"), link: query.get("link") });
    let csv = Signal::derive(move || tenant.api.client().decisions_csv_url(&filter.read(), &search.read()));
    let connection = move || {
        let (text, tone) = if tenant.live.get() { ("Live", Tone::Good) } else { ("Connecting", Tone::Neutral) };
        view! { <Badge text tone dot=true /> }
    };
    view! {
        <Page
            title="Activity"
            about="Every message that your bots saw in the last seven days, what was decided, and why."
            actions=move || view! { {connection} <FileLink label="Download CSV" href=csv /> }
        >
            <Filters />
            <div class="card">{move || view! { <Decisions filter=filter.get() search=search.get() /> }}</div>
        </Page>
        <DecisionDrawer />
    }
}

#[component]
fn Decisions(filter: DecisionFilter, search: DecisionSearch) -> impl IntoView {
    let (tenant, pager) = (Tenant::current(), Pager::new(50));
    let (title, text) = if search.link.is_some() {
        (
            "No decision on that message",
            "It is over seven days old, no bot of yours was sent it, or another filter hides it.",
        )
    } else if filter == DecisionFilter::default() && search.channel.is_none() {
        ("No messages yet", "Write to one of your bots, and its decision appears here at once.")
    } else {
        ("Nothing matches", "No decision of the last seven days fits all of these filters.")
    };
    let page = Remote::new(move || {
        tenant.activity.track();
        let (filter, search, paging) = (filter.clone(), search.clone(), pager.paging());
        tenant.api.call(async move |api| api.search_decisions(&filter, &search, &paging).await)
    });
    view! {
        <ul class="rows" aria-label="Decisions">
            <For each=move || page.get().map(|page| page.items).unwrap_or_default() key=|decision| decision.id.clone() let:decision>
                <DecisionRow decision />
            </For>
        </ul>
        <Loaded remote=page let:page>
            {page.items.is_empty().then(|| view! { <Empty glyph=Glyph::ACTIVITY title text /> })}
            <PageTurner pager next=page.next />
        </Loaded>
    }
}
