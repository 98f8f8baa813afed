//! What agents and strangers have asked permission for.

mod decide;
mod pairings;
mod wording;

use std::time::Duration;

use leptos::prelude::*;
pub use pairings::{PairingDialog, PairingRow};
use postern_api::{Approval, CardState, Role};
pub use wording::{CardBadge, Headline, Requester, card_kind, card_tools};

use self::decide::Detail;
use self::pairings::Pairings;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::{AdminsOnly, Tenant};
use crate::ui::{Badge, Dialog, Empty, Glyph, Loaded, Page, PageTurner, Pager, Tabs, Time, Tone};

/// The approvals and pairings that wait, and the approvals that no longer do.
#[component]
pub fn Approvals() -> impl IntoView {
    let (tab, open) = (Query::current().text("state"), RwSignal::new(None));
    let list = move || match tab.get().as_str() {
        "pairings" => view! { <Pairings /> }.into_any(),
        tab => view! { <List pending={tab != "decided"} open /> }.into_any(),
    };
    view! {
        <Page title="Approvals" about="Tool calls and strangers that need someone's yes. You can decide any of them here, in place of whoever was asked in the chat.">
            <AdminsOnly>
                <Tabs key="state" tabs=&[("", "Pending"), ("decided", "Decided"), ("pairings", "Pairings")] />
                <div class="card">{list}</div>
            </AdminsOnly>
        </Page>
        <ApprovalDialog open />
    }
}

/// Shows the approval that is `open`. A list moves as approvals come and go, so one is decided only here.
#[component]
pub fn ApprovalDialog(open: RwSignal<Option<Approval>>) -> impl IntoView {
    let (tenant, close) = (Tenant::current(), Callback::new(move |()| open.set(None)));
    move || {
        let approval = open.get()?;
        let decidable = approval.card.state == CardState::Pending && untrack(|| tenant.allows(Role::Admin));
        Some(view! { <Dialog title="Approval" on_close=close><Detail approval decidable close /></Dialog> })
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
                <ApprovalRow approval open />
            </For>
        </ul>
        <Loaded remote=page let:page>
            {page.items.is_empty().then(|| view! { <Empty glyph=Glyph::APPROVAL title text /> })}
            <PageTurner pager next=page.next />
        </Loaded>
    }
}

/// One approval in a list. Pressing it makes it the `open` one.
#[component]
pub fn ApprovalRow(approval: Approval, open: RwSignal<Option<Approval>>) -> impl IntoView {
    let Approval { card, bot, requester, requester_name, place, .. } = approval.clone();
    let (tools, state, at) = (card_tools(&card), card.state, card.created_at);
    let unseen = state == CardState::Pending && card.undelivered.is_some();
    view! {
        <li>
            <button class="row" on:click=move |_| open.set(Some(approval.clone()))>
                <Headline title=tools name=requester_name picture=Tenant::current().picture(requester) place bot />
                {unseen.then(|| view! { <Badge text="Not delivered" tone=Tone::Bad /> })}
                <CardBadge state />
                <span class="small roomy-only when"><Time at /></span>
            </button>
        </li>
    }
}
