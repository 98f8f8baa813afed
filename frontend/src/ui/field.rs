use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

/// An element id that nothing else on the page has.
pub fn fresh_id() -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("field-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// A labelled line of input.
#[component]
pub fn Field(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    /// The input's `type`.
    #[prop(default = "text")]
    kind: &'static str,
    #[prop(optional, into)] placeholder: MaybeProp<String>,
    #[prop(optional, into)] hint: MaybeProp<String>,
    /// What the browser offers while one types.
    #[prop(optional, into)]
    suggestions: Signal<Vec<String>>,
    #[prop(optional)] optional: bool,
) -> impl IntoView {
    let id = fresh_id();
    let (hint_id, list_id) = (format!("{id}-hint"), format!("{id}-list"));
    // An input that names a list is announced as a menu, even if the list is empty.
    let list = {
        let list_id = list_id.clone();
        move || (!suggestions.read().is_empty()).then(|| list_id.clone())
    };
    let offered = move || suggestions.get().into_iter().map(|text| view! { <option value=text /> }).collect_view();
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <input
                id=id.clone()
                class="input"
                type=kind
                required=!optional
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=move || placeholder.get()
                list=list
                aria-describedby=hint_id.clone()
                bind:value=value
            />
            <datalist id=list_id.clone()>{offered}</datalist>
            <p id=hint_id.clone() class="small" hidden=move || hint.with(Option::is_none)>{move || hint.get()}</p>
        </div>
    }
}
