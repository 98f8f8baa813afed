use leptos::prelude::*;
use postern_api::{HostedModel, HostedModelSettings, ProviderKind};

use super::Staff;
use crate::remote::{Remote, Task};
use crate::ui::{
    Badge, Button, Card, Choice, Choices, Confirmer, Dialog, Empty, Failure, Field, Form, Glyph, Icon, Loaded,
};

/// The model that staff offer, so that a tenant needs no key.
#[component]
pub fn HostedModelCard() -> impl IntoView {
    let (staff, confirmer, editing) = (expect_context::<Staff>(), expect_context::<Confirmer>(), RwSignal::new(false));
    let offered = Remote::new(move || staff.call(async |api| api.hosted_model().await));
    let (edit, close) = (move || editing.set(true), Callback::new(move |()| editing.set(false)));
    let withdraw = move || {
        let consequence = "Its key is erased, and every agent that uses it stops answering.";
        confirmer
            .ask("Withdraw", "the model", consequence, move || staff.call(async |api| api.delete_hosted_model().await));
    };
    let shown = move |offered: Option<HostedModel>| match offered {
        None => view! {
            <Empty glyph=Glyph::MODEL title="None on offer" text="Each tenant brings a model and a key of its own.">
                <Button label="Offer a model" on_press=edit />
            </Empty>
        }
        .into_any(),
        Some(HostedModel { base_url, has_key, models, .. }) => view! {
            <div class="row">
                <span class="tile accent"><Icon glyph=Glyph::MODEL /></span>
                <div class="grow"><strong>{models.join(", ")}</strong><p class="small">{base_url}</p></div>
                <Badge text=if has_key { "Key saved" } else { "No key" } />
                <Button label="Edit" on_press=edit />
                <Button label="Withdraw" look="quiet" on_press=withdraw />
            </div>
        }
        .into_any(),
    };
    view! {
        <Card title="Metered model" about="You pay for it, so only tenants with a quota of tokens are offered it.">
            <Loaded remote=offered children=shown />
        </Card>
        <Show when=move || editing.get()>
            <Dialog title="Metered model" on_close=close><ModelForm saved=untrack(|| offered.get()).flatten() close /></Dialog>
        </Show>
    }
}

#[component]
fn ModelForm(saved: Option<HostedModel>, close: Callback<()>) -> impl IntoView {
    let (staff, task) = (expect_context::<Staff>(), Task::new());
    let blank = HostedModel { kind: ProviderKind::Openai, base_url: String::new(), has_key: false, models: Vec::new() };
    let HostedModel { kind, base_url, has_key, models } = saved.unwrap_or(blank);
    let (kind, [url, key, models]) =
        (RwSignal::new(kind), [base_url, String::new(), models.join(", ")].map(RwSignal::new));
    let save = move || {
        let settings = HostedModelSettings {
            kind: kind.get(),
            base_url: url.read().trim().to_owned(),
            api_key: Some(key.read().trim().to_owned()),
            models: models.read().split(',').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect(),
        };
        task.change(staff.call(async move |api| api.put_hosted_model(&settings).await), move |_| close.run(()));
    };
    let options = vec![
        Choice::new(ProviderKind::Openai, "OpenAI", "Or a compatible server"),
        Choice::new(ProviderKind::Anthropic, "Anthropic", "The Messages API"),
    ];
    let key_hint = if has_key {
        "Left empty, the saved key stays for as long as the URL does."
    } else {
        "No tenant ever sees it."
    };
    view! {
        <Form on_submit=save>
            <Choices label="Protocol" options value=kind />
            <Field label="Base URL" kind="url" value=url placeholder="https://api.openai.com/v1" />
            <Field label="API key" kind="password" value=key optional=true hint=key_hint />
            <Field label="Models" value=models hint="The names that tenants may use, with commas between them." />
            <Failure task />
            <div class="cluster end"><Button label="Save" look="primary" task /></div>
        </Form>
    }
}
