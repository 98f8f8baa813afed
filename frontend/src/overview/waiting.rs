use std::time::Duration;

use leptos::prelude::*;
use postern_api::{Page, Proposal, Role};

use crate::approvals::{ApprovalDialog, ApprovalRow, PairingDialog, PairingRow};
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Avatar, Badge, Card, Outage, Time, Tone, Verbatim, first};

const MOST_OF_A_KIND: u32 = 4;
const PROPOSALS: &str = "/policy?tab=proposals";

/// Each of them can run out, or be taken back, with no event.
const PULSE: Duration = Duration::from_secs(10);

/// The newest approvals, pairings and proposals that wait for an admin, if any do.
#[component]
pub fn Waiting() -> impl IntoView {
    let (tenant, approval, pairing) = (Tenant::current(), RwSignal::new(None), RwSignal::new(None));
    let approvals = Remote::new(move || {
        tenant.tasks.track();
        let is_admin = tenant.role() == Role::Admin;
        tenant.api.call(async move |api| {
            if is_admin { api.approvals(true, &first(MOST_OF_A_KIND)).await } else { Ok(Page::from_iter([])) }
        })
    })
    .polled(PULSE);
    let pairings = Remote::new(move || {
        tenant.activity.track();
        let is_admin = tenant.role() == Role::Admin;
        tenant.api.call(
            async move |api| {
                if is_admin { api.pairings(&first(MOST_OF_A_KIND)).await } else { Ok(Page::from_iter([])) }
            },
        )
    })
    .polled(PULSE);
    let proposals = Remote::new(move || tenant.api.call(async |api| api.proposals(true, &first(MOST_OF_A_KIND)).await))
        .polled(PULSE);
    let card = move || {
        let more = |label: &'static str, page| {
            view! { <li><a class="row small" href=tenant.path(page)>{label}</a></li> }.into_any()
        };
        let mut all = rows(
            approvals,
            |one| view! { <ApprovalRow approval=one open=approval /> }.into_any(),
            || more("See all approvals", "/approvals"),
        );
        all.extend(rows(
            pairings,
            |one| view! { <PairingRow pairing=one open=pairing /> }.into_any(),
            || more("See all pairings", "/approvals?state=pairings"),
        ));
        all.extend(rows(proposals, |one| proposal_row(tenant, one), || more("See all proposals", PROPOSALS)));
        (!all.is_empty()).then(|| view! { <Card title="Waiting for a decision"><ul class="rows">{all}</ul></Card> })
    };
    view! {
        {card}
        {[approvals.progress(), pairings.progress(), proposals.progress()].map(|progress| view! { <Outage progress /> })}
        <ApprovalDialog open=approval />
        <PairingDialog open=pairing />
    }
}

fn rows<T>(page: Remote<Page<T>>, row: impl Fn(T) -> AnyView, more: impl Fn() -> AnyView) -> Vec<AnyView>
where
    T: Clone + PartialEq + Send + Sync,
{
    page.get()
        .map(|page| page.items.into_iter().map(row).chain(page.next.map(|_| more())).collect())
        .unwrap_or_default()
}

fn proposal_row(tenant: Tenant, Proposal { author, summary, created_at, .. }: Proposal) -> AnyView {
    view! {
        <li>
            <a class="row" href=tenant.path(PROPOSALS)>
                <Avatar name=author.clone() />
                <span class="grow">
                    <strong class="line clip"><Verbatim text=summary /></strong>
                    <span class="line clip small"><Verbatim text=author /> " proposes to open access · " <Time at=created_at /></span>
                </span>
                <Badge text="Proposal" tone=Tone::Accent />
            </a>
        </li>
    }
    .into_any()
}
