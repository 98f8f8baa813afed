use leptos::prelude::*;

use super::{Glyph, Icon};

/// Says that there is nothing here yet, and what would change that.
#[component]
pub fn Empty(
    glyph: Glyph,
    title: &'static str,
    #[prop(into)] text: String,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="empty">
            <span class="tile neutral"><Icon glyph /></span>
            <strong>{title}</strong>
            <p>{text}</p>
            {children.map(|children| children())}
        </div>
    }
}
