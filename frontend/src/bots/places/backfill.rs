use leptos::prelude::*;
use postern_api::Role;
use postern_api::engine::Id;

use crate::remote::Task;
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Card, Failure, Toaster};
use crate::words;

/// Reads a Discord channel's past into the bot's chat log, or takes it out.
#[component]
pub fn Backfill(bot: StoredValue<String>, channel: Id) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let read = move || {
        let bot = bot.get_value();
        task.run(tenant.api.call(async move |api| api.backfill(&bot, channel).await), move |done| {
            toaster.show(format!("{} can now be searched", words::count(done.messages as usize, "message")));
        });
    };
    let remove = move || {
        let bot = bot.get_value();
        let call = tenant.api.call(async move |api| api.drop_backfill(&bot, channel).await);
        task.run(call, move |()| toaster.show("This channel's past is no longer searched".to_owned()));
    };
    let about =
        "Agents search what the bot has heard. A backfill adds the newest 2,000 messages, for those who can read them.";
    view! {
        <Only role=Role::Admin>
            <Card title="Earlier messages" about>
                <div class="card-body stack">
                    <Failure task />
                    <div class="cluster">
                        <Button label="Backfill" task on_press=read />
                        <Button label="Drop the backfill" look="quiet" task on_press=remove />
                    </div>
                </div>
            </Card>
        </Only>
    }
}
