use leptos::prelude::*;
use postern_api::{Remedy, Role};

use crate::outcome::OutcomeBadge;
use crate::policy::add_to_draft;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Button, Loaded, Verbatim};

/// The edits that would change the outcome of the decision `id`, which was `logged`.
#[component]
pub fn Remedies(id: String, logged: String) -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let found = Remote::new(move || {
        let id = id.clone();
        tenant.api.call(async move |api| api.remedies(&id).await)
    });
    let row = move |Remedy { title, edits, outcome }| {
        let add = move || {
            add_to_draft(edits.clone());
            query.set("decision", "");
        };
        view! {
            <li class="row">
                <div class="grow"><Verbatim text=title /><p class="cluster small">"It would be" <OutcomeBadge name=outcome /></p></div>
                {tenant.allows(Role::Editor).then(|| view! { <Button label="Add to draft" on_press=add /> })}
            </li>
        }
    };
    let list = move |postern_api::Remedies { base, outcome_now, remedies }| {
        let since = (outcome_now != logged).then(|| {
            view! { <p class="cluster muted">{format!("Under revision {base}, which is in force, it would now be")}<OutcomeBadge name=outcome_now /></p> }
        });
        let rows = match remedies.is_empty() {
            true => view! { <p class="muted">"Postern has no edit of the policy to suggest."</p> }.into_any(),
            false => view! { <ul class="card rows">{remedies.into_iter().map(row).collect_view()}</ul> }.into_any(),
        };
        view! { {since} {rows} }
    };
    view! {
        <section class="stack tight" aria-label="What would change it">
            <h3>"What would change it"</h3>
            <Loaded remote=found children=list />
        </section>
    }
}
