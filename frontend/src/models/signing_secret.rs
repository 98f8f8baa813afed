use leptos::prelude::*;

use crate::ui::{Button, Copyable, Field, Glyph};

/// The secret with which a webhook's calls are signed: pasted, or made here.
#[component]
pub fn SigningSecret(secret: RwSignal<String>, is_saved: bool) -> impl IntoView {
    let made = RwSignal::new(None::<String>);
    let generate = move || {
        made.set(random_secret());
        secret.set(made.get().unwrap_or_default());
    };
    let hint = match is_saved {
        true => "Leave it empty to keep the saved secret. A new URL needs it again.",
        false => "Your service checks each call's signature with it, as Standard Webhooks describes.",
    };
    let shown = move |text| {
        view! { <Copyable text /><p class="small">"Give it to your service now, before you test: it is not shown again."</p> }
    };
    view! {
        <div class="stack tight">
            <Field label="Signing secret" kind="password" value=secret hint optional=is_saved />
            <div class="cluster"><Button label="Generate a secret" glyph=Glyph::KEY on_press=generate /></div>
            {move || made.get().filter(|made| *made == *secret.read()).map(shown)}
        </div>
    }
}

fn random_secret() -> Option<String> {
    let mut bytes = [0; 32];
    window().crypto().ok()?.get_random_values_with_u8_array(&mut bytes).ok()?;
    Some(format!("whsec_{}", window().btoa(&String::from_iter(bytes.map(char::from))).ok()?))
}
