use leptos::prelude::*;

use crate::query::Query;

/// Links to the parts of a page, as `(value of key in the query, label)`. The first has the empty value.
#[component]
pub fn Tabs(key: &'static str, tabs: &'static [(&'static str, &'static str)]) -> impl IntoView {
    let (query, path) = (Query::current(), leptos_router::hooks::use_location().pathname);
    // Any value that names no other tab means the first.
    let current = Memo::new(move |_| {
        query.get(key).filter(|asked: &String| tabs.iter().any(|tab| tab.0 == asked)).unwrap_or_default()
    });
    let tab = move |&(value, label): &'static (&'static str, &'static str)| {
        let query = if value.is_empty() { String::new() } else { format!("?{key}={value}") };
        view! { <a href=move || path.get() + &query aria-current=move || (current.get() == value).then_some("true")>{label}</a> }
    };
    view! { <nav class="tabs" aria-label="Parts of this page">{tabs.iter().map(tab).collect_view()}</nav> }
}
