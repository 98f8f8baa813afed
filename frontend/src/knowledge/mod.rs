//! The texts that a tenant gives its agents.

mod contexts;
mod documents;

use leptos::prelude::*;

use self::contexts::Contexts;
use self::documents::Documents;
use crate::query::Query;
use crate::ui::{Page, Tabs};

/// Documents to search, and contexts to pin.
#[component]
pub fn Knowledge() -> impl IntoView {
    let query = Query::current();
    let shows_contexts = Memo::new(move |_| query.get::<String>("tab").as_deref() == Some("contexts"));
    view! {
        <Page title="Knowledge" about="What your agents can look up, and what they are told about a chat. A change counts from the next message on.">
            <Tabs key="tab" tabs=&[("", "Documents"), ("contexts", "Contexts")] />
            <Show when=move || shows_contexts.get() fallback=Documents><Contexts /></Show>
        </Page>
    }
}
