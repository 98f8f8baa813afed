use leptos::prelude::*;

/// How many `hue-N` classes the stylesheet has.
const HUES: u32 = 5;

/// A name's initial, in a colour that the letter always gets. A picture covers it once that has loaded.
#[component]
pub fn Avatar(#[prop(into)] name: String, #[prop(optional_no_strip)] picture: Option<String>) -> impl IntoView {
    let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
    let hue = initial.chars().next().map_or(0, u32::from) % HUES;
    // On the element and not in a signal: a list that is drawn again keeps its images, which don't load twice.
    let mark = |event: leptos::ev::Event| event_target::<web_sys::Element>(&event).set_class_name(&event.type_());
    let picture = picture.map(
        |src| view! { <img loading="lazy" alt="" src=src on:load=mark on:error=move |event| mark(event.into()) /> },
    );
    view! { <span class=format!("avatar hue-{hue}") aria-hidden="true">{initial}{picture}</span> }
}
