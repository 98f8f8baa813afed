use leptos::prelude::*;

use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Card, Dialog, Failure, Field, Form, Notice, Toaster, Tone};

/// Deletes the tenant, once its name has been typed.
#[component]
pub fn Deletion() -> impl IntoView {
    let asking = RwSignal::new(false);
    view! {
        <div class="perilous">
            <Card
                title="Delete this tenant"
                about="Its bots stop, and its policy, history, conversations and keys are erased for good."
                actions=move || view! { <Button label="Delete the tenant" look="danger" on_press=move || asking.set(true) /> }
            />
        </div>
        <Show when=move || asking.get()>
            <Dialog title="Delete this tenant?" on_close=move || asking.set(false)><Proof /></Dialog>
        </Show>
    }
}

#[component]
fn Proof() -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let typed = RwSignal::new(String::new());
    let delete = move || {
        let name = typed.read().trim().to_owned();
        task.change(tenant.api.call(async move |api| api.delete_tenant(&name).await), move |()| {
            toaster.show("The tenant is deleted")
        });
    };
    let unproven = Signal::derive(move || typed.read().trim() != tenant.name());
    view! {
        <Form on_submit=delete>
            <Notice tone=Tone::Warn>"This cannot be undone, by you or by staff. Download the export first if you may need it."</Notice>
            <Field label="The tenant's name" value=typed hint=format!("Type “{}” to confirm.", untrack(|| tenant.name())) />
            <Failure task />
            <div class="cluster end"><Button label="Delete for good" look="primary danger" task disabled=unproven /></div>
        </Form>
    }
}
