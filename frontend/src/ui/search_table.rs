use std::time::Duration;

use leptos::prelude::*;
use postern_api::Page;

use super::{Glyph, PagedTable, Pager};
use crate::remote::Remote;

const TYPING_PAUSE: Duration = Duration::from_millis(200);

/// A table of a collection that the server searches and pages. Each row ends with its buttons.
#[component]
pub fn SearchTable<T, R>(
    remote: Remote<Page<T>>,
    pager: Pager,
    /// Gets what is typed, for `remote` to look for.
    wanted: RwSignal<Option<String>>,
    columns: &'static [&'static str],
    row: R,
    hint: &'static str,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    R: Fn(T) -> AnyView + Send + 'static,
{
    let mut search = debounce(TYPING_PAUSE, move |text: String| {
        pager.rewind();
        wanted.set(Some(text));
    });
    let empty = (Glyph::SEARCH, "None found", "Those that match are listed here.");
    view! {
        <div class="search">
            <input class="input" type="search" aria-label=hint placeholder=hint on:input=move |event| search(event_target_value(&event)) />
        </div>
        <PagedTable remote pager columns actions=true row empty />
    }
}
