use leptos::prelude::*;

use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Card, Confirmer, Failure, Field, Form, Pending, Secret, Toaster};

/// The webhook that hears when a bot needs attention.
#[component]
pub fn Alerts() -> impl IntoView {
    let (tenant, confirmer, toaster) = (Tenant::current(), expect_context::<Confirmer>(), expect_context::<Toaster>());
    let saved =
        Remote::new(move || tenant.api.call(async |api| Ok(api.alert_webhook().await?.map(|webhook| webhook.url))));
    let (url, secret, task) = (RwSignal::new(String::new()), RwSignal::new(None), Task::new());
    Effect::new(move || url.set(saved.get().flatten().unwrap_or_default()));

    let save = move || {
        let url = url.get();
        task.change(tenant.api.call(async move |api| api.put_alert_webhook(url.trim()).await), move |issued| {
            secret.set(Some(issued.secret))
        });
    };
    let test = move || {
        task.run(tenant.api.call(async |api| api.test_alert_webhook().await), move |result| match result.error {
            Some(error) => task.fail(error),
            None => toaster.show("The test alert arrived"),
        });
    };
    let remove = move || {
        confirmer.ask(
            "Remove",
            "the alert webhook",
            "Trouble with a bot then shows only in this dashboard.",
            move || tenant.api.call(async |api| api.delete_alert_webhook().await),
        );
    };
    view! {
        <Card title="Alerts" about="Postern calls this address when a bot needs attention, as when its token is revoked.">
            <Pending remote=saved />
            <div class="card-body stack" hidden=move || saved.get().is_none()>
                <Form class="inline-form" on_submit=save>
                    <Field label="Webhook URL" kind="url" value=url placeholder="https://example.com/alerts" />
                    <Button label="Save" task />
                    <Show when=move || saved.get().flatten().is_some()>
                        <Button label="Send a test" task on_press=test />
                        <Button label="Remove" look="quiet" on_press=remove />
                    </Show>
                </Form>
                <Failure task />
            </div>
        </Card>
        <Secret title="Your signing secret" about="Each alert is signed with it." secret />
    }
}
