use leptos::prelude::*;

use super::{Button, Notice, Prose, Tone};
use crate::remote::Remote;
use crate::words;

/// Renders its children from a remote value each time that it changes, and the loading and error states.
#[component]
pub fn Loaded<T, F, V>(remote: Remote<T>, children: F) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    F: Fn(T) -> V + Send + 'static,
    V: IntoView + 'static,
{
    view! { <Pending remote /> {move || remote.get().map(|value| children(value).into_any())} }
}

/// The loading and error states of a remote value, for a page that reads the value itself.
#[component]
pub fn Pending<T: Clone + PartialEq + Send + Sync + 'static>(remote: Remote<T>) -> impl IntoView {
    move || match remote.error() {
        Some(error) => Some(failed(error.to_string(), Callback::new(move |()| remote.reload()))),
        None => remote.with(|_| ()).is_none().then(skeleton),
    }
}

fn failed(error: String, retry: Callback<()>) -> AnyView {
    view! {
        <Notice tone=Tone::Bad>
            <p><Prose text=words::sentence(&error) /></p>
            <Button label="Try again" on_press=retry />
        </Notice>
    }
    .into_any()
}

fn skeleton() -> AnyView {
    view! { <div class="skeleton" role="status" aria-label="Loading"><span /><span /><span /></div> }.into_any()
}
