use leptos::prelude::*;

/// One figure in a `<dl class="stats">`.
#[component]
pub fn Stat(label: &'static str, children: Children) -> impl IntoView {
    view! { <div class="card stat"><dt>{label}</dt><dd>{children()}</dd></div> }
}
