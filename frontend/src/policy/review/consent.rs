use leptos::prelude::*;
use postern_api::{Review, Role};

use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Check, Failure, Field};

/// What someone decided about a review.
pub struct Choice {
    pub approve: bool,
    pub widen: bool,
    pub note: Option<String>,
}

/// The explicit yes that a review needs. It starts unticked whenever the review changes.
#[component]
pub fn Consent(
    review: Review,
    is_proposal: bool,
    with_note: bool,
    task: Task,
    choose: Callback<Choice>,
    close: Callback<()>,
) -> impl IntoView {
    let is_admin = untrack(|| Tenant::current().allows(Role::Admin));
    if is_proposal && !is_admin {
        return None;
    }
    let widens = review.diff.as_ref().is_some_and(|diff| diff.widens);
    let sound = review.problems.is_empty() && review.failing_tests.is_empty() && !review.hunks.is_empty();
    let (asks, proposes) = (widens && is_admin, widens && !is_admin);
    let (agreed, note) = (RwSignal::new(false), RwSignal::new(String::new()));
    let blocked = Signal::derive(move || !sound || (asks && !agreed.get()));
    let choose = move |approve| {
        let note = Some(note.read().trim().to_owned()).filter(|note| !note.is_empty());
        choose.run(Choice { approve, widen: proposes || agreed.get(), note });
    };
    let label = if is_proposal { "Note to its author" } else { "Note for the history" };
    Some(view! {
        {with_note.then(|| view! { <Field label value=note optional=true placeholder="Optional" /> })}
        <div class="dialog-foot">
            <div class="foot-failure"><Failure task /></div>
            <div class="grow stack tight" hidden=!sound>
                {asks.then(|| view! { <Check label="Yes, open this access" value=agreed /> })}
                {proposes.then(|| view! { <p class="muted">"This opens access, so an admin decides."</p> })}
            </div>
            <Button label="Cancel" on_press=close />
            {is_proposal.then(|| view! { <Button label="Reject" look="danger" task on_press=move || choose(false) /> })}
            <Button label=if proposes { "Send to an admin" } else { "Publish" } look="primary" task disabled=blocked on_press=move || choose(true) />
        </div>
    })
}
