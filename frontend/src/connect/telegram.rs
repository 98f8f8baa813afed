use leptos::prelude::*;
use leptos_router::hooks::use_navigate;
use postern_api::engine::Platform;

use crate::bots::PlatformTile;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Copyable, Dialog, Failure, Glyph, Icon};
use crate::words;

/// Has Telegram create a bot through the installation's manager bot, and goes on to set it up once it is there.
#[component]
pub fn CreateBot(manager: String) -> impl IntoView {
    let (tenant, task, navigate) = (Tenant::current(), Task::new(), use_navigate());
    // The name outlasts the dialog, since the bot may come after that is closed.
    let (awaited, link) = (RwSignal::new(None::<String>), RwSignal::new(None::<String>));
    let exists = move |name: &str| tenant.find_bot(|bot| bot.name == name).is_some();
    let create = move || {
        let name = words::free_name(Platform::Telegram.as_str(), exists);
        awaited.set(Some(name.clone()));
        task.run(tenant.api.call(async move |api| api.create_managed_bot(&name).await), move |made| {
            link.set(Some(made.url))
        });
    };
    Effect::new(move || {
        if let Some(name) = awaited.get().filter(|name| exists(name)) {
            navigate(&tenant.path(&format!("/setup?bot={name}")), Default::default());
        }
    });
    let dialog = move |url: String| {
        let text = url.clone();
        view! {
            <Dialog title="Create a bot in Telegram" on_close=move || link.set(None)>
                <p class="muted">"Open the chat, press Start, and follow the link that you are sent. Whoever does that makes your bot, so keep this link to yourself. It lasts an hour."</p>
                <a class="button primary" href=url target="_blank" rel="noopener noreferrer"><Icon glyph=Glyph::TELEGRAM />"Open Telegram"</a>
                <Copyable text />
                <p class="cluster small" role="status"><span class="spinner" />"Waiting for the bot. This page goes on by itself."</p>
            </Dialog>
        }
    };
    view! {
        <div class="way">
            <div class="row">
                <PlatformTile platform=Platform::Telegram />
                <div class="grow">
                    <strong>"Get a Telegram bot of your own"</strong>
                    <p class="small">"@" {manager} " makes it, with a name that you choose and no token to copy."</p>
                </div>
                <Button label="Create a bot" look="primary" task on_press=create />
            </div>
            <Failure task />
            {move || link.get().map(dialog)}
        </div>
    }
}
