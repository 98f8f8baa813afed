use leptos::prelude::*;

use super::{Button, Notice, Prose, Tone};
use crate::remote::{Progress, Remote};
use crate::words;

/// Renders its children from a remote value each time that it changes, and the loading and error states.
#[component]
pub fn Loaded<T, F, V>(remote: Remote<T>, children: F) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    F: Fn(T) -> V + Send + 'static,
    V: IntoView + 'static,
{
    states(remote.progress(), Box::new(move || remote.get().map(|value| children(value).into_any())))
}

/// The loading and error states of a remote value, for a page that reads the value itself.
#[component]
pub fn Pending<T: Clone + PartialEq + Send + Sync + 'static>(remote: Remote<T>) -> impl IntoView {
    states(remote.progress(), Box::new(|| None))
}

/// The error state alone, for something that is mostly not shown at all.
#[component]
pub fn Outage(progress: Progress) -> impl IntoView {
    move || {
        let text = words::sentence(&progress.error()?.to_string());
        Some(view! {
            <Notice tone=Tone::Bad>
                <p><Prose text /></p>
                <Button label="Try again" on_press=move || progress.reload() />
            </Notice>
        })
    }
}

fn states(progress: Progress, content: Box<dyn Fn() -> Option<AnyView> + Send>) -> AnyView {
    let skeleton = move || {
        let loading = !progress.has_value() && progress.error().is_none();
        loading
            .then(|| view! { <div class="skeleton" role="status" aria-label="Loading"><span /><span /><span /></div> })
    };
    view! { <Outage progress /> {skeleton} {content} }.into_any()
}
