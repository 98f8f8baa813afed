use leptos::prelude::*;
use postern_api::{Provider, ProviderKind, Role};

use super::EndpointForm;
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Button, Card, Confirmer, Dialog, Empty, Glyph, Icon, Loaded, Tone};

/// What the form is open for.
#[derive(Clone)]
enum Editing {
    New,
    Saved(Provider),
}

/// The tenant's model endpoints.
#[component]
pub fn Endpoints() -> impl IntoView {
    let tenant = Tenant::current();
    let editing = RwSignal::new(None::<Editing>);
    let close = move || editing.set(None);
    let actions = move || {
        view! {
            <Only role=Role::Admin>
                <Button label="Add an endpoint" glyph=Glyph::PLUS on_press=move || editing.set(Some(Editing::New)) />
            </Only>
        }
    };
    let dialog = move |editing| {
        let (title, saved) = match editing {
            Editing::New => ("Add an endpoint".into(), None),
            Editing::Saved(provider) => (format!("Edit {}", provider.name), Some(provider)),
        };
        view! { <Dialog title on_close=close><EndpointForm saved on_saved=Callback::new(move |_| close()) /></Dialog> }
    };
    view! {
        <Card title="Endpoints" actions>
            <Loaded remote=tenant.providers let:providers>
                {providers.is_empty().then(|| view! {
                    <Empty glyph=Glyph::MODEL title="No endpoints yet" text="Add OpenAI, Anthropic, OpenRouter, a server of your own such as Ollama, or your own agent by webhook." />
                })}
                <ul class="rows">{providers.into_iter().map(|provider| view! { <Row provider editing /> }).collect_view()}</ul>
            </Loaded>
        </Card>
        {move || editing.get().map(dialog)}
    }
}

#[component]
fn Row(provider: Provider, editing: RwSignal<Option<Editing>>) -> impl IntoView {
    let (tenant, confirmer) = (Tenant::current(), expect_context::<Confirmer>());
    let Provider { name, kind, base_url, has_key } = provider.clone();
    let provider = StoredValue::new(provider);
    let remove = move || {
        let name = provider.get_value().name;
        confirmer.ask(
            "Remove",
            &name.clone(),
            "Its key is erased. An endpoint that an agent uses cannot be removed.",
            move || {
                let name = name.clone();
                tenant.api.call(async move |api| api.delete_provider(&name).await)
            },
        );
    };
    let edit = move || editing.set(Some(Editing::Saved(provider.get_value())));
    let scripted = kind == ProviderKind::Sandbox;
    let (about, text, tone) = match (scripted, has_key) {
        (true, _) => ("The sandbox's stand-in. It follows a script, and is no AI.".into(), "Scripted", Tone::Accent),
        (false, true) if kind == ProviderKind::Webhook => (base_url, "Webhook", Tone::Neutral),
        (false, true) => (base_url, "Key saved", Tone::Neutral),
        (false, false) => (base_url, "No key", Tone::Neutral),
    };
    view! {
        <li class="row">
            <span class="tile accent"><Icon glyph=if scripted { Glyph::FLASK } else { Glyph::MODEL } /></span>
            <div class="grow"><p class="cluster"><strong>{name}</strong><Badge text tone /></p><p class="small">{about}</p></div>
            <Only role=Role::Admin>
                {(!scripted).then(|| view! { <Button label="Edit or test" on_press=edit /> })}
                <Button label="Remove" look="quiet" on_press=remove />
            </Only>
        </li>
    }
}
