use std::time::Duration;

use leptos::prelude::*;
use postern_api::Role;

use crate::policy::Publisher;
use crate::policy::publisher::Origin;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Button, Confirmer, Failure, LinkButton, first};

/// Says that there are unpublished changes and opens their review, or tells an admin that a proposal waits.
#[component]
pub fn DraftBar() -> impl IntoView {
    let (tenant, publisher, query) = (Tenant::current(), Publisher::current(), Query::current());
    let (draft, confirmer) = (publisher.draft, expect_context::<Confirmer>());
    let proposed = Remote::new(move || {
        let decides = tenant.allows(Role::Admin);
        tenant.api.call(async move |api| Ok(decides && !api.proposals(true, &first(1)).await?.items.is_empty()))
    })
    .polled(Duration::from_secs(30));

    let discard = move || {
        confirmer.ask(
            "Discard",
            "your draft",
            "Its changes are lost. The policy in force stays as it is.",
            move || async move {
                draft.clear();
                Ok(())
            },
        );
    };
    let about =
        move || match tenant.policy.with(|head| head.revision).filter(|head| Some(*head) > draft.work.read().base) {
            Some(head) => format!("Someone published revision {head} meanwhile. The review merges both."),
            None => "Nothing changes for anyone until you publish.".to_owned(),
        };
    let waiting = move || {
        (proposed.get() == Some(true) && query.get::<String>("tab").as_deref() != Some("proposals")).then(|| {
            view! {
                <section class="draft-bar" aria-label="Proposals that wait">
                    <strong class="grow">"An editor's change waits for you"</strong>
                    <LinkButton label="See proposals" href=tenant.path("/policy?tab=proposals") />
                </section>
            }
        })
    };
    view! {
        <div class="draft-dock">
            <Failure task=draft.task />
            <Show when=move || !draft.is_empty() fallback=move || waiting>
                <section class="draft-bar" aria-label="Draft">
                    <p class="grow" role="status"><strong>"Unpublished changes"</strong><span class="small line">{about}</span></p>
                    <Button label="Discard" on_press=discard />
                    <Button label="Review and publish" look="primary" on_press=move || publisher.open("Review your changes".into(), Origin::Draft) />
                </section>
            </Show>
        </div>
    }
}
