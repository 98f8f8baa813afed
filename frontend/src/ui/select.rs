use leptos::prelude::*;

use super::{Glyph, Icon, fresh_id};

/// A labelled menu of `(value, words)` pairs.
#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] options: Signal<Vec<(String, String)>>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_pick: Callback<(String,)>,
    /// Leaves the label to screen readers.
    #[prop(optional)]
    compact: bool,
) -> impl IntoView {
    let id = fresh_id();
    let option = move |(own, words): (String, String)| {
        view! { <option value=own.clone() prop:selected=move || value.get() == own>{words}</option> }
    };
    view! {
        <div class="field">
            <label for=id.clone() class:unseen=compact>{label}</label>
            <div class="select">
                <select id=id.clone() class="input" on:change=move |event| on_pick.run((event_target_value(&event),))>
                    <For each=move || options.get() key=Clone::clone children=option />
                </select>
                <Icon glyph=Glyph::DOWN />
            </div>
        </div>
    }
}
