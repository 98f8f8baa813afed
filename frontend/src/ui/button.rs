use leptos::prelude::*;

use super::{Glyph, Icon};
use crate::remote::Task;

/// A button. It submits its form unless it has `on_press`, and waits visibly while its task runs.
#[component]
pub fn Button(
    #[prop(into)] label: String,
    /// Classes from the stylesheet: `primary`, `quiet`, `danger`.
    #[prop(optional)]
    look: &'static str,
    #[prop(optional)] glyph: Option<Glyph>,
    /// Shows the glyph alone, and leaves the label to screen readers and the tooltip.
    #[prop(optional)]
    compact: bool,
    #[prop(optional)] task: Option<Task>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(optional, into)] on_press: Option<Callback<()>>,
) -> impl IntoView {
    let busy = move || task.is_some_and(Task::is_running);
    view! {
        <button
            class=format!("button {look}")
            type=if on_press.is_some() { "button" } else { "submit" }
            title=compact.then(|| label.clone())
            aria-busy=move || busy().to_string()
            disabled=move || disabled.get() || busy()
            on:click=move |_| on_press.into_iter().for_each(|press| press.run(()))
        >
            {glyph.map(|glyph| view! { <Icon glyph /> })}
            <span class:unseen=compact>{label.clone()}</span>
        </button>
    }
}

/// A link that looks like a button.
#[component]
pub fn LinkButton(
    #[prop(into)] label: String,
    #[prop(into)] href: String,
    #[prop(optional)] look: &'static str,
    #[prop(optional)] glyph: Option<Glyph>,
) -> impl IntoView {
    view! { <a class=format!("button {look}") href=href>{glyph.map(|glyph| view! { <Icon glyph /> })}{label}</a> }
}
