use leptos::html;
use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{Button, Glyph};

/// A modal dialog, open for as long as it is rendered. The browser traps the focus in it, and closes it on Escape.
#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    /// A class from the stylesheet: `wide` or `drawer`.
    #[prop(optional)]
    look: &'static str,
    #[prop(into)] on_close: Callback<()>,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || {
        let Some(dialog) = dialog.get() else { return };
        let opener = StoredValue::new_local(document().active_element());
        if let Err(error) = dialog.show_modal() {
            leptos::logging::error!("cannot open a dialog: {error:?}");
        }
        focus(dialog.query_selector("form :is(.input, :checked)").ok().flatten());
        // The browser gives the focus back when a dialog closes, but not when it is removed.
        on_cleanup(move || {
            let opener = opener.try_get_value().flatten();
            request_animation_frame(move || focus(opener));
        });
    });
    let close = move || dialog.get_untracked().into_iter().for_each(|dialog| dialog.close());
    view! {
        <dialog node_ref=dialog class=format!("dialog {look}") aria-label=title.clone() on:close=move |_| on_close.run(())>
            <header class="dialog-head">
                <h2 class="grow">{title.clone()}</h2>
                <Button label="Close" look="quiet" glyph=Glyph::CLOSE compact=true on_press=close />
            </header>
            <div class="dialog-body stack">{children()}</div>
        </dialog>
    }
}

fn focus(element: Option<Element>) {
    element.and_then(|element| element.dyn_ref::<HtmlElement>()?.focus().ok());
}
