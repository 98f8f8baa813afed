use leptos::prelude::*;
use postern_api::engine::edit::Edit;
use postern_api::{Review, Role};

use super::changes::Changes;
use super::checks::{Checks, all_clear};
use super::hunks::Hunks;
use super::publisher::{Origin, Proposal};
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Check, Dialog, Failure, Loaded, Notice, Toaster, Tone};

/// Shows what a proposal would do, and publishes exactly what it showed.
#[component]
pub fn ReviewDialog(proposal: Proposal, close: Callback<()>) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let Proposal { title, draft, origin, on_published } = proposal;
    let draft = RwSignal::new(draft);
    let is_published = StoredValue::new(false);
    let review = Remote::new(move || {
        let (draft, settled) = (draft.get(), task.is_running() || is_published.get_value());
        // Reviewed again now, the edits would be applied on top of themselves.
        tenant.api.call(async move |api| if settled { std::future::pending().await } else { api.review(&draft).await })
    });
    let fix = Callback::new(move |edits: Vec<Edit>| draft.write().edits.extend(edits));

    let publish = Callback::new(move |(text, base, widen): (String, i64, bool)| {
        let unfixed = draft.read().edits.is_empty();
        let call = tenant.api.call(async move |api| match origin {
            Origin::RollBack { revision } if unfixed => api.roll_back(revision, Some(base), widen).await,
            _ => api.put_policy(&text, Some(base), widen).await,
        });
        let on_published = on_published.clone();
        task.change(call, move |published| {
            is_published.set_value(true);
            toaster.show(format!("Revision {} is in force", published.revision));
            on_published();
            close.run(());
        });
    });
    view! {
        <Dialog title look="wide" on_close=close>
            <Loaded remote=review let:review>
                <Findings review=review.clone() origin fix />
                <Failure task />
                <Consent review origin task publish close />
            </Loaded>
        </Dialog>
    }
}

#[component]
fn Findings(review: Review, origin: Origin, fix: Callback<Vec<Edit>>) -> impl IntoView {
    let overtaken = is_overtaken(&review, origin).then(|| {
        let base = review.base;
        view! {
            <Notice tone=Tone::Warn>
                "Revision " {base} " was published while you were editing. Your text is compared with it, "
                "so any of its changes that your text lacks show below as undone."
            </Notice>
        }
    });
    view! {
        {overtaken}
        {(origin == Origin::Held && review.diff.as_ref().is_some_and(|diff| diff.widens)).then(|| view! {
            <p class="muted">"This step changes the policy, and Postern opens no access, however slight, without your yes."</p>
        })}
        {review.diff.clone().map(|diff| view! { <Changes diff fix /> })}
        <div class="card" hidden=all_clear(&review)><Checks review=review.clone() /></div>
        // Someone who filled in a form has not asked to read YAML.
        <details open={!matches!(origin, Origin::Form | Origin::Held)}>
            <summary>"Changes to the text"</summary>
            <Hunks hunks=review.hunks />
        </details>
    }
}

/// The explicit yeses that a review needs. They start unticked whenever the review changes.
#[component]
fn Consent(
    review: Review,
    origin: Origin,
    task: Task,
    publish: Callback<(String, i64, bool)>,
    close: Callback<()>,
) -> impl IntoView {
    let may_widen = untrack(|| Tenant::current().allows(Role::Admin));
    let widens = review.diff.as_ref().is_some_and(|diff| diff.widens);
    let sound = review.problems.is_empty() && review.failing_tests.is_empty() && !review.hunks.is_empty();
    let overtaken = is_overtaken(&review, origin);
    let Review { text, base, .. } = review;

    let (widen, replace) = (RwSignal::new(false), RwSignal::new(false));
    let blocked = Signal::derive(move || !sound || (widens && !widen.get()) || (overtaken && !replace.get()));
    view! {
        <div class="dialog-foot">
            <div class="grow stack tight" hidden=!sound>
                {overtaken.then(|| view! { <Check label=format!("Yes, replace revision {base}") value=replace /> })}
                {(widens && may_widen).then(|| view! { <Check label="Yes, open this access" value=widen /> })}
                {(widens && !may_widen).then(|| view! { <p class="muted">"Only an admin can publish a change that opens access."</p> })}
            </div>
            <Button label="Cancel" on_press=close />
            <Button label="Publish" look="primary" task disabled=blocked on_press=move || publish.run((text.clone(), base, widen.get())) />
        </div>
    }
}

fn is_overtaken(review: &Review, origin: Origin) -> bool {
    matches!(origin, Origin::Editor { base } if base != review.base)
}
