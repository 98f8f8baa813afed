use leptos::prelude::*;
use leptos::wasm_bindgen::JsValue;
use web_sys::{Blob, Url};

use super::{Glyph, Icon};

/// A link that saves `text` as a file.
#[component]
pub fn Download(label: &'static str, file_name: String, text: String) -> impl IntoView {
    let blob = Blob::new_with_str_sequence(&js_sys::Array::of1(&JsValue::from(text))).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    let href = url.clone();
    on_cleanup(move || drop(Url::revoke_object_url(&url)));
    Some(view! { <a class="button" href=href download=file_name><Icon glyph=Glyph::DOWNLOAD />{label}</a> })
}

/// A link that saves a file of the server's, under the name that the server gives it.
#[component]
pub fn FileLink(label: &'static str, #[prop(into)] href: Signal<String>) -> impl IntoView {
    view! { <a class="button" href=href download=""><Icon glyph=Glyph::DOWNLOAD />{label}</a> }
}
