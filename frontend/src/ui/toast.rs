use std::time::Duration;

use leptos::prelude::*;

use super::{Glyph, Icon};

/// Tells of something that went well, for a few seconds.
#[derive(Clone, Copy, Default)]
pub struct Toaster(RwSignal<Option<String>>);

impl Toaster {
    /// Shows `text` in place of whatever is shown.
    pub fn show(self, text: impl Into<String>) {
        let text = Some(text.into());
        self.0.set(text.clone());
        let clear = move || self.0.update(|shown| drop(shown.take_if(|shown| Some(&*shown) == text.as_ref())));
        set_timeout(clear, Duration::from_secs(4));
    }
}

/// Where the [`Toaster`] speaks.
#[component]
pub fn Toasts() -> impl IntoView {
    let Toaster(text) = expect_context();
    view! {
        <div class="toasts" role="status">
            {move || text.get().map(|text| view! { <p class="toast"><Icon glyph=Glyph::CHECK />{text}</p> })}
        </div>
    }
}
