use leptos::prelude::*;

use super::Drafter;
use crate::policy::{Names, line_address};
use crate::remote::Remote;
use crate::ui::{Empty, Glyph, LinkButton, Pending};

/// Renders forms over the draft once that has loaded, and while it is a valid policy.
#[component]
pub fn Drafted(children: ChildrenFn) -> impl IntoView {
    let Drafter { tenant, work, view, .. } = Drafter::current();
    Names::provide();
    let loaded = Remote::new(move || {
        let work = work.get();
        tenant.api.call(async move |api| api.view_draft(&work).await.map(|view| (work, view)))
    });
    Effect::new(move || {
        // An answer may be about a draft that has changed since.
        let fresh = loaded.get().filter(|(of, _)| *of == *work.read()).map(|(_, view)| view);
        if fresh.is_some() && fresh != *view.read_untracked() {
            view.set(fresh);
        }
    });
    let faulty_line = Memo::new(move |_| Some(view.read().as_ref()?.problems.first()?.line));
    let invalid = move |line| {
        view! {
            <div class="card">
                <Empty glyph=Glyph::ALERT title="The draft's YAML has an error" text="The forms come back once it is put right, or the draft is discarded.">
                    <LinkButton label=format!("Go to line {line}") href=line_address(tenant, line) />
                </Empty>
            </div>
        }
    };
    view! {
        <Show when=move || view.read().is_none() || loaded.error().is_some()><Pending remote=loaded /></Show>
        {move || faulty_line.get().map(invalid)}
        <Show when=move || view.read().as_ref().is_some_and(|view| view.document.is_some())>{children()}</Show>
    }
}
