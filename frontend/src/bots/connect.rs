use leptos::prelude::*;
use postern_api::engine::Platform;
use postern_api::{Bot, BotSettings};

use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Choice, Choices, Failure, Field, Form};
use crate::words;

/// Checks a pasted token, and connects its bot.
#[component]
pub fn ConnectForm(on_connected: Callback<Bot>) -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let platform = RwSignal::new(Platform::Discord);
    let (token, name) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let taken = move |name: &str| tenant.find_bot(|bot| bot.name == name).is_some();
    let usual_name = Signal::derive(move || words::free_name(platform.get().as_str(), taken));

    let connect = move || {
        let name =
            Some(name.read().trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or_else(|| usual_name.get());
        // The same call replaces a bot's token, which is not what was asked for here.
        if taken(&name) {
            return task.fail(format!("you already have a bot named `{name}`"));
        }
        let settings = BotSettings { platform: platform.get(), token: token.read().trim().to_owned(), delivery: None };
        task.change(tenant.api.call(async move |api| api.put_bot(&name, &settings).await), move |bot| {
            on_connected.run(bot)
        });
    };
    let options = vec![
        Choice::new(Platform::Discord, "Discord", "Servers, channels and threads"),
        Choice::new(Platform::Telegram, "Telegram", "Groups and topics"),
    ];
    let source = Signal::derive(move || {
        String::from(match platform.get() {
            Platform::Discord => {
                "In Discord's Developer Portal, make an application, open Bot, switch on Message Content Intent, and press Reset Token."
            }
            Platform::Telegram => "In Telegram, send /newbot to @BotFather. It answers with the token.",
        })
    });
    view! {
        <Form on_submit=connect>
            <Choices label="Platform" options value=platform />
            <Field label="Bot token" kind="password" value=token hint=source />
            <Field label="Name in the policy" value=name placeholder=usual_name optional=true />
            <Failure task />
            <div class="cluster"><Button label="Check and connect" look="primary" task /></div>
        </Form>
    }
}
