use leptos::prelude::*;
use leptos_router::components::A;

use crate::ui::{Glyph, Icon};

/// An entry of the sidebar. An `exact` one is not current on the pages below it.
#[component]
pub fn NavLink(
    label: &'static str,
    #[prop(into)] href: String,
    glyph: Glyph,
    #[prop(optional)] exact: bool,
    /// What stands at its end, such as a count.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    view! { <A href exact><Icon glyph />{label}{children.map(|children| children())}</A> }
}
