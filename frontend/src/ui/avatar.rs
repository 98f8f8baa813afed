use leptos::prelude::*;

/// How many `hue-N` classes the stylesheet has.
const HUES: u32 = 5;

/// A name's initial, in a colour that the letter always gets.
#[component]
pub fn Avatar(#[prop(into)] name: String) -> impl IntoView {
    let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
    let hue = initial.chars().next().map_or(0, u32::from) % HUES;
    view! { <span class=format!("avatar hue-{hue}") aria-hidden="true">{initial}</span> }
}
