use leptos::prelude::*;
use postern_api::WorkingDraft;

use super::Drafter;
use crate::query::Query;
use crate::ui::Select;

/// What a page asks its questions of: the draft if there is one, unless the address says `on=live`.
pub fn basis() -> Memo<WorkingDraft> {
    let (draft, on) = (Drafter::current(), Query::current().text("on"));
    Memo::new(move |_| if on.get() == "live" { WorkingDraft::default() } else { draft.work() })
}

/// Picks the [`basis`], while there is a choice.
#[component]
pub fn BasisSelect() -> impl IntoView {
    let (draft, query) = (Drafter::current(), Query::current());
    let options =
        || vec![(String::new(), "Your draft".to_owned()), ("live".to_owned(), "The policy in force".to_owned())];
    view! {
        <Show when=move || !draft.is_empty()>
            <Select label="Ask" compact=true options=options() value=query.text("on") on_pick=move |on: String| query.set("on", on) />
        </Show>
    }
}
