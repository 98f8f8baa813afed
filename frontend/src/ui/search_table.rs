use leptos::prelude::*;

use super::{Empty, Glyph, Pending, Table};
use crate::remote::Remote;

/// More rows than anyone reads; a large installation has thousands.
const MOST_ROWS: usize = 100;

/// A table of a collection that comes whole, narrowed by what one types. Each row ends with its buttons.
#[component]
pub fn SearchTable<T, R>(
    remote: Remote<Vec<T>>,
    columns: &'static [&'static str],
    /// The text in which an item is looked for.
    haystack: fn(&T) -> String,
    row: R,
    hint: &'static str,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    R: Fn(T) -> AnyView + Copy + Send + 'static,
{
    let wanted = RwSignal::new(String::new());
    let found = move || {
        let needle = wanted.read().trim().to_lowercase();
        let items: Vec<_> =
            remote.get()?.into_iter().filter(|item| haystack(item).to_lowercase().contains(&needle)).collect();
        let total = items.len();
        if total == 0 {
            let text =
                if needle.is_empty() { "They are listed here once there are some." } else { "Try fewer letters." };
            return Some(view! { <Empty glyph=Glyph::SEARCH title="None found" text /> }.into_any());
        }
        let rows = items.into_iter().take(MOST_ROWS).map(row).collect_view();
        let rest = (total > MOST_ROWS)
            .then(|| view! { <p class="card-foot small">{format!("The first {MOST_ROWS} of {total}.")}</p> });
        Some(view! { <Table columns actions=true>{rows}</Table>{rest} }.into_any())
    };
    view! {
        <div class="search"><input class="input" type="search" aria-label=hint placeholder=hint bind:value=wanted /></div>
        <Pending remote />
        {found}
    }
}
