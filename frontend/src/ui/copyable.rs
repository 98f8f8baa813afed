use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::{Button, Glyph};

/// Text to take elsewhere, such as a code or a token.
#[component]
pub fn Copyable(text: String) -> impl IntoView {
    let copied = RwSignal::new(false);
    let source = StoredValue::new(text.clone());
    let copy = move || {
        let written = JsFuture::from(window().navigator().clipboard().write_text(&source.get_value()));
        spawn_local(async move {
            copied.try_set(written.await.is_ok());
        });
    };
    view! {
        <div class="copyable">
            <code class="grow">{text}</code>
            <span class="small" role="status">{move || copied.get().then_some("Copied")}</span>
            // Browsers keep the clipboard from pages served over plain HTTP.
            {window().is_secure_context().then(|| view! { <Button label="Copy" glyph=Glyph::COPY on_press=copy /> })}
        </div>
    }
}
