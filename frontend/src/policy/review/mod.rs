//! What a change would do, shown before it is published.

mod changes;
mod checks;
mod consent;
mod hunks;
mod replay;

pub use changes::Changes;
pub use checks::{Checks, all_clear};
pub use hunks::Hunks;
use leptos::prelude::*;
use postern_api::engine::edit::Edit;
use postern_api::{ProposalDecision, Review, Submission, Submitted};

use self::consent::{Choice, Consent};
use self::replay::Replayed;
use super::Drafter;
use super::publisher::{Origin, Request};
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Dialog, Failure, Notice, Pending, Toaster, Tone};

/// Shows what a request would do, and publishes exactly what it showed.
#[component]
pub fn ReviewDialog(request: Request, close: Callback<()>) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let (draft, mending, Request { title, origin, on_published }) = (Drafter::current(), Task::new(), request);
    let (is_draft, is_held) = (origin == Origin::Draft, matches!(origin, Origin::Held(_)));
    // Someone who filled in a form has not asked to read YAML.
    let text_open = !matches!(origin, Origin::Step(_) | Origin::Held(_));
    let summary = matches!(origin, Origin::RollBack(_)).then(|| title.to_lowercase());
    let (own, proposal) = match origin {
        Origin::Draft => (None, None),
        Origin::Step(work) | Origin::Held(work) | Origin::RollBack(work) => (Some(work), None),
        Origin::Proposal(work, id) => (Some(work), Some(id)),
    };
    let (own, is_proposal, is_done) = (RwSignal::new(own), proposal.is_some(), StoredValue::new(false));
    // Reviewed again while or after they are published, the edits would be applied on top of themselves.
    let settled = Signal::derive(move || task.is_running() || is_done.get_value());
    let review = Remote::new(move || {
        let (work, settled) = (own.get().unwrap_or_else(|| draft.work()), settled.get());
        tenant.api.call(async move |api| match settled {
            true => std::future::pending().await,
            false => api.review_draft(&work).await.map(|review| (work, review)),
        })
    });
    let fix = (!is_proposal).then(|| {
        Callback::new(move |edits: Vec<Edit>| match own.write().as_mut() {
            Some(work) => work.edits.extend(edits),
            None => draft.add(mending, edits, || ()),
        })
    });

    let choose = Callback::new(move |Choice { approve, widen, note }| {
        let Some((work, reviewed)) = review.with(|(work, review)| (work.clone(), Some(review.base))) else { return };
        let (proposal, summary, on_published) = (proposal.clone(), summary.clone(), on_published.clone());
        let call = tenant.api.call(async move |api| {
            if let Some(id) = proposal {
                return Ok(api.decide_proposal(&id, &ProposalDecision { approve, reviewed, note }).await?.revision);
            }
            Ok(
                match api.submit_draft(&Submission { draft: work, widen, reviewed, summary: note.or(summary) }).await? {
                    Submitted::Published(published) => Some(published.revision),
                    Submitted::Proposed(_) => None,
                },
            )
        });
        task.change(call, move |revision| {
            is_done.set_value(true);
            toaster.show(match revision {
                Some(revision) => format!("Revision {revision} is in force"),
                None if approve => "Sent to your admins".to_owned(),
                None => "The proposal is rejected".to_owned(),
            });
            if is_draft {
                draft.clear();
            }
            if revision.is_some() {
                on_published();
            }
            close.run(());
        });
    });

    let shown = move || {
        let (work, review) = review.get()?;
        let Review { diff, hunks, .. } = review.clone();
        let (widens, is_valid) = (diff.as_ref().is_some_and(|diff| diff.widens), diff.is_some());
        Some(view! {
            {(is_held && widens).then(|| view! {
                <p class="muted">"This step changes the policy, and Postern opens no access, however slight, without your yes."</p>
            })}
            <div class="card" hidden=all_clear(&review)><Checks review=review.clone() /></div>
            {diff.map(|diff| view! { <Changes diff fix /> })}
            {(is_valid && text_open).then(|| view! { <Replayed work settled /> })}
            <details open=text_open><summary>"Changes to the text"</summary><Hunks hunks /></details>
            <Failure task=mending />
            <Consent review is_proposal with_note=text_open task choose close />
        })
    };
    let conflicts =
        Memo::new(move |_| Some(review.error()?.problem()?.conflicts.clone()).filter(|all| !all.is_empty()));
    let state = move || match conflicts.get().filter(|_| is_draft) {
        Some(conflicts) => view! { <Conflicts conflicts task=mending /> }.into_any(),
        None => view! { <Pending remote=review /> }.into_any(),
    };
    view! { <Dialog title look="wide" on_close=close>{state}{shown}</Dialog> }
}

#[component]
fn Conflicts(conflicts: Vec<String>, task: Task) -> impl IntoView {
    let (draft, names) = (Drafter::current(), super::Names::current());
    let conflict = move |place: String| view! { <li>{move || names.put_into(&place.replace('.', " › "))}</li> };
    view! {
        <Notice tone=Tone::Warn>
            <p>"While you were editing, someone published a change to the same thing. Your draft is safe, and so is their revision."</p>
            <ul class="conflicts">{conflicts.into_iter().map(conflict).collect_view()}</ul>
        </Notice>
        <p class="muted">"You can put your draft on top of theirs. The review then shows all of their work that it would undo."</p>
        <Failure task />
        <div class="cluster end"><Button label="Put mine on top" look="primary" task on_press=move || draft.overrule(task) /></div>
    }
}
