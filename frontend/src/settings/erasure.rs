use leptos::prelude::*;
use postern_api::DirectoryKind;
use postern_api::engine::Id;

use crate::directory::Finder;
use crate::tenant::Tenant;
use crate::ui::{Button, Card, Confirmer, Notice, Prose, Tone};
use crate::words;

/// Erases what the tenant holds of one chat user.
#[component]
pub fn Erasure() -> impl IntoView {
    let (tenant, confirmer) = (Tenant::current(), expect_context::<Confirmer>());
    let (person, done) = (RwSignal::new(None::<Id>), RwSignal::new(None));
    let ask = move || {
        let Some(id) = person.get() else { return };
        let consequence = "What they wrote, with their tasks and decisions, is erased for good. The policy and the audit log keep their mentions.";
        confirmer.ask("Erase", &format!("the data of {id}"), consequence, move || {
            tenant.api.call(async move |api| {
                done.try_set(Some(api.erase_person(id).await?));
                person.try_set(None);
                Ok(())
            })
        });
    };
    let report = |postern_api::Erasure { erased, kept }| {
        let records = words::count(erased.values().sum::<u64>() as usize, "record");
        let kept = kept.into_iter().map(|text| view! { <p class="muted"><Prose text=words::sentence(&text) /></p> });
        view! { <div role="status"><Notice tone=Tone::Good><strong>"Erased " {records} "."</strong>{kept.collect_view()}</Notice></div> }
    };
    view! {
        <Card title="Erase one person's data" about="For when someone in your chats asks to be forgotten.">
            <div class="card-body stack">
                <div class="inline-form">
                    <Finder
                        label="Person"
                        placeholder="A name or an id"
                        kinds=&[DirectoryKind::Person]
                        value=person
                        on_pick=Callback::new(move |id| person.set(id))
                    />
                    <Button label="Erase their data" look="danger" disabled=Signal::derive(move || person.read().is_none()) on_press=ask />
                </div>
                {move || done.get().map(report)}
            </div>
        </Card>
    }
}
