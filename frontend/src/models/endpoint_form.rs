use leptos::prelude::*;
use postern_api::{Provider, ProviderKind, ProviderSettings, ProviderTest, ProviderTestResult};

use super::presets::Preset;
use super::signing_secret::SigningSecret;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Failure, Field, Form, Notice, Select, Tone};
use crate::words;

/// Adds or changes an endpoint, and tests it first if asked.
#[component]
pub fn EndpointForm(
    #[prop(optional_no_strip)] saved: Option<Provider>,
    /// Whether it can be saved only once a model is picked.
    #[prop(optional)]
    needs_model: bool,
    /// Gets the picked model, as an agent names it.
    on_saved: Callback<String>,
) -> impl IntoView {
    let (tenant, saving, testing) = (Tenant::current(), Task::new(), Task::new());
    let preset = RwSignal::new(saved.as_ref().map_or(Preset::FIRST, |saved| Preset::of(saved.kind, &saved.base_url)));
    let url = RwSignal::new(saved.as_ref().map_or(Preset::FIRST.base_url, |saved| &saved.base_url).to_owned());
    let is_webhook = Memo::new(move |_| preset.get().kind == ProviderKind::Webhook);
    let has_key = saved.as_ref().is_some_and(|saved| saved.has_key);
    let key_hint = match has_key {
        true => "Leave it empty to keep the saved key. Changing the URL erases that key.",
        false => "It is stored sealed, and never shown again. A local server may need none.",
    };
    let is_new = saved.is_none();
    let typed_name = RwSignal::new(saved.map(|saved| saved.name).unwrap_or_default());
    let (key, model) = (RwSignal::new(String::new()), RwSignal::new(String::new()));

    let taken = move |name: &str| tenant.providers.with(|all| all.iter().any(|own| own.name == name)) == Some(true);
    let usual_name = Signal::derive(move || words::free_name(preset.get().name, taken));
    let name = move || {
        Some(typed_name.read().trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or_else(|| usual_name.get())
    };
    let settings = Memo::new(move |_| ProviderSettings {
        kind: preset.get().kind,
        base_url: url.read().trim().to_owned(),
        api_key: Some(key.read().trim().to_owned()).filter(|key| !key.is_empty()),
    });

    // A model's key must not end up as a signing secret, nor the other way round.
    Effect::watch(move || is_webhook.get(), move |_, _, _| key.set(String::new()), false);

    // A test speaks only for the settings that it was made with.
    let (models, verdict) = (RwSignal::new(None::<Vec<String>>), RwSignal::new(None::<String>));
    Effect::watch(move || settings.get(), move |_, _, _| (models.set(None), verdict.set(None)), false);
    let test = move |tried: Option<String>| {
        let (name, listing, test) =
            (name(), tried.is_none(), ProviderTest { settings: Some(settings.get()), model: tried });
        verdict.set(None);
        testing.run(tenant.api.call(async move |api| api.test_provider(&name, &test).await), move |result| {
            if listing {
                model.set(result.models.first().cloned().unwrap_or_default());
                models.set(Some(result.models.clone()));
            }
            match result.error {
                Some(error) => testing.fail(error),
                None => verdict.set(Some(praise(result, is_webhook.get()))),
            }
        });
    };
    let ready = move || !needs_model || models.read().is_some();
    let submit = move || {
        let (name, settings) = (name(), settings.get());
        if !ready() {
            return test(None);
        }
        if is_new && taken(&name) {
            return saving.fail(format!("you already have an endpoint named `{name}`"));
        }
        let picked = format!("{name}/{}", model.read().trim());
        saving.change(tenant.api.call(async move |api| api.put_provider(&name, &settings).await), move |_| {
            on_saved.run(picked)
        });
    };

    let presets: Vec<_> = Preset::ALL.iter().map(|preset| (preset.name.to_owned(), preset.label.to_owned())).collect();
    let pick = move |name: String| {
        let picked = Preset::ALL.into_iter().find(|preset| preset.name == name).unwrap_or(Preset::FIRST);
        preset.set(picked);
        url.set(picked.base_url.into());
    };
    let address_and_key = move || {
        match is_webhook.get() {
        true => view! {
            <Field label="Webhook URL" kind="url" value=url placeholder="https://agent.example.com/postern" hint="It gets each turn, and answers with text or tool calls." />
            <SigningSecret secret=key is_saved=has_key />
        }
        .into_any(),
        false => view! {
            <Field label="Base URL" kind="url" value=url placeholder="https://models.example.com/v1" />
            <Field label="API key" kind="password" value=key hint=key_hint optional=true />
        }
        .into_any(),
    }
    };
    view! {
        <Form on_submit=submit>
            <div class="columns">
                <Select label="Provider" options=presets value=Signal::derive(move || preset.get().name.to_owned()) on_pick=pick />
                {is_new.then(|| view! { <Field label="Name in the policy" value=typed_name placeholder=usual_name optional=true /> })}
            </div>
            {address_and_key}
            <Failure task=testing />
            {move || verdict.get().map(|verdict| view! { <Notice tone=Tone::Good>{verdict}</Notice> })}
            {move || models.get().map(|models| view! {
                <div class="inline-form">
                    <ModelField models model optional=!needs_model />
                    <Button label="Send it a message" task=testing on_press=move || test(Some(model.get())) />
                </div>
            })}
            <Failure task=saving />
            <div class="cluster">
                <Show when=ready fallback=move || view! { <Button label="Test it" look="primary" task=testing /> }>
                    <Button label=if needs_model { "Use this model" } else { "Save" } look="primary" task=saving />
                    <Button label="Test it" task=testing on_press=move || test(None) />
                </Show>
            </div>
        </Form>
    }
}

/// A menu of the endpoint's models, or a field for one that lists none.
#[component]
fn ModelField(models: Vec<String>, model: RwSignal<String>, optional: bool) -> impl IntoView {
    if models.is_empty() {
        return view! { <Field label="Model" value=model placeholder="The model's name" optional /> }.into_any();
    }
    let options: Vec<_> = models.into_iter().map(|name| (name.clone(), name)).collect();
    view! { <Select label="Model" options value=model on_pick=move |name: String| model.set(name) /> }.into_any()
}

fn praise(result: ProviderTestResult, is_webhook: bool) -> String {
    match result.reply {
        Some(reply) => format!("The model answered: “{reply}”"),
        None if is_webhook => "It works: your service answered a signed ping.".into(),
        None => format!("It works, and offers {}.", words::count(result.models.len(), "model")),
    }
}
