use leptos::prelude::*;
use postern_api::Page;

use super::{Empty, Glyph, Loaded, PageTurner, Pager, Table};
use crate::remote::Remote;

/// A table of a collection that the server pages.
#[component]
pub fn PagedTable<T, R>(
    remote: Remote<Page<T>>,
    pager: Pager,
    columns: &'static [&'static str],
    /// Whether each row ends with a cell of buttons.
    #[prop(optional)]
    actions: bool,
    row: R,
    /// The glyph, title and text to show in place of no rows.
    empty: (Glyph, &'static str, &'static str),
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    R: Fn(T) -> AnyView + Send + 'static,
{
    let page = move |Page { items, next }: Page<T>| {
        let (rows, (glyph, title, text)) = (Vec::from_iter(items.into_iter().map(&row)), empty);
        let table = match rows.is_empty() {
            true => view! { <Empty glyph title text /> }.into_any(),
            false => view! { <Table columns actions>{rows}</Table> }.into_any(),
        };
        view! { {table} <PageTurner pager next /> }
    };
    view! { <Loaded remote children=page /> }
}
