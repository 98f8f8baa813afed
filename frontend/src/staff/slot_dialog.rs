use leptos::prelude::*;
use postern_api::engine::Platform;
use postern_api::{Slot, Worker};

use super::Staff;
use crate::remote::{Remote, Task};
use crate::ui::{Button, Dialog, Failure, Field, Form, Select, Toaster};

/// Moves or restarts a slot, or gives its bot more shards.
#[component]
pub fn SlotDialog(managed: Slot, workers: Remote<Vec<Worker>>, close: Callback<()>) -> impl IntoView {
    let (staff, toaster, task) = (expect_context::<Staff>(), expect_context::<Toaster>(), Task::new());
    let Slot { id, bot, bot_id, tenant_name, platform, shards, pinned_to, .. } = managed;
    let (id, target, shards) =
        (StoredValue::new(id), RwSignal::new(pinned_to.unwrap_or_default()), RwSignal::new(shards.to_string()));
    let done = move |text: &'static str| {
        move |()| {
            toaster.show(text);
            close.run(());
        }
    };

    let relocate = move || {
        let (id, worker) = (id.get_value(), Some(target.get()).filter(|worker| !worker.is_empty()));
        task.change(staff.call(async move |api| api.move_slot(&id, worker).await), done("The slot is moving"));
    };
    let restart = move || {
        let id = id.get_value();
        task.change(staff.call(async move |api| api.restart_slot(&id).await), done("The slot is restarting"));
    };
    let reshard = move || {
        let Ok(shards) = shards.read().parse() else { return task.fail("the number of shards must be a whole number") };
        let bot_id = bot_id.clone();
        task.change(
            staff.call(async move |api| api.raise_shards(&bot_id, shards).await),
            done("The bot is getting its shards"),
        );
    };
    let options = Signal::derive(move || {
        let open = workers.get().into_iter().flatten().filter(|worker| worker.alive && !worker.draining);
        [(String::new(), "Wherever hashing puts it".to_owned())]
            .into_iter()
            .chain(open.map(|worker| (worker.id, worker.name)))
            .collect::<Vec<_>>()
    });
    view! {
        <Dialog title=format!("{bot} of {tenant_name}") on_close=close>
            <Form class="inline-form" on_submit=relocate>
                <Select label="Worker" options value=target on_pick=move |id: String| target.set(id) />
                <Button label="Move" task />
            </Form>
            {(platform == Platform::Discord).then(|| view! {
                <Form class="inline-form" on_submit=reshard>
                    <Field label="Shards" kind="number" value=shards />
                    <Button label="Raise" task />
                </Form>
            })}
            <div class="cluster">
                <p class="grow muted">"A restart closes the connection and opens it again."</p>
                <Button label="Restart" task on_press=restart />
            </div>
            <Failure task />
        </Dialog>
    }
}
