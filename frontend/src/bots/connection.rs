use leptos::prelude::*;
use postern_api::engine::Platform;
use postern_api::{Bot, BotSettings, BotSlot, Delivery, Role};

use super::Status;
use crate::query::Query;
use crate::remote::Task;
use crate::session::Session;
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Card, Choice, Choices, Dialog, Failure, Field, Form, Table, Toaster};

/// A bot's sockets or poller, and its token. `live` follows the bot, and `bot` stays as it was.
#[component]
pub fn Connection(bot: Bot, live: Signal<Option<Bot>>) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let (own_token, bot) = (!bot.sandbox && !bot.shared, StoredValue::new(bot));
    let (is_shared, query) = (bot.read_value().shared, Query::current());
    let replacing = query.text("token");
    let close = Callback::new(move |()| query.set("token", ""));
    let restart = move || {
        let name = bot.get_value().name;
        task.change(tenant.api.call(async move |api| api.restart_bot(&name).await), move |_| {
            toaster.show("Reconnecting")
        });
    };
    let actions = move || {
        view! {
            <Only role=Role::Admin>
                {(!is_shared).then(|| view! { <Button label="Reconnect" task on_press=restart /> })}
                {own_token.then(|| view! { <Button label="Replace the token" on_press=move || query.set("token", "new") /> })}
            </Only>
        }
    };
    let rows = move || live.get().map(|bot| bot.slots.iter().map(|slot| row(&bot, slot.clone())).collect_view());
    view! {
        <Card title="Connection" actions>
            <Failure task />
            <Table columns=&["Way", "Status", "Revision in force", "Latency"]>{rows}</Table>
        </Card>
        <Show when=move || own_token && replacing.get() == "new">
            <Dialog title="Replace the token" on_close=close><TokenForm bot=bot.get_value() close /></Dialog>
        </Show>
    }
}

fn row(bot: &Bot, slot: BotSlot) -> AnyView {
    let way = match (bot.platform, bot.delivery) {
        (Platform::Discord, _) => format!("Gateway, shard {}", slot.shard),
        (Platform::Telegram, Delivery::Polling) => "Polling".into(),
        (Platform::Telegram, Delivery::Webhook) => "Webhook".into(),
    };
    view! {
        <tr><td>{way}</td><td><Status name=slot.status /></td><td>{slot.revision}</td><td>{crate::words::latency(slot.latency_ms)}</td></tr>
    }
    .into_any()
}

#[component]
fn TokenForm(bot: Bot, close: Callback<()>) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let has_a_choice =
        bot.platform == Platform::Telegram && untrack(|| expect_context::<Session>().has(|me| me.webhooks));
    let (token, delivery) = (RwSignal::new(String::new()), RwSignal::new(bot.delivery));
    let save = move || {
        let name = bot.name.clone();
        let settings = BotSettings {
            platform: bot.platform,
            token: token.read().trim().to_owned(),
            delivery: has_a_choice.then(|| delivery.get()),
        };
        task.change(tenant.api.call(async move |api| api.put_bot(&name, &settings).await), move |_| {
            toaster.show("The token is saved");
            close.run(());
        });
    };
    let options = vec![
        Choice::new(Delivery::Polling, "Polling", "Postern asks Telegram for updates"),
        Choice::new(Delivery::Webhook, "Webhook", "Telegram sends them to Postern"),
    ];
    view! {
        <Form on_submit=save>
            <Field label="Bot token" kind="password" value=token hint="It is checked before the saved one is replaced." />
            {has_a_choice.then(|| view! { <Choices label="How updates arrive" options value=delivery /> })}
            <Failure task />
            <div class="cluster end"><Button label="Check and save" look="primary" task /></div>
        </Form>
    }
}
