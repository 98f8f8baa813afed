use leptos::prelude::*;

/// A message of the server's, with what it quotes in backticks set as code.
#[component]
pub fn Prose(#[prop(into)] text: String) -> impl IntoView {
    let part = |(index, part): (usize, &str)| {
        let part = part.to_owned();
        if index % 2 == 1 { view! { <code class="quoted">{part}</code> }.into_any() } else { part.into_any() }
    };
    text.split('`').enumerate().map(part).collect_view()
}
