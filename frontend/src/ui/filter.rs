use leptos::prelude::*;

use super::{Button, Glyph, Select};
use crate::query::Query;

/// A menu that sets `key` in the address. Its first entry, `all`, removes it.
#[component]
pub fn Filter(
    label: &'static str,
    key: &'static str,
    all: &'static str,
    #[prop(into)] options: Signal<Vec<(String, String)>>,
) -> impl IntoView {
    let query = Query::current();
    let options = Signal::derive(move || [vec![(String::new(), all.to_owned())], options.get()].concat());
    view! { <Select label compact=true options value=query.text(key) on_pick=move |value: String| query.set(key, value) /> }
}

/// A filter by an id, which a link has set where the id was at hand. Pressing it removes it.
#[component]
pub fn PinnedFilter(key: &'static str) -> impl IntoView {
    let query = Query::current();
    move || {
        query.get(key).map(|id: String| {
            view! { <Button label=format!("Only {id}") glyph=Glyph::CLOSE on_press=move || query.set(key, "") /> }
        })
    }
}
