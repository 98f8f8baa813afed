use leptos::prelude::*;
use postern_api::Paging;

use super::Button;

/// Where one is in a collection that the server pages: the cursors that led there.
#[derive(Clone, Copy)]
pub struct Pager {
    cursors: RwSignal<Vec<String>>,
    size: u32,
}

impl Pager {
    /// Starts on the first page of `size` items.
    pub fn new(size: u32) -> Self {
        Self { cursors: RwSignal::default(), size }
    }

    /// Goes back to the first page.
    pub fn rewind(self) {
        self.cursors.update(Vec::clear);
    }

    /// Asks for the current page.
    pub fn paging(self) -> Paging {
        Paging { cursor: self.cursors.with(|cursors| cursors.last().cloned()), limit: Some(self.size) }
    }
}

/// Asks for the first `size` items.
pub fn first(size: u32) -> Paging {
    Paging { cursor: None, limit: Some(size) }
}

/// The foot of a paged card, unless there is just one page.
#[component]
pub fn PageTurner(pager: Pager, next: Option<String>) -> impl IntoView {
    let cursors = pager.cursors;
    let (page, last) = (cursors.with_untracked(Vec::len) + 1, next.is_none());
    // Both name the page that they lead to, so a second press before it has loaded skips none.
    let back = move || cursors.update(|cursors| cursors.truncate(page.saturating_sub(2)));
    let forward = move || {
        cursors.update(|cursors| {
            cursors.truncate(page - 1);
            cursors.extend(next.clone());
        });
    };
    (page > 1 || !last).then(|| {
        view! {
            <nav class="card-foot cluster" aria-label="Pages">
                <span class="grow small">"Page " {page}</span>
                <Button label="Previous" disabled={page == 1} on_press=back />
                <Button label="Next" disabled=last on_press=forward />
            </nav>
        }
    })
}
