//! What agents have asked permission for.

mod decide;
mod wording;

use std::time::Duration;

use leptos::prelude::*;
use postern_api::{Approval, CardState, Role};
pub use wording::{CardBadge, Headline, Requester, card_kind, card_tools};

use self::decide::Detail;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::{AdminsOnly, Tenant};
use crate::ui::{Badge, Dialog, Empty, Glyph, Loaded, Page, PageTurner, Pager, Tabs, Time, Tone};

/// The approvals that wait, and those that no longer do.
#[component]
pub fn Approvals() -> impl IntoView {
    let tab = Query::current().text("state");
    let pending = Memo::new(move |_| tab.get() != "decided");
    // The list moves as approvals come and go, so one is decided only in a dialog that holds still.
    let open = RwSignal::new(None::<Approval>);
    let close = Callback::new(move |()| open.set(None));
    let may_decide = move || Tenant::current().allows(Role::Admin);
    view! {
        <Page title="Approvals" about="Tool calls that need someone's yes. You can decide any of them here, in place of whoever was asked in the chat.">
            <AdminsOnly>
                <Tabs key="state" tabs=&[("", "Pending"), ("decided", "Decided")] />
                <div class="card">{move || view! { <List pending=pending.get() open /> }}</div>
            </AdminsOnly>
        </Page>
        {move || open.get().map(|approval| {
            let decidable = approval.card.state == CardState::Pending && untrack(may_decide);
            view! { <Dialog title="Approval" on_close=close><Detail approval decidable close /></Dialog> }
        })}
    }
}

#[component]
fn List(pending: bool, open: RwSignal<Option<Approval>>) -> impl IntoView {
    let (tenant, pager) = (Tenant::current(), Pager::new(50));
    // A delivery fails with no event.
    let page = Remote::new(move || {
        tenant.tasks.track();
        let paging = pager.paging();
        tenant.api.call(async move |api| api.approvals(pending, &paging).await)
    })
    .polled(Duration::from_secs(5));
    let (title, text) = match pending {
        true => ("Nothing is waiting", "When an agent needs permission to use a tool, its card appears here at once."),
        false => {
            ("Nothing has been decided", "Approvals are listed here once they are decided, expire or are withdrawn.")
        }
    };
    let key = |approval: &Approval| (approval.card.id.clone(), approval.card.undelivered.is_some());
    view! {
        <ul class="rows" aria-label="Approvals">
            <For each=move || page.get().map(|page| page.items).unwrap_or_default() key let:approval>
                <Row approval open />
            </For>
        </ul>
        <Loaded remote=page let:page>
            {page.items.is_empty().then(|| view! { <Empty glyph=Glyph::APPROVAL title text /> })}
            <PageTurner pager next=page.next />
        </Loaded>
    }
}

#[component]
fn Row(approval: Approval, open: RwSignal<Option<Approval>>) -> impl IntoView {
    let Approval { card, bot, requester_name, place, .. } = approval.clone();
    let (tools, state, at) = (card_tools(&card), card.state, card.created_at);
    let unseen = state == CardState::Pending && card.undelivered.is_some();
    view! {
        <li>
            <button class="row" on:click=move |_| open.set(Some(approval.clone()))>
                <Headline title=tools name=requester_name place bot />
                {unseen.then(|| view! { <Badge text="Not delivered" tone=Tone::Bad /> })}
                <CardBadge state />
                <span class="small roomy-only"><Time at /></span>
            </button>
        </li>
    }
}
