use leptos::prelude::*;

use super::{Button, Copyable, Dialog};

/// Shows a new secret, the one time that it can be seen.
#[component]
pub fn Secret(title: &'static str, about: &'static str, secret: RwSignal<Option<String>>) -> impl IntoView {
    let close = move || secret.set(None);
    move || {
        secret.get().map(|text| {
            view! {
                <Dialog title on_close=close>
                    <p class="muted">{about} " Copy it now: it is not shown again."</p>
                    <Copyable text />
                    <div class="cluster end"><Button label="Done" look="primary" on_press=close /></div>
                </Dialog>
            }
        })
    }
}
