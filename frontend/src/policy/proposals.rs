use leptos::prelude::*;
use postern_api::{Proposal, ProposalDecision, ProposalState, Role};

use super::Publisher;
use super::publisher::Origin;
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Avatar, Badge, Button, Card, Confirmer, Empty, Failure, Glyph, Loaded, PageTurner, Pager, Time, Tone};
use crate::words;

/// The changes that editors have sent to the admins.
#[component]
pub fn Proposals() -> impl IntoView {
    let (tenant, pager, task) = (Tenant::current(), Pager::new(20), Task::new());
    let proposals = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.proposals(false, &paging).await)
    });
    view! {
        <Card title="Proposals" about="An editor's change that opens access waits here for an admin.">
            <Failure task />
            <Loaded remote=proposals let:page>
                {page.items.is_empty().then(|| view! { <Empty glyph=Glyph::APPROVAL title="No proposals" text="Nothing waits for a decision." /> })}
                <ul class="rows">{page.items.into_iter().map(|proposal| view! { <Row proposal task /> }).collect_view()}</ul>
                <PageTurner pager next=page.next />
            </Loaded>
        </Card>
    }
}

#[component]
fn Row(proposal: Proposal, task: Task) -> impl IntoView {
    let (tenant, publisher, confirmer) = (Tenant::current(), Publisher::current(), expect_context::<Confirmer>());
    let Proposal { id, state, author, own, summary, created_at, decided_by, note, .. } = proposal;
    let (id, is_pending) = (StoredValue::new(id), state == ProposalState::Pending);
    let (text, tone) = match state {
        ProposalState::Pending => ("Waiting", Tone::Warn),
        ProposalState::Approved => ("Published", Tone::Good),
        ProposalState::Rejected => ("Rejected", Tone::Bad),
        ProposalState::Withdrawn => ("Withdrawn", Tone::Neutral),
    };
    let review = move || {
        let id = id.get_value();
        task.run(tenant.api.call(async move |api| api.proposal(&id).await), move |found| {
            let title = format!("A proposal by {}", found.proposal.author);
            publisher.open(title, Origin::Proposal(found.draft, found.proposal.id));
        });
    };
    // One that no longer merges has no review to be rejected in.
    let verb = if own { "Withdraw" } else { "Reject" };
    let end = move || {
        let id = id.get_value();
        confirmer.ask(verb, "this proposal", "Its changes are not published.", move || {
            let (id, no) = (id.clone(), ProposalDecision { approve: false, reviewed: None, note: None });
            tenant.api.call(async move |api| match own {
                true => api.withdraw_proposal(&id).await,
                false => api.decide_proposal(&id, &no).await.map(drop),
            })
        });
    };
    view! {
        <li class="row">
            <Avatar name=author.clone() />
            <div class="grow">
                <strong>{words::sentence(&summary)}</strong>
                <p class="small">
                    {author} " · " <Time at=created_at />
                    {decided_by.map(|admin| format!(" · decided by {admin}"))} {note.map(|note| format!(": {note}"))}
                </p>
            </div>
            <Badge text tone />
            <Show when=move || is_pending && (own || tenant.allows(Role::Admin))><Button label=verb look="quiet" on_press=end /></Show>
            {is_pending.then(|| view! { <Button label="Review" on_press=review /> })}
        </li>
    }
}
