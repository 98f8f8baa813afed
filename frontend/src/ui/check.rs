use leptos::prelude::*;

/// A labelled checkbox.
#[component]
pub fn Check(#[prop(into)] label: String, value: RwSignal<bool>) -> impl IntoView {
    view! { <label class="check"><input type="checkbox" bind:checked=value /><span class="grow">{label}</span></label> }
}
