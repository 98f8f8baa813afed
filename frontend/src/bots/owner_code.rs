use std::time::Duration;

use leptos::prelude::*;
use postern_api::Bot;

use crate::remote::{Refresh, Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Button, Copyable, Failure, Time};
use crate::words;

/// Makes a one-time code, and waits until someone has sent it to the bot.
#[component]
pub fn OwnerCode(
    bot: Bot,
    /// Sends the code on the person's behalf, where that can be done.
    #[prop(optional_no_strip)]
    courier: Option<Callback<String, AnyView>>,
    #[prop(optional, into)] on_used: Option<Callback<()>>,
) -> impl IntoView {
    let (tenant, refresh, task) = (Tenant::current(), expect_context::<Refresh>(), Task::new());
    let name = StoredValue::new(bot.name);
    let code = RwSignal::new(None::<postern_api::OwnerCode>);
    let renew = move || {
        let name = name.get_value();
        task.run(tenant.api.call(async move |api| api.create_owner_code(&name).await), move |new| code.set(Some(new)));
    };
    renew();

    let used = Remote::new(move || {
        // Until there is a new code, the server would speak of an earlier one.
        let (name, issued) = (name.get_value(), code.read().is_some());
        tenant.api.call(async move |api| {
            Ok(issued && api.owner_code(&name).await?.is_some_and(|code| code.used_by.is_some()))
        })
    })
    .polled(Duration::from_secs(2));
    Effect::new(move || {
        if used.get() == Some(true) {
            refresh.now();
            on_used.into_iter().for_each(|on_used| on_used.run(()));
        }
    });

    // Discord does not keep a first direct message for a bot that is not there yet.
    let listening = Memo::new(move |_| {
        let is_up = |bot: &Bot| matches!(bot.status.as_str(), "connected" | "degraded");
        tenant.find_bot(|bot| bot.name == *name.read_value() && is_up(bot)).is_some()
    });
    let shown = move |code: postern_api::OwnerCode| {
        view! {
            <Copyable text=code.code.clone() />
            {courier.map(|courier| courier.run(code.code))}
            <p class="cluster small" role="status">
                <span class="spinner" /><span class="grow">"Waiting for the code. It runs out " <Time at=code.expires_at /> "."</span>
                <Button label="New code" look="quiet" task on_press=renew />
            </p>
        }
    };
    view! {
        <div class="stack">
            <p class="muted">
                "Send this code to " <strong>"@" {bot.username}</strong> " in a direct message on " {words::platform(bot.platform)}
                ". Whoever sends it becomes an owner, so keep it to yourself."
            </p>
            <Failure task />
            <Show when=move || !listening.get()>
                <p class="cluster small" role="status"><span class="spinner" />"The code appears once the bot is connected."</p>
            </Show>
            {move || code.get().filter(|_| listening.get()).map(shown)}
            <Show when=move || code.read().is_none() && task.error().is_some()>
                <div class="cluster"><Button label="Try again" on_press=renew /></div>
            </Show>
        </div>
    }
}
