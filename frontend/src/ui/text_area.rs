use leptos::prelude::*;

use super::fresh_id;

/// A labelled box for several lines.
#[component]
pub fn TextArea(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    #[prop(optional)] required: bool,
) -> impl IntoView {
    let id = fresh_id();
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <textarea id=id.clone() class="input" required=required bind:value=value />
        </div>
    }
}
